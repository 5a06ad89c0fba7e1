"""Paired intervals and randomisation tests between systems, from their counts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Floats, Ints
from mwebench.stats.metrics import Metrics
from mwebench.stats.resampling import Resampling, interval
from mwebench.stats.scores import Seeds, mean_f1, side_by_side

LEVEL = 0.05
_TIE = 1e-12
_PLAINLY_CHANCE = 200


class Paired(NamedTuple):
    """System number `a` less system number `b`."""

    a: int
    b: int
    difference: float
    interval: tuple[float, float] | None
    p: float


def swaps_needed(tests: int) -> int:
    """With fewer swaps, the least possible p could not clear Holm's bound by a safe margin."""
    return round(2 * tests / LEVEL)


def paired_tests(
    metrics: Metrics, systems: Sequence[Seeds], metric: str, resampling: Resampling, swaps: int = 0
) -> list[Paired]:
    """Test every pair. The statistic is the difference of F1, each the mean over its seeds.

    All the systems are resampled together. Under the null hypothesis the two systems' outputs
    for a unit could as well be swapped, so the test swaps each unit's on a coin toss. A pair
    whose p is small after the resamples goes on to `swaps`, if that is more.
    """
    joint = _JointCounts(systems, metrics.slices(metric))
    (totals,) = joint.blocks(lambda table, _: iter([table.sum(0, keepdims=True)]))
    observed = [float(mean_f1(metrics, total)[0]) for total in totals]
    resampled = np.concatenate(
        [[mean_f1(metrics, one) for one in block] for block in joint.blocks(resampling.bootstrap)],
        axis=1,
    )
    pairs = list(combinations(range(len(systems)), 2))
    extreme, tried = dict.fromkeys(pairs, 0), dict.fromkeys(pairs, 0)
    swapping = replace(resampling, resamples=max(swaps, resampling.resamples))
    for halves in joint.blocks(swapping.halves):
        for a, b in pairs:
            if tried[a, b] >= resampling.resamples and extreme[a, b] >= _PLAINLY_CHANCE:
                continue
            # Every seed of one system is set against every seed of the other.
            moved = halves[b][:, :, None] - halves[a][:, :, :, None]
            swapped = mean_f1(metrics, totals[a][:, :, :, None] + moved)
            swapped -= mean_f1(metrics, totals[b][:, :, None] - moved)
            extreme[a, b] += int((np.abs(swapped) >= abs(observed[a] - observed[b]) - _TIE).sum())
            tried[a, b] += len(swapped)
    has_interval = metrics.can_resample([runs[0].units for runs in systems[0].values()])
    return [
        Paired(
            a,
            b,
            observed[a] - observed[b],
            interval(resampled[a] - resampled[b]) if has_interval else None,
            (extreme[a, b] + 1) / (tried[a, b] + 1),
        )
        for a, b in pairs
    ]


class _JointCounts:
    """For each language, one table of all the systems' seeds, so that they are drawn together."""

    def __init__(self, systems: Sequence[Seeds], slices: Sequence[str]) -> None:
        self.tables, self.words, self.cuts = [], [], []
        for language in sorted(systems[0]):
            runs = [counts for seeds in systems for counts in seeds[language]]
            self.tables.append(np.stack([counts.by_unit(slices) for counts in runs], 1))
            self.words.append(runs[0].words)
            self.cuts.append(np.cumsum([len(seeds[language]) for seeds in systems])[:-1])

    def blocks(self, draw: Callable[[Ints, str], Iterator[Floats]]) -> Iterator[list[NDArray[Any]]]:
        """For each block of samples, each system's [language, sample, seed, slice, tally]."""
        for blocks in zip(*map(draw, self.tables, self.words), strict=True):
            parts = (np.split(one, cuts, 1) for one, cuts in zip(blocks, self.cuts, strict=True))
            yield [side_by_side(languages, 1) for languages in zip(*parts, strict=True)]


def holm(values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment of p-values."""
    order = np.argsort(values, kind="stable")
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(np.array(values)[order] * np.arange(len(values), 0, -1))
    return [min(float(value), 1.0) for value in adjusted]
