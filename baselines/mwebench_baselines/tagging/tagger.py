"""A trained identification system, to call on texts or on lists of words."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import click

from mwebench.api.display import data_frame
from mwebench.base.faults import quoted, refusal
from mwebench.render import highlight
from mwebench.tasks.identification.answers import found_among
from mwebench.tasks.identification.sentences import Sentence
from mwebench.tasks.identification.tagged import TaggedSentence
from mwebench_baselines import progress
from mwebench_baselines.running import model_folder
from mwebench_baselines.system import System
from mwebench_baselines.tagging import splitting, views
from mwebench_baselines.tagging.results import FoundMWE, TextSentence
from mwebench_baselines.tagging.words import as_in_corpus, word_spans

# The first batch is small, so that results start soon. Later ones grow, since in a large batch
# each sentence finds others of its length, and little is padded.
_FIRST_BATCH_WORDS, _BATCH_WORDS = 250, 16_000


class Untagged(NamedTuple):
    """A sentence as the user will get it back, and as the system reads it."""

    shown: TextSentence
    example: Sentence


@dataclass(frozen=True)
class TaggedText(Sequence[TextSentence]):
    """The sentences of one text."""

    sentences: Sequence[TextSentence]

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, at: Any) -> Any:
        return self.sentences[at]

    @property
    def mwes(self) -> list[FoundMWE]:
        return [mwe for sentence in self.sentences for mwe in sentence.mwes]

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each MWE."""
        rows = views.mwe_table(self.sentences).rows
        frame = data_frame(rows, views.COLUMNS).drop(columns="file")
        return frame.assign(spans=[mwe.spans for mwe in self.mwes])

    def __repr__(self) -> str:
        return click.unstyle(views.terminal(self.sentences)).rstrip()

    def to_html(self) -> str:
        """The sentences with their MWEs highlighted, for a page that has `highlight.STYLE`."""
        return views.html(self.sentences)

    def _repr_html_(self) -> str:
        return highlight.STYLE + self.to_html()


class Tagger:
    """Finds the MWEs of one language. `mwebench.load` makes one."""

    def __init__(self, system: System, known_as: str, language: str) -> None:
        """`known_as` is the system's name for the language, whose own code decides the splitting."""
        self.system = system
        self.known_as = known_as
        self.language = language

    def __call__(self, given: Any, lines: bool = False) -> Any:
        """Tag a text or a sentence's words, giving a `TaggedText`, or a list of such, giving a list.

        A list of strings is taken as words unless one of them has a space. With `lines`, each
        line of a text is one sentence.
        """
        if isinstance(given, io.TextIOBase):
            given = given.read()
        if isinstance(given, Iterable) and not isinstance(given, str | bytes):
            given = list(given)
            if not given or not all(isinstance(one, str) and one.split() == [one] for one in given):
                return self._tag_each(given, lines)
        return self._tag_each([given], lines)[0]

    def stream(self, parts: Iterable[str], lines: bool = False) -> Iterator[TextSentence]:
        """The sentences of one text of any length, given as an open file or in other parts."""
        for batch in self.batches(self.split(parts, lines)):
            yield from batch

    def split(
        self, parts: Iterable[str], lines: bool = False, file: str | None = None
    ) -> Iterator[Untagged]:
        for start, text in splitting.sentences(parts, self.language, lines):
            if spans := word_spans(text, self.language):
                yield self.untagged(TextSentence.of_spans(text, start, spans, file))

    def untagged(self, shown: TextSentence) -> Untagged:
        """The sentence with its words alone: no lemmas, parts of speech or tree."""
        forms = tuple([as_in_corpus(word, self.language) for word in shown.words])
        unknown = ("_",) * len(forms)
        example = Sentence(self.known_as, forms, forms, unknown, (-1,) * len(forms), unknown)
        return Untagged(shown, example)

    def batches(self, sentences: Iterable[Untagged]) -> Iterator[list[TextSentence]]:
        """The sentences in order, tagged a batch at a time."""
        batch: list[Untagged] = []
        words, wanted = 0, _FIRST_BATCH_WORDS
        for sentence in sentences:
            batch.append(sentence)
            words += len(sentence.example)
            if words >= wanted:
                yield self._tag(batch)
                batch, words, wanted = [], 0, min(4 * wanted, _BATCH_WORDS)
        if batch:
            yield self._tag(batch)

    def tag_groups(self, groups: Sequence[Sequence[Untagged]]) -> list[TaggedText]:
        """Tag several texts' sentences in the same batches."""
        batches = self.batches(sentence for group in groups for sentence in group)
        tagged = (sentence for batch in batches for sentence in batch)
        return [TaggedText(list(islice(tagged, len(group)))) for group in groups]

    def _tag(self, batch: Sequence[Untagged]) -> list[TextSentence]:
        with progress.hidden():
            found = model_folder.predict(self.system, [one.example for one in batch])
        return [
            one.shown.with_mwes(found_among(one.example.forms, mwes))
            for one, mwes in zip(batch, found, strict=True)
        ]

    def _tag_each(self, texts: Sequence[object], lines: bool) -> list[TaggedText]:
        return self.tag_groups([self._sentences(text, lines) for text in texts])

    def _sentences(self, given: object, lines: bool) -> list[Untagged]:
        if isinstance(given, str):
            return list(self.split([given], lines))
        if isinstance(given, TaggedSentence):
            shown, example = self.untagged(TextSentence.of_words(given.words))
            example = replace(example, lemmas=tuple(given.lemmas), tags=tuple(given.upos))
            return [Untagged(shown, example)]
        if isinstance(given, Iterable) and not isinstance(given, bytes):
            words = list(given)
            if all(isinstance(word, str) for word in words):
                return [self.untagged(TextSentence.of_words(words))] if words else []
        remedy = "Give a text, a list of words, or a list of either."
        raise refusal(f"{quoted(repr(given))} cannot be tagged", remedy)
