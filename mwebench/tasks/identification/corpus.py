"""A corpus as arrays, whatever its format: the little of it that scoring needs."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mwebench.base.arrays import (
    Bools,
    Ints,
    digest,
    distinct,
    numbered,
    offsets_of,
    ranges,
    run_starts,
)
from mwebench.base.faults import Fault
from mwebench.stats.metrics import UNLABELED

NODE = 1000
"""An ID is kept as `word * NODE + empty node`, so that 6 < 6.1 < 7."""

WEAK = "~weak"
"""The category of a weak MWE, as STREUSLE has them. It counts in the link score alone."""

NOWHERE = "?"
"""The ID of a predicted word that is not in its sentence. Its token is past the corpus's last."""

WordId = int | str
CATEGORY = r"[^\s;:,\x00-\x1f]{1,100}"
_WORD_ID = re.compile(r"(\d{1,6})(?:\.(\d{1,3}))?", re.ASCII)


@dataclass(frozen=True)
class MWE:
    """One MWE: the IDs that the file gives its words (`"6.1"` for an empty node)."""

    words: tuple[WordId, ...]
    category: str | None = None
    confidence: float | None = None


def id_key(word: WordId) -> int | None:
    """The number that an ID is kept as, or None if it is no ID."""
    match = _WORD_ID.fullmatch(str(word))
    return int(match[1]) * NODE + int(match[2] or 0) if match else None


def word_id(key: int) -> WordId:
    word, node = divmod(key, NODE)
    return f"{word}.{node}" if node else word


@dataclass(frozen=True, eq=False)
class Column:
    """The cells of one column, as UTF-8, each followed by a tab."""

    data: bytes

    @staticmethod
    def of(cells: Iterable[str]) -> "Column":
        """A tab or a line break inside a cell becomes a space."""
        cells = [*cells, ""]
        text = "\t".join(cells)
        if text.count("\t") >= len(cells) or "\n" in text or "\r" in text:
            text = "\t".join(re.sub("[\t\n\r]", " ", cell) for cell in cells)
        return Column(text.encode())

    @cached_property
    def offsets(self) -> Ints:
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\t"))
        return np.concatenate([[0], ends + 1])

    def select(self, tokens: Ints) -> "Column":
        starts = self.offsets[tokens]
        places = ranges(starts, self.offsets[tokens + 1] - starts)
        return Column(np.frombuffer(self.data, np.uint8)[places].tobytes())

    def without(self, tokens: Ints) -> "Column":
        """All cells but a few, whose places rise."""
        starts, ends = (
            [0, *self.offsets[tokens + 1].tolist()],
            [*self.offsets[tokens].tolist(), None],
        )
        return Column(b"".join([self.data[a:b] for a, b in zip(starts, ends, strict=True)]))

    def cells(self) -> list[bytes]:
        return self.data.split(b"\t")[:-1]

    def strings(self) -> list[str]:
        return self.data.decode().split("\t")[:-1]

    def spans(self, first: Ints, last: Ints) -> Iterable[bytes]:
        """The cells from each first token to each last one."""
        bounds = zip(self.offsets[first].tolist(), self.offsets[last + 1].tolist(), strict=True)
        return (self.data[start:end] for start, end in bounds)

    def text(self, start: int, end: int) -> list[str]:
        return self.data[self.offsets[start] : self.offsets[end]].decode().split("\t")[:-1]

    def normalised(self) -> "Column":
        return Column(unicodedata.normalize("NFC", self.data.decode()).encode())


