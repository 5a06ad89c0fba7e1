"""Put MWEs that name their words by ID on a corpus's tokens, and write them stand-off.

A stand-off row has a sentence's number, word IDs with commas, and a category.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace

import numpy as np

from mwebench.base import limits
from mwebench.base.arrays import numbered
from mwebench.base.faults import MAX_FAULTS, Fault, counted, quoted, refusal, refuse_any
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.identification.corpus import CATEGORY, MWE, NODE, NOWHERE, Corpus, Mwes, id_key
from mwebench.tasks.interface import IN_MEMORY


def check_length(corpus: Corpus, sentences: Sized, name: str) -> None:
    if len(sentences) != len(corpus):
        cause = f"{counted(len(sentences), 'sentence')} where the gold has {len(corpus):,}"
        raise refusal(cause, "Give every sentence once, also those with no MWE.", name)


def from_lists(corpus: Corpus, sentences: Sequence[Iterable[MWE]], name: str = IN_MEMORY) -> Mwes:
    """One list of MWEs a sentence, on the corpus's tokens."""
    check_length(corpus, sentences, name)
    flat = [(at, mwe) for at, mwes in enumerate(sentences) for mwe in mwes]
    sizes = np.array([len(mwe.words) for _, mwe in flat], np.int64)
    number = np.arange(len(flat)).repeat(sizes)
    sentence = np.array([at for at, _ in flat], np.int64)[number]
    spellings, spelling = numbered([str(word) for _, mwe in flat for word in mwe.words])
    keys = np.array([id_key(word) or 0 for word in spellings], np.int64)
    tokens = corpus.locate(sentence, keys[spelling])
    if NOWHERE in spellings:
        nowhere = np.flatnonzero(spelling == spellings.index(NOWHERE))
        tokens[nowhere] = len(corpus.ids) + np.arange(len(nowhere))
    faults = [
        Fault(
            f"sentence {sentence[at] + 1:,} has no word with the ID {spellings[spelling[at]][:20]}",
            "Use the IDs of the file's first column, which start at 1.",
            name,
        )
        for at in np.flatnonzero(tokens < 0)[: MAX_FAULTS + 1]
    ]
    given = [unicodedata.normalize("NFC", mwe.category or "") for _, mwe in flat]
    categories, category = numbered(["", *given])
    faults += [
        Fault(f"{quoted(text)} is not a category", 'Leave out spaces and ":;,".', name)
        for text in categories[1:]
        if not re.fullmatch(CATEGORY, text)
    ]
    names = (UNLABELED, *categories[1:])
    mwes = Mwes.grouped(sentence, number, tokens, category[1:][number], names)
    refuse_any(faults + over_limits(replace(corpus, name=name, mwes=mwes), with_lines=False))
    return mwes


def with_file_ids(corpus: Corpus, sentences: Sequence[Iterable[MWE]]) -> list[list[MWE]]:
    """MWEs whose words are numbered from 1, with the IDs that the file gives those words."""
    words = corpus.words
    ids, bounds = (words.ids // NODE).tolist(), words.starts.tolist()

    def renumbered(mwe: MWE, start: int, end: int) -> MWE:
        # A word past the end gets an ID that `from_lists` refuses.
        found = (ids[start + int(at) - 1] if 0 < int(at) <= end - start else 0 for at in mwe.words)
        return MWE(tuple(found), mwe.category, mwe.confidence)

    return [
        [renumbered(mwe, start, end) for mwe in mwes]
        for start, end, mwes in zip(bounds, bounds[1:], sentences, strict=False)
    ]


def over_limits(corpus: Corpus, with_lines: bool = True) -> list[Fault]:
    """The limits that a corpus's MWEs exceed."""
    faults, mwes = [], corpus.mwes
    if len(mwes.categories) > limits.CATEGORIES + 1:
        cause = f"there are more categories than the limit of {limits.CATEGORIES:,}"
        faults.append(Fault(cause, "Check what is given as the category.", corpus.name))
    for sentence in np.flatnonzero(np.bincount(mwes.sentence) > limits.MWES_PER_SENTENCE)[:1]:
        cause = f"sentence {sentence + 1:,} has more MWEs than the limit of {limits.MWES_PER_SENTENCE:,}"
        line = int(corpus.lines[corpus.starts[sentence]]) if with_lines else None
        faults.append(Fault(cause, "Keep the likeliest ones.", corpus.name, line))
    return faults


def unmatched_notes(corpus: Corpus, mwes: Mwes) -> list[str]:
    """A string that matches no words is a wrong prediction, which no file of words can hold."""
    if not (unmatched := int((mwes.last >= len(corpus.ids)).sum())):
        return []
    return [
        f"The new file lacks {counted(unmatched, 'unmatched string')}, so it scores higher than "
        "the system does. Report the score of the strings themselves."
    ]


def to_standoff(corpus: Corpus, mwes: Mwes) -> str:
    return "".join(
        f"{number}\t{','.join(map(str, mwe.words))}\t{mwe.category or ''}\n"
        for number, own in enumerate(corpus.as_lists(mwes), 1)
        for mwe in own
    )


def from_standoff(corpus: Corpus, rows: str) -> Mwes:
    lists: list[list[MWE]] = [[] for _ in range(len(corpus))]
    for line in rows.split("\n")[:-1]:
        number, words, category = [*line.split("\t"), "", ""][:3]
        if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(corpus)):
            raise refusal(f"a prediction is for sentence {number[:20]} of {len(corpus):,}")
        lists[int(number) - 1].append(MWE(tuple(words.split(",")), category or None))
    return from_lists(corpus, lists)
