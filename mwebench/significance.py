"""Paired intervals and randomisation tests between systems, from their counts."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mwebench.arrays import Floats
from mwebench.metrics import Task, measure
from mwebench.report import Seeds, side_by_side
from mwebench.resampling import Resampling, enough_units, interval

_TIE = 1e-12


class Paired(NamedTuple):
    """System number `a` less system number `b`."""

    a: int
    b: int
    difference: float
    interval: tuple[float, float] | None
    p: float


def paired_tests(
    task: Task, systems: Sequence[Seeds], metric: str, resampling: Resampling
) -> list[Paired]:
    """Test every pair. The statistic is the difference of F1, each the mean over its seeds.

    All the systems are resampled together. Under the null hypothesis the two systems' outputs
    for a unit could as well be swapped, so the test swaps each unit's on a coin toss.
    """
    languages = sorted(systems[0])
    totals, samples, halves = ([[] for _ in systems] for _ in range(3))  # type: ignore[var-annotated]
    for language in languages:
        runs = [counts for seeds in systems for counts in seeds[language]]
        table = np.stack([counts.by_unit(task.slices(metric)) for counts in runs], 1)
        cuts = np.cumsum([len(seeds[language]) for seeds in systems])[:-1]
        drawn = (
            table.sum(0, keepdims=True),
            resampling.bootstrap(table, runs[0].words),
            resampling.halves(table, runs[0].words),
        )
        for kept, sums in zip((totals, samples, halves), drawn, strict=True):
            for parts, part in zip(kept, np.split(sums, cuts, 1), strict=True):
                parts.append(part)
    # Each is now [language, sample, seed, slice, 3] for each system.
    total, sample, half = ([side_by_side(p, 1) for p in kept] for kept in (totals, samples, halves))

    def f1(counts: Floats) -> Floats:
        scores = measure(counts, task.pooled)[..., 2]
        return scores.reshape(len(scores), -1).mean(1)  # type: ignore[no-any-return]

    observed, resampled = [f1(one)[0] for one in total], [f1(one) for one in sample]
    enough = enough_units([systems[0][language][0].units for language in languages], task.pooled)
    found = []
    for a, b in combinations(range(len(systems)), 2):
        difference = float(observed[a] - observed[b])
        # Every seed of one system is set against every seed of the other.
        moved = half[b][:, :, None] - half[a][:, :, :, None]
        swapped = f1(total[a][:, :, :, None] + moved) - f1(total[b][:, :, None] - moved)
        extreme = int((np.abs(swapped) >= abs(difference) - _TIE).sum())
        bounds = interval(resampled[a] - resampled[b]) if enough else None
        found.append(Paired(a, b, difference, bounds, (extreme + 1) / (resampling.resamples + 1)))
    return found


def holm(values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment of p-values."""
    order = np.argsort(values, kind="stable")
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(np.array(values)[order] * np.arange(len(values), 0, -1))
    return adjusted.clip(max=1).tolist()  # type: ignore[no-any-return]
