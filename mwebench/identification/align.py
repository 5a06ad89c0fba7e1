"""Put predicted MWEs on the gold's tokens, refusing predictions for other words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mwebench.arrays import Ints
from mwebench.faults import MAX_FAULTS, Fault, counted, quoted, refusal, refuse_any
from mwebench.identification.codes import over_limits
from mwebench.identification.corpus import CATEGORY, MWE, Corpus, Mwes, id_key, word_id
from mwebench.metrics import UNLABELED

_IN_MEMORY = "the predictions"
_KEEP_WORDS = "Keep the test file's sentences and words, in order, and change only the MWE column."


def same_words(gold: Corpus, other: Corpus) -> bool:
    a, b = gold.words, other.words
    return (
        np.array_equal(a.starts, b.starts)
        and np.array_equal(a.ids, b.ids)
        and (a.forms.data == b.forms.data or a.normal_forms.data == b.normal_forms.data)
    )


def align_file(gold: Corpus, prediction: Corpus) -> Mwes:
    """The MWEs of a prediction file, on the gold's tokens and in the gold's categories."""
    faults = list(prediction.faults)
    if prediction.is_blind:
        cause = 'there are no predictions: this is the blind file, with "_" in every MWE cell'
        remedy = 'Give your system\'s output, which has "*" on words that are in no MWE.'
        faults.append(Fault(cause, remedy, prediction.name))
    if len(prediction) != len(gold):
        cause = f"{counted(len(prediction), 'sentence')} where the gold has {len(gold):,}"
        faults.append(Fault(cause, "Predict every sentence once.", prediction.name))
    if not same_words(gold, prediction):
        faults += _first_difference(gold, prediction)
    refuse_any(faults)
    mwes = prediction.mwes
    if not np.array_equal(gold.ids, prediction.ids):
        tokens = gold.locate(np.repeat(mwes.sentence, mwes.sizes), prediction.ids[mwes.tokens])
        refuse_any(
            [
                Fault(
                    f"the gold has no empty node {word_id(int(prediction.ids[token]))}",
                    "Take it out of the MWE.",
                    prediction.name,
                    int(prediction.lines[token]),
                )
                for token in mwes.tokens[tokens < 0][: MAX_FAULTS + 1]
            ]
        )
        mwes = replace(mwes, tokens=tokens)
    return _in_gold_categories(gold, mwes)


def _first_difference(gold: Corpus, prediction: Corpus) -> list[Fault]:
    """Only the first is named, since later ones follow from it."""
    ours, theirs = gold.words, prediction.words
    shared = min(len(ours.ids), len(theirs.ids))
    a, b = (np.frombuffer(words.normal_forms.data, np.uint8) for words in (ours, theirs))
    byte = _first_unequal(a, b)
    at = min(_first_unequal(ours.ids, theirs.ids), ours.normal_forms.data.count(b"\t", 0, byte))
    split = _first_unequal(ours.starts, theirs.starts)
    if split < min(len(ours.starts), len(theirs.starts)):
        at = min(at, int(ours.starts[split]), int(theirs.starts[split]))
    elif at >= shared:
        return []
    if at >= len(theirs.ids):
        cause = (
            f"the file ends where the gold goes on with {quoted(ours.forms.text(at, at + 1)[0])}"
        )
        return [Fault(cause, _KEEP_WORDS, prediction.name, int(theirs.lines[-1]))]
    (form,) = theirs.normal_forms.text(at, at + 1)
    if at >= len(ours.ids):
        cause = f"{quoted(form)} where the gold has ended"
    elif form != (expected := ours.normal_forms.text(at, at + 1)[0]):
        cause = f"{quoted(form)} where the gold has {quoted(expected)}"
    elif theirs.ids[at] != ours.ids[at]:
        given, wanted = word_id(int(theirs.ids[at])), word_id(int(ours.ids[at]))
        cause = f"{quoted(form)} has the ID {given} where the gold has {wanted}"
    else:
        cause = f"the sentence break before {quoted(form)} is not as in the gold"
    sentence = np.searchsorted(theirs.starts, at, "right")
    cause += f" (sentence {sentence:,})"
    return [Fault(cause, _KEEP_WORDS, prediction.name, int(theirs.lines[at]))]


def _first_unequal(a: Ints, b: Ints) -> int:
    shared = min(len(a), len(b))
    unequal = a[:shared] != b[:shared]
    return int(unequal.argmax()) if unequal.any() else shared


def align_lists(gold: Corpus, sentences: Sequence[Iterable[MWE]]) -> Mwes:
    """Predictions in memory, one list of MWEs a sentence, on the gold's tokens."""
    if len(sentences) != len(gold):
        raise refusal(
            f"{counted(len(sentences), 'sentence')} where the gold has {len(gold):,}",
            "Give one list of MWEs for each sentence, empty if it has none.",
            _IN_MEMORY,
        )
    categories: dict[str | None, int] = {None: 0}
    keys: dict[object, int] = {}
    rows: list[tuple[int, int, int, int]] = []
    faults = []
    for sentence, predicted in enumerate(sentences):
        for number, mwe in enumerate(predicted if isinstance(predicted, Iterable) else [predicted]):
            if predicted is mwe or not isinstance(mwe, MWE) or not _are_ids(mwe.words):  # type: ignore[comparison-overlap]
                cause = f"sentence {sentence + 1:,} has {quoted(repr(mwe), 70)}"
                remedy = 'Give each sentence a list like [MWE(words=(2, 4), category="VID")].'
                faults.append(Fault(cause, remedy, _IN_MEMORY))
                continue
            category = categories.setdefault(mwe.category or None, len(categories))
            for word in mwe.words:
                if word not in keys:
                    keys[word] = id_key(word) or 0
                rows.append((sentence, number, keys[word], category))
    names = (UNLABELED, *(unicodedata.normalize("NFC", str(name)) for name in list(categories)[1:]))
    faults += [
        Fault(f"{quoted(name)} is not a category", 'Leave out spaces and ":;,".', _IN_MEMORY)
        for name in names
        if not re.fullmatch(CATEGORY, name)
    ]
    sentence_of, number_of, ids, category_of = np.array(rows, np.int64).reshape(-1, 4).T
    tokens = gold.locate(sentence_of, ids)
    spelling = {key: word for word, key in keys.items()}
    faults += [
        Fault(
            f"sentence {sentence_of[at] + 1:,} has no word with the ID {spelling[ids[at]]}",
            "Use the IDs of the file's first column, which start at 1.",
            _IN_MEMORY,
        )
        for at in np.flatnonzero(tokens < 0)[: MAX_FAULTS + 1]
    ]
    mwes = Mwes.grouped(sentence_of, number_of, tokens, category_of, names)
    refuse_any(faults + over_limits(mwes, _IN_MEMORY, None))
    return _in_gold_categories(gold, mwes)


def _are_ids(words: object) -> bool:
    return hasattr(words, "__len__") and not isinstance(words, str) and len(words) > 0


def _in_gold_categories(gold: Corpus, mwes: Mwes) -> Mwes:
    """Number the categories as the gold does; one that differs only in case is the gold's."""
    places = {name: place for place, name in enumerate(gold.mwes.categories)}
    folded = {name.casefold(): places[name] for name in sorted(gold.mwes.used_categories())}
    used = set(folded.values())
    renumbered = [
        places[name]
        if places.get(name) in used
        else folded.get(name.casefold()) or places.setdefault(name, len(places))
        for name in mwes.categories
    ]
    return replace(mwes, category=np.array(renumbered)[mwes.category], categories=tuple(places))
