"""What a loaded model gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from mwebench.tasks.identification.corpus import MWE

Span = tuple[int, int]
"""Where some characters start and end in a text."""

GAP = " ... "


@dataclass(frozen=True)
class FoundMWE(MWE):
    """An MWE in a text. `words` count from 1 in its sentence, and `spans` has one for each.

    Its `text` is as it was written, with `...` for each gap.
    """

    text: str = ""
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class TextSentence:
    """A sentence and its MWEs. `start`, and the words' `spans`, are offsets in the whole text.

    It has `lemmas` only on its way to a format that holds them.
    """

    text: str
    start: int
    words: tuple[str, ...]
    spans: tuple[Span, ...]
    mwes: tuple[FoundMWE, ...] = ()
    file: str | None = None
    id: str | None = None
    lemmas: tuple[str, ...] = ()

    @staticmethod
    def of_spans(
        text: str, start: int, spans: Sequence[Span], file: str | None = None
    ) -> "TextSentence":
        """From where the words are in the sentence's own text."""
        words = tuple([text[a:b] for a, b in spans])
        shifted = tuple([(start + a, start + b) for a, b in spans])
        return TextSentence(text, start, words, shifted, file=file)

    @staticmethod
    def of_words(words: Sequence[str]) -> "TextSentence":
        """Words that came with no text. Their text is the words with a space between each two."""
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        spans = [(start, following - 1) for start, following in pairwise(starts)]
        return TextSentence.of_spans(" ".join(words), 0, spans)

    @property
    def spaces(self) -> list[str]:
        """What stands after each word: nothing, space or markup."""
        starts = [start for start, _ in self.spans[1:]] + [self.start + len(self.text)]
        pairs = zip(self.spans, starts, strict=False)
        return [self.text[end - self.start : start - self.start] for (_, end), start in pairs]

    def with_mwes(self, mwes: Sequence[MWE]) -> "TextSentence":
        if not mwes:
            return self
        ordered = sorted(mwes, key=lambda mwe: sorted(mwe.words))
        return replace(self, mwes=tuple(map(self._found, ordered)))

    def _found(self, mwe: MWE) -> FoundMWE:
        places = sorted(int(word) - 1 for word in mwe.words)
        text = self.words[places[0]]
        for before, at in pairwise(places):
            touches = self.spans[before][1] == self.spans[at][0]
            text += (GAP if at > before + 1 else "" if touches else " ") + self.words[at]
        confidence = None if mwe.confidence is None else float(mwe.confidence)
        spans = tuple(self.spans[at] for at in places)
        return FoundMWE(tuple(at + 1 for at in places), mwe.category, confidence, text, spans)
