"""Sentences as encoder inputs. One that is too long becomes overlapping windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    forms = list(dict.fromkeys(chain.from_iterable(sentence.forms for sentence in sentences)))
    pieces = _pieces(forms, tokenizer)
    opening, closing = tokenizer.cls_token_id, tokenizer.sep_token_id
    room = encoder.limit(max_pieces) - 2
    found = []
    for index, sentence in enumerate(sentences):
        words = [pieces[form] for form in sentence.forms]
        offsets = [0, *accumulate(map(len, words))]
        for start, end, core in _spans(offsets, room):
            item = {
                "pieces": np.array([opening, *chain.from_iterable(words[start:end]), closing]),
                "first": np.array(offsets[start:end]) - offsets[start] + 1,
            }
            found.append(Window(index, start, core, _part(sentence, start, end), item))
    return found


def _pieces(forms: Sequence[str], tokenizer: Any) -> dict[str, list[int]]:
    """A word's pieces do not depend on its neighbours, so each form is split only once."""
    found: list[list[int]] = [[] for _ in forms]
    starts = range(0, len(forms), _FORMS_AT_ONCE)
    groups = [forms[start : start + _FORMS_AT_ONCE] for start in starts]
    split = tokenizer(groups or [[]], is_split_into_words=True, add_special_tokens=False)
    for group, start in enumerate(starts):
        for word, piece in zip(split.word_ids(group), split["input_ids"][group], strict=True):
            found[start + word].append(piece)
    unknown = [tokenizer.unk_token_id]
    return {form: ids[:_PIECES_A_WORD] or unknown for form, ids in zip(forms, found, strict=True)}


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
