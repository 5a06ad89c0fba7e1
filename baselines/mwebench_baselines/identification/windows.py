"""Sentences as encoder inputs. One that is too long becomes overlapping windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Ints
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.neural.network import Encoder

_PIECES_A_WORD = 12
_FORMS_AT_ONCE = 256


@dataclass(frozen=True)
class Window:
    """Words from `start` of sentence number `index`. It answers for those in `core`."""

    index: int
    start: int
    core: range
    sentence: Sentence
    item: dict[str, NDArray[Any]]


def windows(sentences: Sequence[Sentence], encoder: Encoder, max_pieces: int) -> list[Window]:
    """Each item has `pieces`, and `first`, the place of each word's first piece (0 in padding)."""
    tokenizer = encoder.tokenizer
    all_forms = list(chain.from_iterable(sentence.forms for sentence in sentences))
    forms = list(dict.fromkeys(all_forms))
    numbers = {form: at for at, form in enumerate(forms)}
    words = np.fromiter(map(numbers.get, all_forms), int)
    # The pieces of all the words, end to end. Word number n starts at piece offsets[n].
    form_pieces, form_sizes = _pieces(forms, tokenizer)
    sizes = form_sizes[words]
    offsets = np.concatenate([[0], sizes.cumsum()])
    pieces = form_pieces[words.repeat(sizes), np.arange(offsets[-1]) - offsets[:-1].repeat(sizes)]
    opening, closing = np.array([[tokenizer.cls_token_id], [tokenizer.sep_token_id]])
    room = encoder.limit(max_pieces) - 2
    found, done = [], 0
    for index, sentence in enumerate(sentences):
        own = offsets[done : done + len(sentence) + 1]
        bounds = own.tolist()
        for start, end, core in _spans(bounds, room):
            item = {
                "pieces": np.concatenate([opening, pieces[bounds[start] : bounds[end]], closing]),
                "first": own[start:end] - (bounds[start] - 1),
            }
            found.append(Window(index, start, core, _part(sentence, start, end), item))
        done += len(sentence)
    return found


def _pieces(forms: Sequence[str], tokenizer: Any) -> tuple[Ints, Ints]:
    """A row of pieces for each form, and how many it has. One with none gets the unknown piece.

    A word's pieces do not depend on its neighbours, so each form is split only once.
    """
    table = np.full((len(forms), _PIECES_A_WORD), tokenizer.unk_token_id or 0)
    sizes = np.ones(len(forms), int)
    starts = range(0, len(forms), _FORMS_AT_ONCE)
    groups = [forms[start : start + _FORMS_AT_ONCE] for start in starts]
    split = tokenizer(groups or [[]], is_split_into_words=True, add_special_tokens=False)
    for group, start in enumerate(starts):
        form = start + np.array(split.word_ids(group), int)
        place = np.arange(len(form)) - np.searchsorted(form, form)
        kept = place < _PIECES_A_WORD
        table[form[kept], place[kept]] = np.array(split["input_ids"][group])[kept]
        np.maximum.at(sizes, form[kept], place[kept] + 1)
    return table, sizes


def _spans(offsets: Sequence[int], room: int) -> Iterator[tuple[int, int, range]]:
    """Windows that overlap by half, and the words that are most central in each."""
    words, start, done = len(offsets) - 1, 0, 0
    while done < words:
        end = bisect_right(offsets, offsets[start] + room) - 1
        following = max(start + 1, min(bisect_left(offsets, offsets[start] + room // 2), end))
        core_end = words if end == words else max((following + end) // 2, done)
        yield start, end, range(done, core_end)
        start, done = following, core_end


def _part(sentence: Sentence, start: int, end: int) -> Sentence:
    """Those words as a sentence of their own, with the heads and MWEs that lie within them."""
    if end - start == len(sentence):
        return sentence
    span = slice(start, end)
    return Sentence(
        sentence.language,
        sentence.forms[span],
        sentence.lemmas[span],
        sentence.tags[span],
        tuple(head - start if start < head <= end else -1 for head in sentence.heads[span]),
        sentence.relations[span],
        tuple(
            replace(mwe, words=tuple(int(word) - start for word in mwe.words))
            for mwe in sentence.mwes
            if all(start < int(word) <= end for word in mwe.words)
        ),
    )
