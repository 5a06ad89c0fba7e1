"""Scoring from Python."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mwebench.api import arguments
from mwebench.api.arguments import Data, Predictions, in_python_terms, speaking_python
from mwebench.api.display import Result
from mwebench.base.faults import listed, refusal
from mwebench.evaluation import report
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.render.formats import Document
from mwebench.render.scores import reports_document, result_json
from mwebench.stats.resampling import Resampling


class Report(report.Report, Result):
    """The scores of one system on one benchmark: `f1`, `scores[metric]` and `languages[code]`."""

    def to_dict(self) -> dict[str, Any]:
        """This result as `--format json` gives it."""
        return result_json(self)

    def _document(self) -> Document:
        return reports_document([self])


def reports_of(evaluations: Iterable[report.Evaluation], resampling: Resampling) -> list[Report]:
    found = (one.report(resampling) for one in evaluations)
    worded = (replace(one, notes=tuple(map(in_python_terms, one.notes))) for one in found)
    return [Report(**vars(one)) for one in worded]


def only_report(reports: Sequence[Report], remedy: str) -> Report:
    if len(reports) > 1:
        names = (
            " ".join(filter(None, [one.benchmark or one.setting, one.split])) for one in reports
        )
        raise refusal(f"the predictions are for {listed(names)}", remedy)
    return reports[0]


class Scorer:
    """Scores any number of predictions, reading each gold file once.

    Give `gold` (and `train` for the seen data), or `benchmark`, `lang` and `split`, or a
    `dataset`. What is left out is recognised from each prediction file.
    `resamples=0` leaves out the intervals.
    """

    def __init__(
        self,
        gold: Data | None = None,
        *,
        train: Data | Iterable[Data] = (),
        benchmark: str | Path | None = None,
        lang: str | Iterable[str] = (),
        split: str | None = None,
        resamples: int = 1000,
        seed: int = 0,
    ) -> None:
        with speaking_python():
            spec = GoldSpec.of(*arguments.gold_options(gold, train, benchmark, lang, split))
            self._resampling = Resampling(resamples, seed)
            self._resolver = GoldResolver(spec)
            self._resolver.read_gold()

    def score(self, predictions: Predictions, *, truncated: bool = False) -> Report:
        """The report on predictions for one benchmark.

        With `truncated`, a sentence's tags may stop short, and its other words are in no MWE.
        """
        reports = self.score_all(predictions, truncated=truncated)
        return only_report(reports, "Name one, or call `score_all`.")

    def score_all(self, predictions: Predictions, *, truncated: bool = False) -> list[Report]:
        """A report for each benchmark: a SemEval file can enter both settings."""
        with speaking_python():
            evaluations = self._resolver.evaluate(arguments.marked(predictions, truncated))
            return reports_of(evaluations, self._resampling)

    def validate(self, predictions: Predictions, *, truncated: bool = False) -> list[str]:
        """What `mwebench validate` says of each file, or `InputError`."""
        with speaking_python():
            found = self._resolver.validate(arguments.marked(predictions, truncated))
        return ["\n".join([verdict, *map(str, warnings)]) for verdict, warnings in found]


def score(
    predictions: Predictions,
    gold: Data | None = None,
    *,
    train: Data | Iterable[Data] = (),
    benchmark: str | Path | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    truncated: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> Report:
    """Score predictions once. The options are those of `Scorer` and its `score`."""
    scorer = Scorer(
        gold,
        train=train,
        benchmark=benchmark,
        lang=lang,
        split=split,
        resamples=resamples,
        seed=seed,
    )
    return scorer.score(predictions, truncated=truncated)
