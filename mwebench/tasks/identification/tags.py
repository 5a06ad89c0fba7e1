"""MWEs as one tag a word. Words are numbered from 1.

One rule reads every scheme:

- `B`, `S` and `U` open an MWE. `I`, `E` and `L` join the newest MWE of their category at any
  distance, or with no category the newest of any. With none to join, the tag is dropped.
- `b` and `i` do the same for an MWE inside another's gap. `O` and `o` are in no MWE.
- STREUSLE's `I_` joins by a strong link and `I~` by a weak one, whatever follows them.
- `;` joins the tags of a word that is in several MWEs.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from mwebench.base.arrays import Ints
from mwebench.base.faults import MAX_FAULTS, Fault, counted, quoted
from mwebench.tasks.identification.corpus import CATEGORY, MWE, WEAK, Corpus, Mwes

SCHEMES = ("full", "gappy")

_PART = re.compile(rf"([BIOESLUbio])(?:(?<=[Ii])([_~])(?=-|$))?(?:[-_]({CATEGORY}))?")
_SUPERSENSE = re.compile(r"-(?:[nvp]\.\w|`\$|\?\?).*")

Group = tuple[list[int], str | None]


class _Part(NamedTuple):
    opens: bool
    in_gap: bool
    link: str | None
    category: str | None


@lru_cache(maxsize=1 << 14)
def _parts(tag: str) -> tuple[_Part, ...] | None:
    """What a tag says, joining before opening; None if it is no tag."""
    matches = [_PART.fullmatch(_SUPERSENSE.sub("", part)) for part in tag.split(";")]
    parts = (
        _Part(letter in "BSUb", letter.islower(), link, category)
        for letter, link, category in (match.groups() for match in matches if match)
        if letter not in "Oo"
    )
    return tuple(sorted(parts, key=lambda part: part.opens)) if all(matches) else None


def is_tag(text: str) -> bool:
    return _parts(text) is not None


def decode(tags: Sequence[str]) -> tuple[list[MWE], int]:
    """One sentence's MWEs, and how many tags were dropped."""
    groups, dropped = _groups((word, tag) for word, tag in enumerate(tags, 1) if tag != "O")
    return [MWE(tuple(words), category) for words, category in groups], dropped


def with_tags(corpus: Corpus, tokens: Ints, tags: Sequence[str]) -> Corpus:
    """The corpus with the MWEs that the tags on these tokens spell."""
    rows = zip(corpus.sentence_of(tokens).tolist(), tokens.tolist(), tags, strict=True)
    found, dropped = [], 0
    for sentence, tagged in groupby(rows, key=lambda row: row[0]):
        groups, lost = _groups((token, tag) for _, token, tag in tagged)
        found += [(sentence, *group) for group in groups]
        dropped += lost
    wrong = {tag for tag in set(tags) if not is_tag(tag)}
    remedy = "Give each word a tag such as B-VID, I-VID or O."
    faults = [
        Fault(f"{quoted(tag)} is not a tag", remedy, corpus.name, int(corpus.lines[token]))
        for token, tag in (zip(tokens, tags, strict=True) if wrong else ())
        if tag in wrong
    ]
    return replace(
        corpus,
        mwes=Mwes.of(found),
        faults=(*corpus.faults, *faults[: MAX_FAULTS + 1]),
        notes=(*corpus.notes, *dropped_notes(dropped, corpus.name)),
    )


def dropped_notes(dropped: int, name: str) -> list[str]:
    note = f"Dropped {counted(dropped, 'I tag')} of {name} with no B of that category before."
    return [note] if dropped else []


def _groups(tagged: Iterable[tuple[int, str]]) -> tuple[list[Group], int]:
    # A chain is the words that links join, as runs that strong links join.
    chains: list[list[Group]] = []
    newest: dict[tuple[bool, str | None], list[Group]] = {}
    dropped = 0
    for word, tag in tagged:
        for opens, in_gap, link, category in _parts(tag) or ():
            if opens:
                chains.append([([word], category)])
                newest[in_gap, category] = newest[in_gap, None] = chains[-1]
            elif not (chain := newest.get((in_gap, None if link else category))):
                dropped += 1
            elif link == "~":
                chain.append(([word], category))
            elif chain[-1][0][-1] != word:
                chain[-1][0].append(word)
    groups: list[Group] = []
    for chain in chains:
        if len(chain) == 1:
            groups += chain
        else:
            groups += [run for run in chain if len(run[0]) > 1]
            groups.append(([word for words, _ in chain for word in words], WEAK))
    return groups, dropped


def encode_in(scheme: str, length: int, mwes: Sequence[MWE]) -> list[str]:
    """The tags of as many of the MWEs as one of the `SCHEMES` can hold."""
    if not mwes:
        return ["O"] * length
    if scheme == "gappy":
        return encode_gappy(length, nestable(mwes, min_words=1))
    return encode(length, mwes)


def encode(length: int, mwes: Iterable[MWE]) -> list[str]:
    """MTLB-STRUCT's scheme: `B-CAT`, `I-CAT`, and `o-CAT` in a gap, joined by `;`.

    It cannot express two MWEs of one category that share or interleave words.
    """
    parts: dict[int, set[str]] = {}
    for mwe in mwes:
        words = {int(word) for word in mwe.words}
        first, suffix = min(words), f"-{mwe.category}" if mwe.category else ""
        for word in range(first, max(words) + 1):
            letter = "B" if word == first else "I" if word in words else "o"
            parts.setdefault(word, set()).add(letter + suffix)
    return [";".join(sorted(parts[at])) if at in parts else "O" for at in range(1, length + 1)]


def nestable(mwes: Iterable[MWE], min_words: int = 2) -> list[MWE]:
    """Those MWEs that the gappy scheme can hold together. Of two that clash, the first stays.

    Each has `min_words` or more. Two share no word, and one inside another's gap has no gap.
    """
    kept: list[MWE] = []
    for mwe in mwes:
        words = _numbers(mwe)
        if len(words) >= min_words and all(_can_coexist(words, _numbers(other)) for other in kept):
            kept.append(mwe)
    return kept


def encode_gappy(length: int, mwes: Iterable[MWE]) -> list[str]:
    """DiMSUM's scheme, `B I O` and `b i o` inside a gap, for MWEs that are `nestable`."""
    tags = ["O"] * length
    for words in sorted(map(_numbers, mwes)):
        in_gap = tags[words[0] - 1] == "o"
        tags[words[0] - 1 : words[-1]] = ["o"] * (words[-1] - words[0] + 1)
        for word in words:
            tag = "B" if word == words[0] else "I"
            tags[word - 1] = tag.lower() if in_gap else tag
    return tags


def _numbers(mwe: MWE) -> list[int]:
    return sorted(map(int, mwe.words))


def _can_coexist(one: list[int], other: list[int]) -> bool:
    outer, inner = sorted((one, other))
    if outer[-1] < inner[0]:
        return True
    has_no_gap = inner[-1] - inner[0] + 1 == len(inner)
    return has_no_gap and any(a < inner[0] and inner[-1] < b for a, b in pairwise(outer))
