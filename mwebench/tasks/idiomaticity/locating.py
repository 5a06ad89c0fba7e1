"""Find an expression in its sentence."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_JOINT = r"[\s\-‐‑–]"
_MOST_CUT = 3


class Located(NamedTuple):
    """Where an expression is in a text, and where each of its parts is."""

    start: int
    end: int
    parts: tuple[tuple[int, int], ...]


@lru_cache(maxsize=1 << 16)
def locate(mwe: str, text: str) -> Located | None:
    """The first occurrence, in any case; failing that, without accents and with other endings."""
    for cut in range(-1, _MOST_CUT + 1):
        exact = cut < 0
        if match := _pattern(mwe, cut).search(text if exact else _unaccented(text)):
            parts = tuple(match.span(group) for group in range(1, len(match.groups()) + 1))
            return Located(*match.span(), parts)
    return None


def occurs(mwe: str, text: str) -> bool:
    """Whether `locate` finds it, and not just other words that start alike.

    An ending may replace about a third of each word.
    """
    # Most rows need no pattern.
    if mwe[:1].isalnum() and mwe.lower() in text.lower():
        return True
    if not (found := locate(mwe, text)):
        return False
    words = words_of(_unaccented(mwe).casefold())
    written = (_unaccented(text[start:end]).casefold() for start, end in found.parts)
    return all(
        form.startswith(word[: len(word) - (len(word) + 1) // 3])
        for word, form in zip(words, written, strict=True)
    )


def words_of(mwe: str) -> list[str]:
    return [word for word in re.split(f"{_JOINT}+", mwe) if word]


@lru_cache(maxsize=1 << 12)
def _pattern(mwe: str, cut: int) -> re.Pattern[str]:
    parts = words_of(mwe if cut < 0 else _unaccented(mwe))
    if cut < 0:
        body = f"{_JOINT}+".join(f"({re.escape(part)})" for part in parts) + r"(?!\w)"
    else:
        stems = (part[: max(len(part) - cut, min(len(part), 2))] for part in parts)
        body = f"{_JOINT}*".join(rf"({re.escape(stem)}\w{{0,{cut + 3}}})" for stem in stems)
    # The last resort also finds an expression that is glued to the word before it.
    opening = r"(?<!\w)" if cut < _MOST_CUT else ""
    return re.compile(opening + body if parts else "(?!)", re.IGNORECASE)


def _unaccented(text: str) -> str:
    """The same number of characters, so that places in it are places in the text."""
    return "".join(unicodedata.normalize("NFD", character)[0] for character in text)
