"""Scores, computed once from the counts of one system's languages and seeds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench._version import __version__
from mwebench.arrays import Ints, digest
from mwebench.counts import GOLD, Counts, Triple
from mwebench.metrics import ALL, Task, measure
from mwebench.resampling import Resampling, enough_units, interval

Seeds = Mapping[str, Sequence[Counts]]
"""For each language, the counts of each of a system's seeds."""


class Score(NamedTuple):
    """One metric. With no gold in its slice it has no score, which is not the same as 0.

    With several seeds the figures are means, and `spread` is the standard deviation of F1.
    `counts` has (correct, predicted, gold) for each seed, summed over languages.
    """

    precision: float | None
    recall: float | None
    f1: float | None
    interval: tuple[float, float] | None = None
    spread: float | None = None
    counts: tuple[Triple, ...] = ()


class Diversity(NamedTuple):
    """How varied the correctly predicted MWEs are, as PARSEME 2.0 defines it."""

    richness: float
    entropy: float
    evenness: float | None


class Hashes(NamedTuple):
    """What identifies the gold of one language."""

    words: str
    annotations: str
    seen: str | None = None


@dataclass(frozen=True, repr=False)
class Report:
    """The result for one benchmark. `scores` covers all languages; both map metric names."""

    task: Task
    benchmark: str | None
    split: str | None
    signature: str
    scores: Mapping[str, Score]
    languages: Mapping[str, Mapping[str, Score]]
    benchmark_languages: int | None = None
    setting: str | None = None
    diversity: Mapping[str, Diversity] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def f1(self) -> float:
        """The F1 of the main metric: MWE-based, or macro."""
        return self.scores[self.task.headline[0]].f1 or 0.0

    def __repr__(self) -> str:
        where = " ".join(filter(None, [self.benchmark, self.split, *self.languages]))
        scores = (
            (name, self.scores[name].f1) for name in self.task.headline if name in self.scores
        )
        return f"<Report {where}: {', '.join(f'{name} F1 {f1 or 0:.4f}' for name, f1 in scores)}>"

    def to_dict(self) -> dict[str, Any]:
        """This result as `--format json` gives it."""
        from mwebench.render.scores import result_json

        return result_json(self)


def signature(
    benchmark: str | None, split: str | None, hashes: Mapping[str, Hashes], resampling: Resampling
) -> str:
    """One line that says what was scored against, and how."""
    languages = sorted(hashes)

    def joint(values: Sequence[str | None]) -> str:
        if len(values) == 1 or not any(values):
            return values[0] or "none"
        return digest(*((value or "").encode() for value in values))

    columns = zip(*(hashes[language] for language in languages), strict=True)
    words, annotations, seen = map(joint, columns)
    return (
        f"benchmark:{benchmark or 'none'}|split:{split or 'none'}|lang:{'+'.join(languages)}"
        f"|words:{words}|gold:{annotations}|seen:{seen}"
        f"|resamples:{resampling.resamples}|seed:{resampling.seed}|version:{__version__}"
    )


def side_by_side(tables: Sequence[NDArray[Any]], axis: int = 0) -> NDArray[Any]:
    """Stack the languages' tables, cycling through the seeds of those that have fewer."""
    seeds = math.lcm(*(table.shape[axis] for table in tables))
    return np.stack(
        [
            table
            if table.shape[axis] == seeds
            else table.take(np.arange(seeds) % table.shape[axis], axis)
            for table in tables
        ]
    )


def score_of(totals: Sequence[Ints], pooled: bool) -> Score:
    """The score of one metric from each language's [seed, slice, 3] totals."""
    table = side_by_side(totals)
    counts = tuple(map(tuple, table.sum(0)[:, 0].tolist())) if table.shape[2] == 1 else ()
    if not table[..., GOLD].any():
        return Score(None, None, None, counts=counts)
    by_seed = measure(table, pooled)
    if len(by_seed) == 1:
        return Score(*by_seed[0].tolist(), counts=counts)  # type: ignore[misc]
    precision, recall, f1 = by_seed.mean(0).tolist()
    return Score(precision, recall, f1, None, float(by_seed[:, 2].std(ddof=1)), counts)


def metrics_of(task: Task, seeds: Seeds) -> list[str]:
    """The metrics that all the languages can give. A category may be absent from some."""
    slices = [set(counts.rows) for runs in seeds.values() for counts in runs]
    fixed = [m for m in task.metrics if all(s.issuperset(task.slices(m)) for s in slices)]
    return fixed + sorted(set().union(*slices) - set(task.metrics), key=task.order)


def totals_of(task: Task, runs: Sequence[Counts], metric: str) -> Ints:
    """One language's [seed, slice, 3] totals for a metric."""
    slices = task.slices(metric)
    return np.array([[counts.totals.get(name, (0, 0, 0)) for name in slices] for counts in runs])


def summarise(task: Task, seeds: Seeds, resampling: Resampling) -> dict[str, dict[str, Score]]:
    """Every metric for each language and for `ALL`, with intervals on the headline ones."""
    samples: dict[tuple[str, str], NDArray[Any]] = {}

    def sample(language: str, metric: str) -> NDArray[Any]:
        if (language, metric) not in samples:
            runs = seeds[language]
            table = np.stack([counts.by_unit(task.slices(metric)) for counts in runs], 1)
            samples[language, metric] = resampling.bootstrap(table, runs[0].words)
        return samples[language, metric]

    def scores(languages: Sequence[str]) -> dict[str, Score]:
        units = [seeds[language][0].units for language in languages]
        resample = resampling.resamples and enough_units(units, task.pooled)
        found = {}
        for metric in metrics_of(task, {language: seeds[language] for language in languages}):
            score = score_of([totals_of(task, seeds[at], metric) for at in languages], task.pooled)
            if resample and metric in task.headline and score.f1 is not None:
                table = side_by_side([sample(at, metric) for at in languages], axis=1)
                f1 = measure(table, task.pooled)[..., 2].mean(1)
                score = score._replace(interval=interval(f1))
            found[metric] = score
        return found

    languages = sorted(seeds)
    summary = {language: scores([language]) for language in languages}
    summary[ALL] = summary[languages[0]] if len(languages) == 1 else scores(languages)
    return summary
