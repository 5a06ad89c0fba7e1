"""Scoring from Python."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from mwebench.api import arguments
from mwebench.api.arguments import Data, Predictions, in_python_terms, speaking_python
from mwebench.base.faults import listed, refusal
from mwebench.evaluation import report
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.render.scores import result_json
from mwebench.stats.resampling import Resampling


class Report(report.Report):
    """The scores of one system on one benchmark: `f1`, `scores[metric]` and `languages[code]`."""

    def to_dict(self) -> dict[str, Any]:
        """This result as `--format json` gives it."""
        return result_json(self)


class Scorer:
    """Scores any number of predictions, reading each gold file once.

    Give `gold` (and `train` for the seen data), or `benchmark`, `lang` and `split`. What is
    left out is recognised from each prediction file. `resamples=0` leaves out the intervals.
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
            spec = GoldSpec.of(
                None if gold is None else arguments.source("gold", gold),
                arguments.sources("train", train),
                arguments.text("benchmark", benchmark, paths=True),
                arguments.texts("lang", lang),
                arguments.text("split", split),
            )
            self._resampling = Resampling(resamples, seed)
            self._resolver = GoldResolver(spec)
            self._resolver.read_gold()

    def score(self, predictions: Predictions) -> Report:
        """The report on predictions for one benchmark."""
        first, *others = reports = self.score_all(predictions)
        if others:
            names = listed(one.benchmark or one.setting for one in reports)
            raise refusal(f"the predictions are for {names}", "Name one, or call `score_all`.")
        return first

    def score_all(self, predictions: Predictions) -> list[Report]:
        """A report for each benchmark: a SemEval file can enter both settings."""
        with speaking_python():
            found = [one.report(self._resampling) for one in self._resolver.evaluate(predictions)]
        worded = (replace(one, notes=tuple(map(in_python_terms, one.notes))) for one in found)
        return [Report(**vars(one)) for one in worded]

    def validate(self, predictions: Predictions) -> list[str]:
        """What `mwebench validate` says of each file, or `InputError`."""
        with speaking_python():
            found = self._resolver.validate(predictions)
        return ["\n".join([verdict, *map(str, warnings)]) for verdict, warnings in found]


def score(
    predictions: Predictions,
    gold: Data | None = None,
    *,
    train: Data | Iterable[Data] = (),
    benchmark: str | Path | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Report:
    """Score predictions once. The options are those of `Scorer`."""
    scorer = Scorer(
        gold,
        train=train,
        benchmark=benchmark,
        lang=lang,
        split=split,
        resamples=resamples,
        seed=seed,
    )
    return scorer.score(predictions)
