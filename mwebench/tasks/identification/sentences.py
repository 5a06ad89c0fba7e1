"""Sentences as systems see them: words only, numbered from 1, with what the file says of them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mwebench.base.arrays import Ints, ranges
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.identification.corpus import MWE, NODE, Column, Corpus, Mwes

COLUMNS = ("LEMMA", "UPOS", "HEAD", "DEPREL")
"""What `sentences_of` reads besides the forms."""


@dataclass(frozen=True)
class Sentence:
    """What a file lacks is `_`, or a head of -1; a missing lemma is the form. The root is 0."""

    language: str
    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]
    mwes: tuple[MWE, ...] = ()

    def __len__(self) -> int:
        return len(self.forms)


def sentences_of(
    corpus: Corpus, language: str = UNKNOWN_LANGUAGE, mwes: Mwes | None = None
) -> list[Sentence]:
    """The corpus's sentences, with these MWEs on its tokens or with none."""
    forms, lemmas, tags, relations = (
        tuple(_column(corpus, name).strings()) for name in ("FORM", "LEMMA", "UPOS", "DEPREL")
    )
    if "_" in lemmas or "" in lemmas:
        pairs = zip(forms, lemmas, strict=True)
        lemmas = tuple([form if lemma in {"_", ""} else lemma for form, lemma in pairs])
    heads = _heads(corpus)
    found = [[]] * len(corpus) if mwes is None else by_position(corpus, mwes)
    return [
        Sentence(language, forms[a:b], lemmas[a:b], tags[a:b], heads[a:b], relations[a:b], (*own,))
        for (a, b), own in zip(pairwise(corpus.words.starts.tolist()), found, strict=True)
    ]


def by_position(corpus: Corpus, mwes: Mwes) -> list[list[MWE]]:
    """Each sentence's MWEs, sorted, with their words numbered from 1 and no empty nodes."""
    words, sentence = corpus.words, mwes.sentence.tolist()
    places = words.from_tokens(mwes.tokens) - words.starts[mwes.sentence].repeat(mwes.sizes) + 1
    is_word = (corpus.ids.take(mwes.tokens, mode="clip") % NODE == 0) & (
        mwes.tokens < len(corpus.ids)
    )
    numbers, bounds = (places * is_word).tolist(), mwes.offsets.tolist()
    names = [mwes.categories[at] for at in mwes.category.tolist()]
    lists: list[list[MWE]] = [[] for _ in range(len(corpus))]
    for at in sorted(range(len(mwes)), key=lambda at: (mwes.word_sets[at], names[at])):
        if own := tuple(filter(None, numbers[bounds[at] : bounds[at + 1]])):
            lists[sentence[at]].append(MWE(own, None if names[at] == UNLABELED else names[at]))
    return lists


def _column(corpus: Corpus, name: str) -> Column:
    """One column's cell for each word."""
    if name not in corpus.columns:
        return Column(b"_\t" * len(corpus.words.ids))
    column = corpus.columns[name]
    if corpus.words.tokens is None:
        return column
    return column.without(np.flatnonzero(corpus.ids % NODE))


def _numbers(column: Column) -> Ints:
    """Each cell as a number, or -1 unless it is one to six digits."""
    digits = np.frombuffer(column.data, np.uint8) - np.uint8(ord("0"))
    starts, sizes = column.offsets[:-1], np.diff(column.offsets) - 1
    numbers, is_number = np.zeros_like(sizes), (sizes > 0) & (sizes < 7)
    for place in range(min(sizes.max(initial=0), 6)):
        longer = np.flatnonzero(sizes > place)
        digit = digits[starts[longer] + place]
        is_number[longer] &= digit <= 9
        numbers[longer] = numbers[longer] * 10 + digit
    return np.where(is_number, numbers, -1)


def _heads(corpus: Corpus) -> tuple[int, ...]:
    """The place in its sentence of each word's head."""
    words, ids = corpus.words, _numbers(_column(corpus, "HEAD"))
    sizes = np.diff(words.starts)
    if corpus.shifts is None and np.array_equal(
        words.ids, ranges(np.ones_like(sizes), sizes) * NODE
    ):
        return tuple(np.where(ids <= sizes.repeat(sizes), ids, -1).tolist())  # IDs are places.
    sentence = np.arange(len(corpus)).repeat(sizes)
    keys = ids * NODE
    if corpus.shifts is not None:
        keys += corpus.shifts[words.to_tokens(np.arange(len(ids)))]
    tokens = corpus.locate(sentence, keys)
    places = np.where(tokens < 0, -1, words.from_tokens(tokens) - words.starts[sentence] + 1)
    return tuple(np.where(ids > 0, places, ids).tolist())
