"""The counts table from which every score, interval and test is computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwebench.arrays import Ints, distinct

CORRECT, PREDICTED, GOLD = range(3)

Triple = tuple[int, int, int]
Events = tuple[Ints, Ints, Ints | None]
"""For each thing counted: its slice, its unit and its weight (None for 1)."""


@dataclass(frozen=True, eq=False)
class Counts:
    """(correct, predicted, gold) for one language, per slice and unit.

    `rows[slice]` holds a row (unit, correct, predicted, gold) for each unit that has a count.
    `words` is the hash of the gold's words. It seeds the resampling, so that a language is
    resampled alike whatever it is called and whichever languages are scored with it.
    """

    words: str
    units: int
    rows: Mapping[str, Ints]

    @cached_property
    def totals(self) -> dict[str, Triple]:
        return {name: tuple(rows[:, 1:].sum(0).tolist()) for name, rows in self.rows.items()}

    def by_unit(self, slices: Sequence[str]) -> Ints:
        """A dense [unit, slice, 3] table."""
        table = np.zeros((self.units, len(slices), 3), np.int64)
        for column, name in enumerate(slices):
            if name in self.rows:
                table[self.rows[name][:, 0], column] = self.rows[name][:, 1:]
        return table


def tally(slices: Sequence[str], units: int, *columns: Events) -> dict[str, Ints]:
    """Sum the correct, predicted and gold events into the rows of each slice."""
    cells = np.concatenate([labels * units + unit for labels, unit, _ in columns])
    first, ranks = distinct(cells)
    rows = np.empty((len(first), 4), np.int64)
    labels, rows[:, 0] = np.divmod(cells[first], units)
    start = 0
    for column, (_, unit, weights) in enumerate(columns, 1):
        rows[:, column] = np.bincount(ranks[start : start + len(unit)], weights, len(first))
        start += len(unit)
    bounds = np.searchsorted(labels, np.arange(len(slices) + 1)).tolist()
    return {name: rows[bounds[at] : bounds[at + 1]] for at, name in enumerate(slices)}
