"""A corpus file as a dataset: for scoring against, training on, predicting into and blinding."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mwebench.base.arrays import digest
from mwebench.base.faults import counted, listed, refusal, refuse_any
from mwebench.base.home import tell
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.annotations import Annotated
from mwebench.tasks.corrections import earlier_places
from mwebench.tasks.gold import Dataset, Hashes
from mwebench.tasks.identification import placing, sentences
from mwebench.tasks.identification.annotations import annotations_of
from mwebench.tasks.identification.answers import Answer, Answers, Quoted
from mwebench.tasks.identification.corpus import MWE, NODE, Corpus, Mwes
from mwebench.tasks.identification.formats.registry import corpus_format, read_corpus
from mwebench.tasks.identification.gold import CorpusGold
from mwebench.tasks.identification.seen import Seen
from mwebench.tasks.identification.sentences import Sentence, sentences_of
from mwebench.tasks.identification.uploads import in_official_categories

_PLAIN = dict.fromkeys(range(0x300, 0x370)) | str.maketrans("“”‘’", "\"\"''")


class CorpusDataset(Dataset):
    """One language's sentences. `corpus` has only the columns that scoring needs."""

    def __init__(
        self,
        source: Source,
        language: str | None = None,
        labels: bool = True,
        for_systems: bool = False,
    ) -> None:
        self.sources = (source,)
        self.language = language or UNKNOWN_LANGUAGE
        self.format = corpus_format(source)
        # What is not going to be scored against is read for a system, and so in full at once.
        self.corpus = read_corpus(
            source, sentences.COLUMNS if for_systems or not labels else ("LEMMA",)
        )
        if for_systems:
            self._full = self.corpus
        if labels:
            refuse_any(self.corpus.faults)
        else:
            words = self.corpus.words.to_tokens(np.arange(len(self.corpus.words.ids)))
            self.corpus = self._full = replace(self.corpus, mwes=Mwes.of([]), unannotated=words)

    @cached_property
    def _full(self) -> Corpus:
        return read_corpus(self.sources[0], sentences.COLUMNS)

    @cached_property
    def with_contractions(self) -> Corpus:
        """The corpus with its range rows, which only strings need."""
        return self.format.with_contractions(self.sources[0], self.corpus)

    def __len__(self) -> int:
        return len(self.corpus)

    @property
    def languages(self) -> list[str]:
        return [self.language]

    @property
    def is_labelled(self) -> bool:
        return not self.format.is_blind(self.corpus)

    @property
    def hashes(self) -> Hashes:
        return Hashes(self.corpus.words.hash)

    def only(self, *languages: str) -> "CorpusDataset":
        if list(languages) != self.languages:
            cause = f"one gold file is one language, not {listed(languages)}"
            raise refusal(cause, "Give --lang once.", self.name)
        return self

    def subset(self, places: Sequence[int]) -> "CorpusDataset":
        content = self.format.select(self.sources[0], self.corpus, places)
        return CorpusDataset(Source.from_bytes(self.name, content), self.language)

    def examples(self, blind: bool = False) -> list[Sentence]:
        """Weak MWEs are left out, as the exact-match scores leave them out."""
        return sentences_of(self._full, self.language, None if blind else self.corpus.mwes.strong())

    def annotations(self) -> list[Annotated]:
        return annotations_of(self.corpus, self.sentence_ids(), self.language)

    def inputs_hash(self) -> str:
        full = self._full
        columns = (full.columns[name].data for name in sorted(full.columns))
        return digest(self.language.encode(), full.starts, full.ids, *columns)

    def unannotated(self) -> set[int]:
        """Sentences with a `_`, unless it is plainly written for `*` beside their MWEs."""
        corpus = self.corpus
        if not len(corpus.unannotated):
            return set()
        is_outside = corpus.ids % NODE == 0
        is_outside[corpus.unannotated] = is_outside[corpus.mwes.tokens] = False
        with_blank = set(corpus.sentence_of(corpus.unannotated).tolist())
        with_star = set(corpus.sentence_of(np.flatnonzero(is_outside)).tolist())
        return with_blank - (set(corpus.mwes.sentence.tolist()) - with_star)

    def texts(self) -> list[str]:
        """Editions also differ in accents and in the shape of quotes, so those are left out."""
        words = self.corpus.words
        spans = words.forms.spans(words.starts[:-1], words.starts[1:] - 1)
        texts = [span.translate(None, b" \t").decode() for span in spans]
        return [
            text
            if text.isascii()
            else "".join(unicodedata.normalize("NFD", text).translate(_PLAIN).split())
            for text in texts
        ]

    def sentence_ids(self) -> list[str]:
        """Each sentence's ID, or an empty one."""
        return self.format.sentence_ids(self.sources[0], self.corpus)

    def gold(
        self,
        seen: Sequence[Source | Dataset] | None = None,
        main_metric: str = "",
        partial: bool = False,
    ) -> CorpusGold:
        corpus = self.corpus
        if not self.is_labelled:
            cause = "this is a blind file, with no annotations to score against"
            raise refusal(cause, "Give the annotated file as the gold.", self.name)
        if len(blank := corpus.unannotated) and not partial:
            cause = f'the gold has "_" (not annotated) on {counted(len(blank), "word")}'
            remedy = 'Write "*" on words that are in no MWE.'
            raise refusal(cause, remedy, self.name, int(corpus.lines[blank[0]]))
        given = seen or ()
        sources = [one.sources[0] if isinstance(one, Dataset) else one for one in given]
        corpora = (
            one.corpus if isinstance(one, CorpusDataset) else read_corpus(source)
            for one, source in zip(given, sources, strict=True)
        )
        known = None if seen is None else Seen.of(corpora, not corpus.has_lemmas)
        files = [*self.sources, *sources]
        return CorpusGold(self, corpus, self.format, known, files, main_metric)

    def standoff(
        self, predictions: Sequence[Sequence[MWE | Quoted]], benchmark: Benchmark | None = None
    ) -> str:
        mwes = in_official_categories(self._placed(predictions), benchmark)
        return placing.to_standoff(self.corpus, mwes)

    def carried_over(self, rows: str, earlier: "CorpusDataset | None") -> str:
        if earlier is None:
            raise refusal("it was made on other words, which were not kept")
        old, new = earlier.corpus, self.corpus
        # A sentence that occurs twice is told by the one before it.
        before, now = (
            list(zip(texts, ["", *texts], strict=False))
            for texts in (earlier.texts(), self.texts())
        )
        places = earlier_places(before, now)
        for at in np.flatnonzero(np.diff(old.words.starts)[places] != np.diff(new.words.starts)):
            raise refusal(f"sentence {at + 1:,} now has another number of words")
        lists = old.as_lists(placing.from_standoff(old, rows))
        return placing.to_standoff(new, placing.from_lists(new, [lists[at] for at in places]))

    def annotated_file(
        self, predictions: Sequence[Sequence[MWE | Quoted]], setting: str | None = None
    ) -> bytes:
        mwes = self._placed(predictions)
        for note in placing.unmatched_notes(self.corpus, mwes):
            tell(note)
        return self.with_mwes(mwes)

    def _placed(self, predictions: Sequence[Sequence[MWE | Quoted]]) -> Mwes:
        """A system's MWEs on the tokens, less those that this format cannot hold.

        Strings are placed as those of a file are: one that is not found is a wrong prediction.
        """
        given = ([mwe for mwe in mwes if not isinstance(mwe, Quoted)] for mwes in predictions)
        held = [self.format.expressible(mwes) if mwes else () for mwes in given]
        lists = placing.with_file_ids(self.corpus, held)
        strings = [[mwe for mwe in mwes if isinstance(mwe, Quoted)] for mwes in predictions]
        if not any(strings):
            return placing.from_lists(self.corpus, lists)
        answers = [Answer([*mwes, *own]) for mwes, own in zip(lists, strings, strict=False)]
        placed = Answers("the system's answers", answers).place(self.with_contractions)
        for note in placed.notes:
            tell(note)
        return placed.mwes

    def with_mwes(self, mwes: Mwes, official: bool = False) -> bytes:
        """The file with these MWEs for its own; if `official`, as a shared task takes it."""
        placed = mwes.select(np.flatnonzero(mwes.last < len(self.corpus.ids)))
        return self.format.refill(self.sources[0], self.corpus, placed, official)

    def blind_file(self) -> bytes:
        return self.format.refill(self.sources[0], self.corpus, None, official=True)

    def statistics(self, seen: Sequence[Source] | None) -> dict[str, int | float | str | None]:
        sizes = {"Sentences": len(self), "Words": len(self.corpus.words.ids)}
        if not self.is_labelled:
            return sizes | dict.fromkeys(["MWEs", "% gappy", "% unseen", "Categories"])
        side = self.gold(seen, partial=True).side
        mwes = side.mwes
        shares = {
            title: float(side.labels[name].mean()) if name in side.labels and len(mwes) else None
            for title, name in (("% gappy", "continuity"), ("% unseen", "seen"))
        }
        categories = Counter(mwes.categories[at] for at in mwes.category.tolist()).most_common()
        names = ", ".join(f"{name} {count}" for name, count in categories)
        return {**sizes, "MWEs": len(mwes), **shares, "Categories": names}
