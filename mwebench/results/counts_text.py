"""Counts as lines of text: `slice, unit, correct, predicted, gold`, and `found` if it differs.

Only the headline slices are kept unit by unit; the unit of a total is `*`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from mwebench.stats.counts import Counts, Tally
from mwebench.stats.metrics import Metrics

COLUMNS = ("slice", "unit", "correct", "predicted", "gold", "found")
_TOTAL = -1
_UNITS = "units"


def tallies_text(tallies: Iterable[Tally]) -> str:
    """Each seed's `correct/predicted/gold`, with spaces between."""
    return " ".join(_text(tally, "/") for tally in tallies)


@lru_cache(maxsize=1 << 16)
def parse_tallies(text: str) -> tuple[Tally, ...]:
    return tuple(_tally(*map(int, part.split("/"))) for part in text.split())


def write_counts(metrics: Metrics, counts: Counts) -> str:
    lines, by_unit = [f"{_UNITS}\t{counts.units}\t\t\t"], metrics.headline_slices
    for name in sorted(counts.rows, key=metrics.order):
        if name in by_unit and len(counts.rows[name]):
            rows = counts.rows[name].tolist()
            lines += [f"{name}\t{unit + 1}\t{_text(tally)}" for unit, *tally in rows]
        else:
            lines.append(f"{name}\t*\t{_text(counts.totals[name])}")
    return "\n".join(lines) + "\n"


def read_counts(text: str, words: str) -> Counts:
    """Raises ValueError or TypeError if the text is malformed."""
    first, *lines = text.split("\n")[:-1]
    units = int(first.removeprefix(_UNITS))
    rows: dict[str, list[tuple[int, ...]]] = {}
    for line in lines:
        name, unit, *cells = line.split("\t")
        place, tally = _TOTAL if unit == "*" else int(unit) - 1, _tally(*map(int, cells))
        is_possible = 0 <= tally.correct <= tally.predicted and 0 <= tally.found <= tally.gold
        if not (is_possible and _TOTAL <= place < units < 1 << 27 and max(tally) < 1 << 40):
            raise ValueError(f"impossible counts in {name}")
        rows.setdefault(name, []).append((place, *tally))
    if not rows:
        raise ValueError("there are no counts")
    return Counts(words, units, {name: np.array(found) for name, found in rows.items()})


def _text(tally: Sequence[int], separator: str = "\t") -> str:
    correct, found, predicted, gold = tally
    text = f"{correct}{separator}{predicted}{separator}{gold}"
    return text if found == correct else f"{text}{separator}{found}"


def _tally(correct: int, predicted: int, gold: int, found: int | None = None) -> Tally:
    return Tally(correct, correct if found is None else found, predicted, gold)
