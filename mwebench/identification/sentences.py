"""Sentences as systems see them: words only, numbered from 1, with what the file says of them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mwebench.faults import refuse_any
from mwebench.identification.corpus import MWE, NODE, Corpus, WordId
from mwebench.identification.scan import read_cupt
from mwebench.metrics import UNKNOWN_LANGUAGE
from mwebench.sources import Readable

_COLUMNS = ("LEMMA", "UPOS", "HEAD", "DEPREL")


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


def read_for_systems(given: Readable) -> Corpus:
    """A .cupt or plain CoNLL-U file, with the columns that `sentences_of` needs."""
    corpus = read_cupt(given, _COLUMNS, plain=True)
    refuse_any(corpus.faults)
    return corpus


def sentences_of(corpus: Corpus, language: str = UNKNOWN_LANGUAGE) -> list[Sentence]:
    words = np.flatnonzero(corpus.ids % NODE == 0)
    forms, lemmas, tags, heads, relations = (
        corpus.columns[name].select(words).data.decode().split("\t")
        if name in corpus.columns
        else ["_"] * len(words)
        for name in ("FORM", *_COLUMNS)
    )
    bounds = corpus.words.starts.tolist()
    sentences = []
    annotated = zip(word_ids(corpus), corpus.as_lists(corpus.mwes), strict=True)
    for at, (ids, mwes) in enumerate(annotated):
        span = slice(bounds[at], bounds[at + 1])
        places = {"0": 0} | {str(word): place for place, word in enumerate(ids, 1)}
        kept = (
            replace(mwe, words=tuple(places[str(w)] for w in mwe.words if str(w) in places))
            for mwe in mwes
        )
        pairs = zip(forms[span], lemmas[span], strict=True)
        sentences.append(
            Sentence(
                language,
                tuple(forms[span]),
                tuple(form if lemma in {"_", ""} else lemma for form, lemma in pairs),
                tuple(tags[span]),
                tuple(places.get(head, -1) for head in heads[span]),
                tuple(relations[span]),
                tuple(mwe for mwe in kept if mwe.words),
            )
        )
    return sentences


def word_ids(corpus: Corpus) -> list[list[WordId]]:
    ids, bounds = (corpus.words.ids // NODE).tolist(), corpus.words.starts.tolist()
    return [ids[start:end] for start, end in itertools.pairwise(bounds)]


def with_file_ids(corpus: Corpus, sentences: Sequence[Iterable[MWE]]) -> list[list[MWE]]:
    """MWEs whose words are numbered from 1, with the IDs that the file gives those words."""
    return [
        [replace(mwe, words=tuple(ids[int(word) - 1] for word in mwe.words)) for mwe in mwes]
        for ids, mwes in zip(word_ids(corpus), sentences, strict=True)
    ]
