"""What became of each gold and predicted item: the material of a list of mistakes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

CORRECT = "correct"
WHOLE_SENTENCE = 200
"""Words of context that leave a real sentence whole, and keep a huge one short."""


class Mark(NamedTuple):
    """An MWE, or a label. `positions` are its places among the sentence's tokens, from 0."""

    category: str
    lemmas: str
    words: tuple[int | str, ...] = ()
    positions: tuple[int, ...] = ()
    slices: frozenset[str] = frozenset()


class Outcome(NamedTuple):
    """A gold item and the prediction paired with it. `unit` is a sentence's number or a row's ID."""

    kind: str
    language: str
    unit: int | str
    tokens: Sequence[str]
    gold: Mark | None
    predicted: Mark | None

    @property
    def marks(self) -> list[Mark]:
        return [mark for mark in (self.gold, self.predicted) if mark]

    @property
    def lemmas(self) -> str:
        return self.marks[0].lemmas

    @property
    def notable(self) -> list[str]:
        """The slices worth naming beside a mistake."""
        return sorted(self.marks[0].slices & {"seen", "unseen", "discontinuous"})

    def excerpt(self, context: int = WHOLE_SENTENCE) -> Iterator[int | None]:
        """The places of the tokens within `context` of a marked one, and None for each cut."""
        done = 0
        for place in sorted({place for mark in self.marks for place in mark.positions} or {0}):
            if place - context > done:
                yield None
            end = min(place + context + 1, len(self.tokens))
            yield from range(max(place - context, done), end)
            done = end
        if done < len(self.tokens):
            yield None

    def bracketed(self, mark: Mark | None, context: int = WHOLE_SENTENCE) -> str:
        """The excerpt with the mark's words in brackets. A run of them shares one pair."""
        inside = set(mark.positions if mark else ())
        words = []
        for at in self.excerpt(context):
            word = "…" if at is None else self.tokens[at]
            if at is not None and at in inside:
                word = word if at - 1 in inside else f"[{word}"
                word = word if at + 1 in inside else f"{word}]"
            words.append(word)
        return " ".join(words)
