"""Language codes."""

import re
from collections.abc import Iterable

from mwebench.base.faults import quoted, refusal

ALL = "ALL"
"""In a table of scores by language, the key of those that cover all the languages."""

UNKNOWN_LANGUAGE = "und"


def is_language_code(code: str) -> bool:
    return code != ALL and bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,15}", code))


def language_codes(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """Upper-case codes from `"ga"`, `"GA,DE"` or a list of such."""
    if given is None:
        return ()
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    codes = [code for text in texts for code in str(text).replace(",", " ").upper().split()]
    for code in codes:
        if not is_language_code(code):
            remedy = "Give a code such as GA, or leave it out for all languages."
            raise refusal(f"{quoted(code)} is not a language code", remedy)
    return tuple(dict.fromkeys(UNKNOWN_LANGUAGE if code == "UND" else code for code in codes))
