"""Bootstrap samples and random swaps of one language's units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from mwebench.base import limits
from mwebench.base.arrays import Floats, Ints, run_starts
from mwebench.base.faults import refusal

# Samples come in blocks, so that memory does not grow with their number.
_BLOCK = 1000
_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Resampling:
    """How many resamples to draw (0 for no intervals), and from which seed."""

    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        count = self.resamples
        if not isinstance(count, Integral) or not (count == 0 or 100 <= count <= limits.RESAMPLES):
            remedy = f"Give 100 to {limits.RESAMPLES:,}, or 0 for no intervals."
            raise refusal(f"{count!r} resamples cannot be used", remedy)
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise refusal(f"{self.seed!r} cannot be the seed", "Give a whole number from 0.")

    def bootstrap(self, table: Ints, words: str) -> Iterator[Floats]:
        """Blocks of [sample, ...] totals of a [unit, ...] table whose units are drawn anew."""
        random = np.random.default_rng([self.seed, int(words, 16)])
        units = len(table)
        return self._totals(table, lambda sizes, n: random.multinomial(units, sizes / units, n))

    def halves(self, table: Ints, words: str) -> Iterator[Floats]:
        """The same when each unit is taken or left on a coin toss."""
        random = np.random.default_rng([self.seed, int(words, 16), 1])
        return self._totals(table, lambda sizes, n: random.binomial(sizes, 0.5, (n, len(sizes))))

    def _totals(self, table: Ints, draw: Callable[[Ints, int], Ints]) -> Iterator[Floats]:
        # Units with equal counts are interchangeable, so each kind is drawn as one.
        flat = table.reshape(len(table), -1)
        flat = flat[np.lexsort(flat.T)]
        first = np.flatnonzero(run_starts(*flat.T))
        kinds, sizes = flat[first].astype(float), np.diff(first, append=len(flat))
        step = max(1, _CELLS_AT_ONCE // len(kinds))
        for start in range(0, self.resamples, _BLOCK):
            size = min(_BLOCK, self.resamples - start)
            parts = [draw(sizes, min(step, size - done)) @ kinds for done in range(0, size, step)]
            yield np.concatenate(parts).reshape(size, *table.shape[1:])


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95% of the samples."""
    last = len(samples) - 1
    low, high = np.interp([0.025 * last, 0.975 * last], np.arange(last + 1), np.sort(samples))
    return float(low), float(high)
