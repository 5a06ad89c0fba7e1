"""Find MWEs that are given as strings in their sentence. It reads words, never gold MWEs.

A string's words must occur in order, whatever their case; a contraction may be written whole
or apart. The narrowest match is taken, and a repeated string takes the next narrowest.
`...` marks a gap: matches that have a gap there come first.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, count

ALIGNER = "narrowest-1"
"""The method's name in signatures. Any change in what it finds needs a new number."""

Span = tuple[int, int]
"""The places from 0 of a first and a last word."""

_GAP = re.compile(r"\[?(?:\.\.\.+|…)\]?")
_PLAIN = str.maketrans("‘’ʼ`´“”‐‑–", "'''''\"\"---")


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower().replace("`", "'")
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).casefold()


@lru_cache(maxsize=1 << 16)
def pieces_of(text: str) -> tuple[list[str], set[int]]:
    """A string's words, and the places of those that follow a mark for a gap."""
    pieces: list[str] = []
    gaps = set()
    for stretch in _GAP.split(text):
        gaps.add(len(pieces))
        pieces += _plain(stretch).split()
    return pieces, gaps - {0, len(pieces)}


class StringFinder:
    """Places one sentence's strings. `contractions` are forms such as "du" with their words."""

    def __init__(self, words: Sequence[str], contractions: Iterable[tuple[str, Span]] = ()) -> None:
        # A word with a space in it is several parts.
        plain = _plain("\t".join(words))
        parts = plain.split()
        self._words: Sequence[int] = range(len(words))
        if " " in plain or len(parts) != len(words):
            self._words = [at for at, word in enumerate(plain.split("\t")) for _ in word.split()]
        self._text = "".join(parts)
        self._part_at = dict(zip(accumulate(map(len, parts), initial=0), count()))
        self._contractions = [(_plain(form), span) for form, span in contractions]
        self._matches: dict[str, list[tuple[int, ...]]] = {}
        self._asked: dict[str, int] = {}

    def find(self, text: str) -> tuple[int, ...] | None:
        """The places from 0 of the string's words, or None if it is not in the sentence."""
        pieces, gaps = pieces_of(text)
        key = " ".join(pieces)
        if key not in self._matches:
            self._matches[key] = self._all_matches(pieces, gaps)
        matches, turn = self._matches[key], self._asked.get(key, 0)
        self._asked[key] = turn + 1
        return matches[min(turn, len(matches) - 1)] if matches else None

    @property
    def ambiguous(self) -> int:
        """How many of the strings so far could as well have been placed elsewhere."""
        return sum(asked for key, asked in self._asked.items() if len(self._matches[key]) > asked)

    def _all_matches(self, pieces: Sequence[str], gaps: set[int]) -> list[tuple[int, ...]]:
        spans = {piece: self._spans(piece) for piece in set(pieces)}
        options = [spans[piece] for piece in pieces]
        if not options or not all(options):
            return []
        chains = {_forwards(options, start) for start in options[0]}
        if len(options[-1]) > 1 or any(len(spans) > 1 for spans in options[1:-1]):
            chains |= {_backwards(options, end) for end in options[-1]}
        ranked: dict[tuple[int, ...], tuple[int, int]] = {}
        for chain in filter(None, chains):
            parts = (part for first, last in chain for part in range(first, last + 1))
            words = tuple(dict.fromkeys(self._words[part] for part in parts))
            closed = sum(chain[at][0] == chain[at - 1][1] + 1 for at in gaps)
            ranked[words] = closed, words[-1] - words[0]
        return _apart_first(sorted(ranked, key=lambda words: (ranked[words], words)))

    def _spans(self, piece: str) -> list[Span]:
        """Each run of parts that spells the piece."""
        found = [
            (bisect_left(self._words, first), bisect_right(self._words, last) - 1)
            for form, (first, last) in self._contractions
            if form == piece
        ]
        at = self._text.find(piece)
        while at >= 0:
            if at in self._part_at and at + len(piece) in self._part_at:
                found.append((self._part_at[at], self._part_at[at + len(piece)] - 1))
            at = self._text.find(piece, at + 1)
        return sorted(found)


def _forwards(options: Sequence[Sequence[Span]], start: Span) -> tuple[Span, ...]:
    """From a first piece, the nearest place of each next one; empty if there is none."""
    chain = [start]
    for spans in options[1:]:
        if (at := bisect_left(spans, (chain[-1][1] + 1, 0))) == len(spans):
            return ()
        chain.append(spans[at])
    return tuple(chain)


def _backwards(options: Sequence[Sequence[Span]], end: Span) -> tuple[Span, ...]:
    """The same from a last piece."""
    chain = [end]
    for spans in reversed(options[:-1]):
        if not (at := bisect_left(spans, chain[-1][0], key=lambda span: span[1])):
            return ()
        chain.append(spans[at - 1])
    return tuple(reversed(chain))


def _apart_first(matches: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Matches that share no word with a better one come before those that do."""
    taken: set[int] = set()
    apart, sharing = [], []
    for words in matches:
        if taken.isdisjoint(words):
            apart.append(words)
            taken.update(words)
        else:
            sharing.append(words)
    return apart + sharing
