"""The encodings of files that people save from an editor or a spreadsheet."""

import math

from mwebench.base.home import tell

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def encoding_of(content: bytes, name: str) -> str | None:
    """The first of UTF-8, UTF-16 and Windows-1252 that reads the content, if one does."""
    import charset_normalizer

    readings = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=_ENCODINGS)
    encoding = min((one.encoding for one in readings), key=_ENCODINGS.index, default=None)
    if encoding == _ENCODINGS[-1]:
        tell(f"{name} is not Unicode, and is read as Windows-1252.")
    return encoding
