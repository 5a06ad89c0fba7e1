"""What the user said of the gold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mwebench.base.faults import refusal
from mwebench.base.languages import language_codes
from mwebench.base.sources import Readable, Source
from mwebench.benchmarks.declaration import Benchmark, builtin, find_benchmark
from mwebench.tasks.interface import Target, Task
from mwebench.tasks.registry import task_of, task_of_file


@dataclass(frozen=True)
class GoldSpec:
    """Whatever is left out is recognised from the predictions."""

    gold: Source | None = None
    train: Sequence[Source] = ()
    benchmark: Benchmark | None = None
    languages: Sequence[str] = ()
    split: str | None = None

    @staticmethod
    def of(
        gold: Readable | None = None,
        train: Iterable[Readable] = (),
        benchmark: str | Path | Benchmark | None = None,
        lang: str | Iterable[str] | None = (),
        split: str | None = None,
    ) -> "GoldSpec":
        """From the options as users give them."""
        declared, languages = find_benchmark(benchmark) if benchmark else None, language_codes(lang)
        if declared and gold is None:
            languages = tuple(map(declared.language, languages))
            split = declared.split(split).name if split else None
        own = None if gold is None else Source.of(gold)
        seen = [Source.of(file) for file in train]
        return GoldSpec(own, seen, declared, languages, split.lower() if split else None)

    @property
    def task(self) -> Task | None:
        """The task that the benchmark or the gold file has, if one is given."""
        declared = task_of(self.benchmark) if self.benchmark else None
        return task_of_file(self.gold, declared) if self.gold else declared

    def targets(self, task: Task) -> list[Target]:
        """All that predictions for a task may be for, under these options."""
        if self.benchmark and self.split:
            for language in self.languages:
                self.benchmark.part(self.split, language)
        found = []
        for benchmark in [self.benchmark] if self.benchmark else builtin().values():
            for split in benchmark.splits.values() if benchmark.task == task.name else ():
                if split.name == self.split if self.split else split.seen is not None:
                    wanted = self.languages or benchmark.languages
                    languages = [code for code in split.languages if code in wanted]
                    found += task.targets(benchmark, split, languages)
        if not found:
            asked = " ".join([*self.languages, self.split or ""]).strip() or "a split to score"
            raise refusal(f"no benchmark has {asked}", "`mwebench data list` shows what there is.")
        return found
