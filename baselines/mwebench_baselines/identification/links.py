"""MWEs as links between words, after W2NER (Li et al. 2022).

NEXT links each word of an MWE to its next, and SPAN links its first word to its last (to
itself, for one word). An MWE is the best path of NEXT links along a SPAN link.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from mwebench.base.arrays import Bools, Floats
from mwebench.tasks.identification.corpus import MWE, WordId

NEXT, SPAN = range(2)


def encode(length: int, mwes: Iterable[MWE]) -> Bools:
    """The links, as [from, to, kind]."""
    links = np.zeros((length, length, 2), bool)
    for mwe in mwes:
        words = sorted(int(word) - 1 for word in mwe.words)
        links[words[0], words[-1], SPAN] = True
        for word, following in pairwise(words):
            links[word, following, NEXT] = True
    return links


def overlap(mwes: Iterable[MWE]) -> bool:
    """Whether any word is in two of the MWEs."""
    words = [word for mwe in mwes for word in mwe.words]
    return len(set(words)) < len(words)


def decode(probabilities: Floats, threshold: float) -> Iterator[tuple[tuple[int, ...], float]]:
    """The positions from 0 of each MWE's words, and its confidence.

    That is the geometric mean of the SPAN link's probability and the path's.
    """
    spans: dict[int, list[int]] = {}
    for first, last in np.argwhere(probabilities[..., SPAN] >= threshold**2).tolist():
        if first <= last:
            spans.setdefault(first, []).append(last)
    for first, lasts in spans.items():
        best, before = np.zeros(lasts[-1] + 1), np.zeros(lasts[-1] + 1, int)
        best[first] = 1
        for word in range(first + 1, lasts[-1] + 1):
            paths = best[first:word] * probabilities[first:word, word, NEXT]
            # Among equals, take the nearest word: a longer link is more likely another MWE's.
            before[word] = word - 1 - paths[::-1].argmax()
            best[word] = paths.max()
        for last in lasts:
            span = float(probabilities[first, last, SPAN])
            confidence = span if last == first else (span * float(best[last])) ** 0.5
            if confidence >= threshold:
                words = [last]
                while words[-1] != first:
                    words.append(int(before[words[-1]]))
                yield tuple(reversed(words)), confidence


def without_overlaps(mwes: Iterable[MWE]) -> list[MWE]:
    """Of the MWEs that share a word, only the most confident."""
    kept: list[MWE] = []
    taken: set[WordId] = set()
    for mwe in sorted(mwes, key=lambda mwe: -(mwe.confidence or 0)):
        if taken.isdisjoint(mwe.words):
            kept.append(mwe)
            taken.update(mwe.words)
    return kept
