"""Find an expression in its sentence, and say whether it is quoted or capitalised."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_QUOTES = "\"'“”„‘’«»‹›"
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


def is_quoted(text: str, found: Located | None) -> bool:
    """Enclosed in quotes of any style, with any punctuation before the closing one."""
    return bool(
        found
        and text[: found.start].endswith(tuple(_QUOTES))
        and re.match(rf"[.,;:!?]*[{_QUOTES}]", text[found.end :])
    )


def is_capitalised(text: str, found: Located | None) -> bool:
    """Every part starts with a capital."""
    return bool(found and all(text[start].isupper() for start, _ in found.parts))
