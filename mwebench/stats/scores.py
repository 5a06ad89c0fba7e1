"""Scores, computed from the counts of one system's languages and seeds."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Floats, Ints
from mwebench.base.languages import ALL
from mwebench.stats.counts import GOLD, Counts, Tally
from mwebench.stats.metrics import Metrics
from mwebench.stats.resampling import Resampling, interval

Seeds = Mapping[str, Sequence[Counts]]
"""For each language, the counts of each of a system's seeds."""


class Score(NamedTuple):
    """One metric. With no gold in its slice it has no score, which is not the same as 0.

    With several seeds the figures are means, and `spread` is the standard deviation of F1.
    `counts` has each seed's tally, summed over languages; a mean of several slices has none.
    """

    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    interval: tuple[float, float] | None = None
    spread: float | None = None
    counts: tuple[Tally, ...] = ()


def side_by_side(tables: Sequence[NDArray[Any]], seed_axis: int = 0) -> NDArray[Any]:
    """Stack the languages' tables, cycling through the seeds of those that have fewer."""
    seeds = math.lcm(*(table.shape[seed_axis] for table in tables))
    return np.stack(
        [
            table
            if table.shape[seed_axis] == seeds
            else table.take(np.arange(seeds) % table.shape[seed_axis], seed_axis)
            for table in tables
        ]
    )


def mean_f1(metrics: Metrics, samples: NDArray[Any]) -> Floats:
    """Each sample's F1, averaged over seeds, from [language, sample, seed..., slice, tally]."""
    f1 = metrics.measure(samples)[..., 2]
    means: Floats = f1.reshape(len(f1), -1).mean(1)
    return means


def score_of(metrics: Metrics, totals: Sequence[Ints]) -> Score:
    """The score of one metric from each language's [seed, slice, tally] totals."""
    table = side_by_side(totals)
    counts: tuple[Tally, ...] = ()
    if table.shape[2] == 1:
        counts = tuple(Tally(*seed) for seed in table.sum(0)[:, 0].tolist())
    if not table[..., GOLD].any():
        return Score(counts=counts)
    by_seed = metrics.measure(table)
    precision, recall, f1 = by_seed.mean(0).tolist()
    spread = float(by_seed[:, 2].std(ddof=1)) if len(by_seed) > 1 else None
    return Score(precision, recall, f1, None, spread, counts)


def with_skipped(metrics: Metrics, score: Score, scored: int, skipped: int) -> Score | None:
    """A score when each skipped language counts as 0, or None if the task allows no skipping."""
    if not skipped:
        return score
    if (share := metrics.share_left(scored, skipped)) is None:
        return None
    # The zeros scale precision, recall, F1 and each resample alike.
    precision, recall, f1, spread = (at and at * share for at in (*score[:3], score.spread))
    bounds = score.interval and (score.interval[0] * share, score.interval[1] * share)
    return Score(precision, recall, f1, bounds, spread, score.counts)


def official_average(scores: Sequence[Score]) -> Score:
    """The average of languages as PARSEME's script takes it: of figures already rounded."""
    precision, recall = (
        round(sum(round(figure or 0, 4) for figure in figures) / max(len(scores), 1), 4)
        for figures in ([one.precision for one in scores], [one.recall for one in scores])
    )
    return Score(precision, recall, 2 * precision * recall / (precision + recall or 1))


def metrics_of(metrics: Metrics, seeds: Seeds) -> list[str]:
    """The metrics that all the languages can give. A category may be absent from some."""
    counted = [set(counts.rows) for runs in seeds.values() for counts in runs]
    fixed = [
        metric
        for metric in metrics.fixed
        if not any(slices.isdisjoint(metrics.slices(metric)) for slices in counted)
    ]
    return fixed + sorted(set().union(*counted) - set(metrics.fixed), key=metrics.order)


def summarise(
    metrics: Metrics, seeds: Seeds, resampling: Resampling
) -> dict[str, dict[str, Score]]:
    """Every metric for each language and for `ALL`, with intervals on the headline ones."""
    groups = {language: [language] for language in sorted(seeds)}
    if len(seeds) > 1:
        groups[ALL] = sorted(seeds)
    summary = {
        name: _scores(metrics, {language: seeds[language] for language in languages})
        for name, languages in groups.items()
    }
    for metric in metrics.headline if resampling.resamples else ():
        wanted = {
            name: languages
            for name, languages in groups.items()
            if summary[name].get(metric, Score()).f1 is not None
            and metrics.can_resample([seeds[language][0].units for language in languages])
        }
        for name, bounds in _intervals(metrics, metric, seeds, wanted, resampling).items():
            summary[name][metric] = summary[name][metric]._replace(interval=bounds)
    summary.setdefault(ALL, summary[min(seeds)])
    return summary


def _scores(metrics: Metrics, seeds: Seeds) -> dict[str, Score]:
    counted = {name for runs in seeds.values() for counts in runs for name in counts.rows}
    scores = {}
    for metric in metrics_of(metrics, seeds):
        slices = [name for name in metrics.slices(metric) if name in counted]
        totals = [
            np.array([[counts.totals.get(name, Tally()) for name in slices] for counts in runs])
            for runs in seeds.values()
        ]
        scores[metric] = score_of(metrics, totals)
    return scores


def _intervals(
    metrics: Metrics,
    metric: str,
    seeds: Seeds,
    groups: Mapping[str, Sequence[str]],
    resampling: Resampling,
) -> dict[str, tuple[float, float]]:
    """The interval of each group of languages. A language is resampled once for all of them."""
    streams = {}
    for language in {language for languages in groups.values() for language in languages}:
        table = np.stack([run.by_unit(metrics.slices(metric)) for run in seeds[language]], 1)
        streams[language] = resampling.bootstrap(table, seeds[language][0].words)
    f1: dict[str, list[Floats]] = {name: [] for name in groups}
    for blocks in zip(*streams.values(), strict=True):
        block = dict(zip(streams, blocks, strict=True))
        for name, languages in groups.items():
            f1[name].append(mean_f1(metrics, side_by_side([block[at] for at in languages], 1)))
    return {name: interval(np.concatenate(parts)) for name, parts in f1.items()}