@dataclass(frozen=True, eq=False)
class Mwes:
    """MWEs in order of sentence. MWE `m` has the rising `tokens[offsets[m]:offsets[m + 1]]`."""

    offsets: Ints
    tokens: Ints
    sentence: Ints
    category: Ints
    categories: tuple[str, ...]

    @staticmethod
    def grouped(
        sentence: Ints, number: Ints, token: Ints, category: Ints, categories: tuple[str, ...]
    ) -> "Mwes":
        """Group the tokens of a sentence that share a number. Category 0 must be UNLABELED."""
        order = np.lexsort((category == 0, token, number, sentence))
        order = order[run_starts(token[order], number[order])]
        first = np.flatnonzero(run_starts(sentence[order], number[order]))
        heads = order[first]
        offsets = np.append(first, len(order))
        return Mwes(offsets, token[order], sentence[heads], category[heads], categories)

    @staticmethod
    def of(groups: Sequence[tuple[int, Sequence[int], str | None]]) -> "Mwes":
        """From each MWE's sentence, tokens and category."""
        names, category = numbered([UNLABELED, *(name or UNLABELED for _, _, name in groups)])
        sizes = np.array([len(tokens) for _, tokens, _ in groups], np.int64)
        sentence = np.array([sentence for sentence, _, _ in groups], np.int64)
        tokens = np.array([token for _, tokens, _ in groups for token in tokens], np.int64)
        number = np.arange(len(groups)).repeat(sizes)
        return Mwes.grouped(sentence[number], number, tokens, category[1:][number], tuple(names))

    def __len__(self) -> int:
        return len(self.sentence)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def first(self) -> Ints:
        return self.tokens[self.offsets[:-1]]

    @property
    def last(self) -> Ints:
        return self.tokens[self.offsets[1:] - 1]

    @cached_property
    def word_sets(self) -> list[bytes]:
        """For each MWE, a key that is equal exactly when the words are."""
        data, bounds = self.tokens.astype(">i4").tobytes(), (self.offsets * 4).tolist()
        return [data[start:end] for start, end in itertools.pairwise(bounds)]

    @cached_property
    def is_weak(self) -> Bools:
        return np.array([name == WEAK for name in self.categories])[self.category]

    def strong(self) -> "Mwes":
        return self.select(np.flatnonzero(~self.is_weak)) if WEAK in self.categories else self

    def without_duplicates(self) -> "Mwes":
        return self.select(np.sort(distinct(numbered(self.word_sets)[1])[0]))

    def select(self, chosen: Ints) -> "Mwes":
        offsets, tokens = offsets_of(self.sizes[chosen]), self.members(chosen)[0]
        return Mwes(offsets, tokens, self.sentence[chosen], self.category[chosen], self.categories)

    def used_categories(self) -> list[str]:
        return [self.categories[at] for at in np.flatnonzero(np.bincount(self.category))]

    def members(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The tokens of the chosen MWEs, and for each the place of its MWE among the chosen."""
        sizes = self.sizes[chosen]
        owners = np.repeat(np.arange(len(chosen)), sizes)
        return self.tokens[ranges(self.offsets[chosen], sizes)], owners


@dataclass(frozen=True, eq=False)
class Corpus:
    """The tokens of a file: its words and empty nodes, which are what take a position.

    Sentence `s` has the tokens `starts[s]:starts[s + 1]`, each with an ID and a line.
    `header` names the file's columns, and `columns` has those that were read.
    `unannotated` are the words whose MWE cell is `_`. `faults` are malformed MWE cells, which
    whoever uses the MWEs raises, together with the faults that it finds itself.

    Where word IDs start again inside a sentence they are numbered on, and `shifts` has what was
    added to each. `contractions` has the form, first token and size of each range row.
    `marked_lemmas` has the tokens that are in MWEs with their lemmas, if the file has lemmas.
    """

    name: str
    starts: Ints
    ids: Ints
    lines: Ints
    columns: Mapping[str, Column]
    mwes: Mwes
    header: tuple[str, ...] = ()
    unannotated: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    shifts: Ints | None = None
    contractions: Sequence[tuple[str, int, int]] = ()
    marked_lemmas: tuple[Ints, Column] | None = None

    @staticmethod
    def of_words(
        name: str,
        sentences: Sequence[Sequence[str]],
        lines: Sequence[int] | None = None,
        **columns: Iterable[str],
    ) -> "Corpus":
        """A corpus with no MWEs yet, from each sentence's words and the line of its first.

        Other `columns`, such as LEMMA, have a cell for each word of the corpus.
        """
        sizes = np.array([len(words) for words in sentences], np.int64)
        ids = ranges(np.ones_like(sizes), sizes) * NODE
        given = {"FORM": itertools.chain.from_iterable(sentences), **columns}
        read = {title: Column.of(cells) for title, cells in given.items()}
        numbers = np.repeat(np.zeros_like(sizes) if lines is None else lines, sizes)
        return Corpus(name, offsets_of(sizes), ids, numbers, read, Mwes.of([]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def forms(self) -> Column:
        return self.columns["FORM"]

    @cached_property
    def has_lemmas(self) -> bool:
        return "LEMMA" in self.columns and bool(re.search(rb"[^_\t]", self.columns["LEMMA"].data))

    @property
    def lemmas(self) -> Column:
        """In a file with no lemmas at all, the forms stand in."""
        return self.columns["LEMMA"] if self.has_lemmas else self.forms

    @cached_property
    def words(self) -> "Words":
        if not (nodes := self.ids % NODE > 0).any():
            return Words(self.starts, self.ids, self.lines, self.forms, None)
        kept = np.flatnonzero(~nodes)
        starts = offsets_of(~nodes)[self.starts]  # type: ignore[arg-type]
        forms = self.forms.without(np.flatnonzero(nodes))
        return Words(starts, self.ids[kept], self.lines[kept], forms, kept)

    @property
    def is_blind(self) -> bool:
        return len(self.unannotated) == len(self.words.ids) and not len(self.mwes)

    def sentence_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.starts, tokens, "right") - 1

    def ids_of(self, tokens: Ints) -> list[WordId]:
        keys = np.where(tokens < len(self.ids), self.ids.take(tokens, mode="clip"), -1).tolist()
        return [NOWHERE if key < 0 else word_id(key) for key in keys]

    @cached_property
    def _places(self) -> Ints:
        return (np.repeat(np.arange(len(self)), np.diff(self.starts)) << 32) + self.ids

    def locate(self, sentence: Ints, ids: Ints) -> Ints:
        """The token that has each ID in each sentence, or -1."""
        wanted = (sentence << 32) + ids
        found = np.minimum(np.searchsorted(self._places, wanted), len(self.ids) - 1)
        return np.where(self._places[found] == wanted, found, -1)

    def as_lists(self, mwes: Mwes) -> list[list[MWE]]:
        """MWEs on this corpus's tokens as one sorted list a sentence."""
        ids = self.ids_of(mwes.tokens)
        bounds, sentence = mwes.offsets.tolist(), mwes.sentence.tolist()
        names = [mwes.categories[at] for at in mwes.category.tolist()]
        lists: list[list[MWE]] = [[] for _ in range(len(self))]
        for at in sorted(range(len(mwes)), key=lambda at: (mwes.word_sets[at], names[at])):
            category = None if names[at] == UNLABELED else names[at]
            lists[sentence[at]].append(MWE(tuple(ids[bounds[at] : bounds[at + 1]]), category))
        return lists


@dataclass(frozen=True, eq=False)
class Words:
    """The words alone, which a prediction must share with its gold.

    `tokens` has the token that each word is, or None where the corpus has no empty nodes.
    """

    starts: Ints
    ids: Ints
    lines: Ints
    forms: Column
    tokens: Ints | None

    def to_tokens(self, words: Ints) -> Ints:
        return words if self.tokens is None else self.tokens[words]

    def from_tokens(self, tokens: Ints) -> Ints:
        return tokens if self.tokens is None else np.searchsorted(self.tokens, tokens)

    @cached_property
    def normal_forms(self) -> Column:
        return self.forms.normalised()

    @cached_property
    def hash(self) -> str:
        return digest(self.starts, self.ids, self.normal_forms.data)
