"""The gold of one phase, and scoring uploads on it in words that a team may see."""

from functools import cached_property

from mwebench.base.faults import refusal, rewording
from mwebench.base.sources import Readable
from mwebench.benchmarks.declaration import Benchmark, Part
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.report import Evaluation
from mwebench.evaluation.resolver import GoldResolver
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import summarise
from mwebench.tasks.gold import Gold
from mwebench.tasks.registry import task_of


class HiddenGold:
    """Making one reads the gold. A refusal from that may quote it, and is for the organiser."""

    def __init__(self, benchmark: Benchmark, split: str) -> None:
        self.benchmark, self.split = benchmark, benchmark.split(split).name
        self.task = task_of(benchmark)
        spec = GoldSpec(benchmark=benchmark, split=self.split)
        self._resolver = GoldResolver(spec, download=False)
        self.loader = self._resolver.loader
        self.golds: dict[str, Gold] = {}
        for target in spec.targets(self.task):
            self.golds |= self._resolver.golds(target)

    @cached_property
    def metrics(self) -> dict[str, set[str]]:
        """For each language, the metrics that its gold has something to score on."""
        perfect = {code: [gold.align_itself().counts] for code, gold in self.golds.items()}
        summary = summarise(self.task.metrics, perfect, Resampling(0))
        return {
            code: {metric for metric, score in summary[code].items() if score.f1 is not None}
            for code in self.golds
        }

    def training(self, part: Part) -> list[Part]:
        """A part's training data. A file of several languages need not have them all."""
        return [one for one in part.seen if one.language in self.loader.whole_file(one).languages]

    def evaluate(self, upload: Readable) -> Evaluation:
        """An upload beside the gold. The notes of this are not for teams: they describe the gold."""
        with rewording(_for_teams):
            evaluation, *others = self._resolver.evaluate(upload)
        if others:
            raise refusal("the upload has predictions for two settings", "Submit one.")
        return evaluation


def _for_teams(remedy: str) -> str:
    """A team has no command to run, and no option to give."""
    if "--" in remedy or "`mwebench" in remedy:
        return "Check that the file is for this phase, and is laid out as the rules say."
    return remedy.replace(", or score them one at a time", "")
