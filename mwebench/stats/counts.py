"""The counts table from which every score, interval and test is computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mwebench.base.arrays import Ints, distinct

CORRECT, FOUND, PREDICTED, GOLD = range(4)


class Tally(NamedTuple):
    """`correct` of the `predicted` items are matched, and `found` of the `gold` ones.

    The two are equal for every metric but the link score.
    """

    correct: int = 0
    found: int = 0
    predicted: int = 0
    gold: int = 0


class Events(NamedTuple):
    """For each thing counted: the number of its slice, its unit and its weight (None for 1)."""

    slices: Ints
    units: Ints
    weights: Ints | None = None


@dataclass(frozen=True, eq=False)
class Counts:
    """One language's tallies, per slice and unit.

    `rows[slice]` has a row for each unit with a count: the unit, then its tally.
    `words` is the hash of the gold's words. It seeds the resampling, so that a language is
    resampled alike whatever it is called and whichever languages are scored with it.
    """

    words: str
    units: int
    rows: Mapping[str, Ints]

    @cached_property
    def totals(self) -> dict[str, Tally]:
        return {name: Tally(*rows[:, 1:].sum(0).tolist()) for name, rows in self.rows.items()}

    def by_unit(self, slices: Sequence[str]) -> Ints:
        """A dense [unit, slice, tally] table."""
        table = np.zeros((self.units, len(slices), 4), np.int64)
        for column, name in enumerate(slices):
            if name in self.rows:
                table[self.rows[name][:, 0], column] = self.rows[name][:, 1:]
        return table


def count_events(
    slices: Sequence[str],
    units: int,
    correct: Events,
    predicted: Events,
    gold: Events,
    found: Events | None = None,
) -> dict[str, Ints]:
    """The rows of `Counts` for these slices. By default, what is correct is also found."""
    columns = {CORRECT: correct, PREDICTED: predicted, GOLD: gold}
    if found is not None:
        columns[FOUND] = found
    cells = np.concatenate([events.slices * units + events.units for events in columns.values()])
    first, ranks = distinct(cells)
    rows = np.empty((len(first), 5), np.int64)
    slice_of_row, rows[:, 0] = np.divmod(cells[first], units)
    start = 0
    for column, events in columns.items():
        end = start + len(events.units)
        rows[:, 1 + column] = np.bincount(ranks[start:end], events.weights, len(first))
        start = end
    if found is None:
        rows[:, 1 + FOUND] = rows[:, 1 + CORRECT]
    bounds = np.searchsorted(slice_of_row, np.arange(len(slices) + 1)).tolist()
    return {name: rows[bounds[at] : bounds[at + 1]] for at, name in enumerate(slices)}
