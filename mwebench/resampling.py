"""Bootstrap samples and random swaps of one language's units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mwebench import limits
from mwebench.arrays import Floats, Ints, run_starts
from mwebench.faults import refusal

MIN_UNITS = 10
_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Resampling:
    """How many resamples to draw (0 for no intervals), and from which seed."""

    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.resamples == 0 or 100 <= self.resamples <= limits.RESAMPLES):
            raise refusal(
                f"{self.resamples:,} resamples cannot be used",
                f"Give 100 to {limits.RESAMPLES:,}, or 0 for no intervals.",
            )
        if self.seed < 0:
            raise refusal("the seed is negative", "Give a whole number from 0.")

    def bootstrap(self, table: Ints, words: str) -> Floats:
        """The totals of a [unit, ...] table under each resampling of its units: [sample, ...]."""
        random = np.random.default_rng([self.seed, int(words, 16)])
        units = len(table)
        return self._totals(table, lambda sizes, n: random.multinomial(units, sizes / units, n))

    def halves(self, table: Ints, words: str) -> Floats:
        """The totals of a [unit, ...] table when each unit is taken on a coin toss."""
        random = np.random.default_rng([self.seed, int(words, 16), 1])
        return self._totals(table, lambda sizes, n: random.binomial(sizes, 0.5, (n, len(sizes))))

    def _totals(self, table: Ints, draw: Callable[[Ints, int], Ints]) -> Floats:
        # Units with equal counts are interchangeable, so each kind is drawn as one.
        flat = table.reshape(len(table), -1)
        flat = flat[np.lexsort(flat.T)]
        first = np.flatnonzero(run_starts(*flat.T))
        kinds, sizes = flat[first].astype(float), np.diff(first, append=len(flat))
        step = max(1, _CELLS_AT_ONCE // len(kinds))
        parts = [
            draw(sizes, min(step, self.resamples - done)) @ kinds
            for done in range(0, self.resamples, step)
        ]
        return np.concatenate(parts).reshape(self.resamples, *table.shape[1:])


def enough_units(units: Sequence[int], pooled: bool) -> bool:
    """Whether languages with these numbers of units can be resampled into one score."""
    return min(units) > 0 and (sum(units) if pooled else min(units)) >= MIN_UNITS


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95% of the samples."""
    last = len(samples) - 1
    low, high = np.interp([0.025 * last, 0.975 * last], np.arange(last + 1), np.sort(samples))
    return float(low), float(high)
