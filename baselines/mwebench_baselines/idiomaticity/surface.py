"""Whether an expression is quoted or capitalised in its sentence."""

import re

from mwebench.tasks.idiomaticity.locating import Located

_QUOTES = "\"'“”„‘’«»‹›"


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
