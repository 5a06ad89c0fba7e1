"""Choose the training examples to show with each request, by TF-IDF."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

_WORD = r"""[^\s.,;:!?"“”()]+"""
_QUERIES_AT_ONCE = 128


class Clues(NamedTuple):
    """What an example is found by: its sentence, and the words of its expressions."""

    language: str
    sentence: str
    expressions: str


def nearest(pool: Sequence[Clues], queries: Sequence[Clues], count: int) -> list[list[int]]:
    """For each query, the places of `count` examples in the pool, the most alike last.

    They are in its language, if the pool has it. They are taken by expression and by sentence
    in turn, since expressions alone would never show a sentence that has none.
    """
    found: list[list[int]] = [[] for _ in queries]
    for language in {query.language for query in queries} if count and pool else ():
        asked = [at for at, query in enumerate(queries) if query.language == language]
        places = [at for at, one in enumerate(pool) if one.language == language] or range(len(pool))
        known, wanted = [pool[at] for at in places], [queries[at] for at in asked]
        by_expression = _ranked(
            [k.expressions for k in known], [w.expressions for w in wanted], count
        )
        by_sentence = _ranked([k.sentence for k in known], [w.sentence for w in wanted], count)
        for at, first, second in zip(asked, by_expression, by_sentence, strict=True):
            in_turn = dict.fromkeys(chain.from_iterable(zip(first, second, strict=True)))
            found[at] = [places[place] for place in in_turn][:count][::-1]
    return found


def _ranked(texts: Sequence[str], queries: Sequence[str], count: int) -> Iterator[list[int]]:
    """The `count` texts most like each query. Ties go to the earlier, so that requests repeat."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectoriser = TfidfVectorizer(token_pattern=_WORD, sublinear_tf=True)
    # One more text keeps the vocabulary from being empty.
    by_word = vectoriser.fit_transform([*texts, "_"])[:-1].T.tocsr()
    count = min(count, len(texts))
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        block = vectoriser.transform(queries[start : start + _QUERIES_AT_ONCE]) @ by_word
        for likeness in block.toarray().round(9):
            best = np.flatnonzero(likeness >= np.partition(likeness, -count)[-count])
            yield best[np.argsort(-likeness[best], kind="stable")[:count]].tolist()
