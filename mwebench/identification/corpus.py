"""A .cupt file as arrays: the little of it that scoring needs."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwebench.arrays import Ints, digest, offsets_of, ranges, run_starts
from mwebench.faults import Fault
from mwebench.metrics import UNLABELED

NODE = 1000
"""An ID is kept as `word * NODE + empty node`, so that 6 < 6.1 < 7."""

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

    @cached_property
    def offsets(self) -> Ints:
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\t"))
        return np.concatenate([[0], ends + 1])

    def select(self, tokens: Ints) -> "Column":
        starts = self.offsets[tokens]
        places = ranges(starts, self.offsets[tokens + 1] - starts)
        return Column(np.frombuffer(self.data, np.uint8)[places].tobytes())

    def cells(self) -> list[bytes]:
        return self.data.split(b"\t")[:-1]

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

    Sentence `s` has the tokens `starts[s]:starts[s + 1]`. `blank_lines` are those of the words
    whose MWE cell is `_`. `faults` are malformed MWE cells, which whoever uses the MWEs raises,
    together with the faults that it finds itself.
    """

    name: str
    header: tuple[str, ...]
    starts: Ints
    ids: Ints
    lines: Ints
    columns: Mapping[str, Column]
    mwes: Mwes
    blank_lines: Ints
    faults: tuple[Fault, ...]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def forms(self) -> Column:
        return self.columns["FORM"]

    @property
    def lemmas(self) -> Column:
        """Without a LEMMA column, the forms stand in."""
        return self.columns.get("LEMMA", self.forms)

    @cached_property
    def words(self) -> "Words":
        if not (nodes := self.ids % NODE > 0).any():
            return Words(self.starts, self.ids, self.lines, self.forms)
        kept = np.flatnonzero(~nodes)
        starts = offsets_of(~nodes)[self.starts]  # type: ignore[arg-type]
        return Words(starts, self.ids[kept], self.lines[kept], self.forms.select(kept))

    @property
    def is_blind(self) -> bool:
        return len(self.blank_lines) == len(self.words.ids) and not len(self.mwes)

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
        ids = [word_id(key) for key in self.ids[mwes.tokens].tolist()]
        bounds, sentence = mwes.offsets.tolist(), mwes.sentence.tolist()
        names = [mwes.categories[at] for at in mwes.category.tolist()]
        lists: list[list[MWE]] = [[] for _ in range(len(self))]
        for at in sorted(range(len(mwes)), key=lambda at: (mwes.word_sets[at], names[at])):
            category = None if names[at] == UNLABELED else names[at]
            lists[sentence[at]].append(MWE(tuple(ids[bounds[at] : bounds[at + 1]]), category))
        return lists


@dataclass(frozen=True, eq=False)
class Words:
    """The words alone, which a prediction must share with its gold."""

    starts: Ints
    ids: Ints
    lines: Ints
    forms: Column

    @cached_property
    def normal_forms(self) -> Column:
        return self.forms.normalised()

    @cached_property
    def hash(self) -> str:
        return digest(self.starts, self.ids, self.normal_forms.data)
