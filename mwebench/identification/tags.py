"""MWEs as one tag a word, in MTLB-STRUCT's scheme. Words are numbered from 1.

`B-CAT` is on an MWE's first word, `I-CAT` on its others, `o-CAT` in its gaps and `O` elsewhere.
A word in several MWEs has their parts joined by `;`. Two MWEs of one category that share or
interleave words cannot be expressed.
"""

import re
from collections.abc import Iterable, Sequence

from mwebench.identification.corpus import CATEGORY, MWE

_PART = re.compile(rf"([BIOESbio])(?:[-_]({CATEGORY}))?")


def encode(length: int, mwes: Iterable[MWE]) -> list[str]:
    parts: list[set[str]] = [set() for _ in range(length)]
    for mwe in mwes:
        words = {int(word) for word in mwe.words}
        first, suffix = min(words), f"-{mwe.category}" if mwe.category else ""
        for word in range(first, max(words) + 1):
            letter = "B" if word == first else "I" if word in words else "o"
            parts[word - 1].add(letter + suffix)
    return [";".join(sorted(found)) or "O" for found in parts]


def is_tag(text: str) -> bool:
    return all(map(_PART.fullmatch, text.split(";")))


def decode(tags: Sequence[str]) -> tuple[list[MWE], int]:
    """The MWEs, and how many `I` tags were dropped for want of a `B`.

    `I-CAT` joins the newest MWE of that category at any distance, and a bare `I` the newest of
    any. `S` and `E` read as `B` and `I`. `b` and `i` mark an MWE inside another's gap.
    """
    mwes: list[tuple[list[int], str | None]] = []
    newest: dict[tuple[bool, str | None], list[int]] = {}
    dropped = 0
    for word, tag in enumerate(tags, 1):
        if tag == "O":
            continue
        parts = [match.groups() for match in map(_PART.fullmatch, tag.split(";")) if match]
        for letter, category in parts:
            if letter in "IEi":
                words = newest.get((letter.islower(), category))
                dropped += words is None
                if words and words[-1] != word:
                    words.append(word)
        for letter, category in parts:
            if letter in "BSb":
                newest[letter.islower(), category] = newest[letter.islower(), None] = words = [word]
                mwes.append((words, category))
    return [MWE(tuple(words), category) for words, category in mwes], dropped
