"""Check that a prediction has the gold's words, and move its MWEs onto the gold's tokens.

Systems write back lower-cased words, and placeholders for numerals and rare words. Those are
accepted where the words are plainly the same ones in the same places.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mwebench.base.arrays import Ints
from mwebench.base.faults import MAX_FAULTS, Fault, counted, quoted, refuse_any
from mwebench.tasks.identification.corpus import NODE, Corpus, Mwes, Words, word_id

_KEEP_WORDS = "Keep the test file's sentences and words, in order, and change only the MWEs."
_PLACEHOLDER = re.compile(r"<.*>|\[.+\]|__.+__|unk(nown)?|num(ber)?|oov")
_LEAST_SHARE_KEPT = 0.5
_WORDS_OF_A_PLACEHOLDER = 5


class Difference(NamedTuple):
    """`fault` names the first word that cannot be accepted; `respelt` counts those that can."""

    fault: Fault | None = None
    respelt: int = 0


@lru_cache(maxsize=1 << 16)
def folded(form: str) -> str:
    """A word without its case, accents and spaces."""
    letters = unicodedata.normalize("NFKD", form.casefold().replace("ı", "i"))
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace()))


def compare_words(gold: Corpus, prediction: Corpus) -> Difference:
    ours, theirs = gold.words, prediction.words
    if "ID" not in prediction.header and len(ours.ids) == len(theirs.ids):
        theirs = replace(theirs, ids=ours.ids)
    same_places = np.array_equal(ours.starts, theirs.starts) and np.array_equal(
        ours.ids, theirs.ids
    )
    if same_places and (
        ours.forms.data == theirs.forms.data or ours.normal_forms.data == theirs.normal_forms.data
    ):
        return Difference()
    misplaced = _first_misplaced(ours, theirs)
    expected, given = ours.normal_forms.strings(), theirs.normal_forms.strings()
    differing = [at for at, (a, b) in enumerate(zip(expected, given, strict=False)) if a != b]
    # Only sentences that end before the first misplaced word can be judged word by word.
    judged = int(ours.starts[np.searchsorted(ours.starts, misplaced, "right") - 1])
    changed = [at for at in differing if folded(expected[at]) != folded(given[at])]
    at = _first_foreign(ours, expected, given, [at for at in changed if at < judged])
    if at is None and same_places:
        return Difference(respelt=len(differing))
    if at is None:
        at = min([misplaced, *(at for at in changed if at >= judged)])
    if at >= len(given):
        cause = f"the file ends where the gold goes on with {quoted(expected[at])}"
        return Difference(Fault(cause, _KEEP_WORDS, prediction.name, int(theirs.lines[-1])))
    form = quoted(given[at])
    if at >= len(expected):
        cause = f"{form} where the gold has ended"
    elif folded(given[at]) != folded(expected[at]):
        cause = f"{form} where the gold has {quoted(expected[at])}"
    elif theirs.ids[at] != ours.ids[at] and at not in theirs.starts and at not in ours.starts:
        cause = f"{form} has the ID {word_id(int(theirs.ids[at]))} where the gold has {word_id(int(ours.ids[at]))}"
    else:
        cause = f"the sentence break before {form} is not as in the gold"
    cause += f" (sentence {np.searchsorted(theirs.starts, at, 'right'):,})"
    return Difference(Fault(cause, _KEEP_WORDS, prediction.name, int(theirs.lines[at])))


def _first_misplaced(ours: Words, theirs: Words) -> int:
    """The first word with another ID or sentence than in the gold, or the number of words."""
    at, split = _first_unequal(ours.ids, theirs.ids), _first_unequal(ours.starts, theirs.starts)
    if split < min(len(ours.starts), len(theirs.starts)):
        return min(at, int(ours.starts[split]), int(theirs.starts[split]))
    return at


def _first_unequal(a: Ints, b: Ints) -> int:
    shared = min(len(a), len(b))
    unequal = a[:shared] != b[:shared]
    return int(unequal.argmax()) if unequal.any() else shared


def _first_foreign(
    gold: Words, expected: list[str], given: list[str], changed: list[int]
) -> int | None:
    """Of the changed words, the first in a sentence whose words have moved or are other words."""
    if len(changed) > (1 - _LEAST_SHARE_KEPT) * len(expected):
        return changed[0]
    stands_for: dict[str, set[str]] = defaultdict(set)
    for at in changed:
        stands_for[given[at]].add(expected[at])
    common = {folded(form) for form in set(expected)} if changed else set()

    def is_placeholder(at: int) -> bool:
        form = folded(given[at])
        if len(stands_for[given[at]]) >= _WORDS_OF_A_PLACEHOLDER and form not in common:
            return True
        return bool(_PLACEHOLDER.fullmatch(form))

    sentences = (np.searchsorted(gold.starts, changed, "right") - 1).tolist()
    for sentence, group in groupby(zip(sentences, changed, strict=True), key=lambda row: row[0]):
        places = [at for _, at in group]
        foreign = [at for at in places if not is_placeholder(at)]
        replaced = {folded(expected[at]) for at in places}
        has_moved = any(folded(given[at]) in replaced for at in foreign)
        length = int(gold.starts[sentence + 1] - gold.starts[sentence])
        if has_moved or len(foreign) > max(1, length // 2):
            return foreign[0]
    return None


def on_gold_tokens(gold: Corpus, prediction: Corpus) -> tuple[Mwes, list[str]]:
    """A prediction file's MWEs on the gold's tokens, and what its reader should be told."""
    faults, name = list(prediction.faults), prediction.name
    if prediction.is_blind:
        cause = 'there are no predictions: this is the blind file, with "_" in every MWE cell'
        remedy = 'Give your system\'s output, which has "*" on words that are in no MWE.'
        faults.append(Fault(cause, remedy, name))
    if len(prediction) != len(gold):
        cause = f"{counted(len(prediction), 'sentence')} where the gold has {len(gold):,}"
        faults.append(Fault(cause, "Predict every sentence once.", name))
    fault, respelt = compare_words(gold, prediction)
    refuse_any([*faults, fault] if fault else faults)
    mwes = prediction.mwes
    ids = prediction.ids[mwes.tokens]
    is_node = ids % NODE > 0
    tokens = np.empty_like(mwes.tokens)
    tokens[~is_node] = gold.words.to_tokens(prediction.words.from_tokens(mwes.tokens[~is_node]))
    if is_node.any():
        tokens[is_node] = gold.locate(np.repeat(mwes.sentence, mwes.sizes)[is_node], ids[is_node])
    refuse_any(
        [
            Fault(
                f"the gold has no empty node {word_id(int(prediction.ids[token]))}",
                "Take it out of the MWE.",
                name,
                int(prediction.lines[token]),
            )
            for token in mwes.tokens[tokens < 0][: MAX_FAULTS + 1]
        ]
    )
    notes = list(prediction.notes) if prediction.shifts is None else []
    if respelt:
        notes.append(
            f"In {name}, {counted(respelt, 'form')} differ{'s' if respelt == 1 else ''} from the "
            "gold's. The words are in the same places, so the gold's forms are used."
        )
    if blanks := len(prediction.unannotated):
        notes.append(f'"_" on {counted(blanks, "word")} of {name} is read as no MWE.')
    return replace(mwes, tokens=tokens), notes


def differing_lemmas(gold: Corpus, prediction: Corpus) -> int:
    """How many words in predicted MWEs have another lemma than in the gold."""
    if not prediction.marked_lemmas:
        return 0
    tokens, lemmas = prediction.marked_lemmas
    words = np.flatnonzero(prediction.ids[tokens] % NODE == 0)
    ours = gold.words.to_tokens(prediction.words.from_tokens(tokens[words]))
    expected, given = gold.columns.get("LEMMA", gold.forms).select(ours), lemmas.select(words)
    if expected.data == given.data:
        return 0
    return sum(a != b for a, b in zip(expected.cells(), given.cells(), strict=True))
