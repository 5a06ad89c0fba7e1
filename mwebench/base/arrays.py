"""Operations on ragged arrays, kept as flat values with offsets."""

import hashlib
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)


def offsets_of(sizes: Ints) -> Ints:
    """Where each of the consecutive runs starts, and last where they all end."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges `start..start+size`, concatenated."""
    offsets = offsets_of(sizes)
    indices: Ints = np.repeat(starts - offsets[:-1], sizes)
    indices += np.arange(len(indices))
    return indices


def run_starts(*columns: Ints) -> Bools:
    """True at each row that differs from the row before it."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def distinct(values: Ints) -> tuple[Ints, Ints]:
    """The index of each distinct value's first use, in order of value, and each value's rank."""
    # np.unique imports numpy.ma, which alone takes longer than counting a small file.
    order = np.argsort(values, kind="stable")
    first = run_starts(values[order])
    ranks = np.empty(len(values), np.int64)
    ranks[order] = np.cumsum(first) - 1
    return order[first], ranks


def numbered(items: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct items in order of first use, and each item's place among them."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.int64, len(items))


def digest(*parts: bytes | Ints) -> str:
    """A short content hash that is the same on every platform."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.astype("<i4").tobytes()
        hasher.update(len(data).to_bytes(8, "little"))
        hasher.update(data)
    return hasher.hexdigest()[:12]


def among(keys: Ints, rising: Ints) -> Bools:
    """Whether each key is one of the rising values. Keys are not negative."""
    found: Bools = np.append(rising, -1)[np.searchsorted(rising, keys)] == keys
    return found
