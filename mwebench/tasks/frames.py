"""Recognising pandas objects, without importing pandas."""

import sys
from typing import Any


def is_frame(given: object) -> bool:
    return isinstance(given, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def is_series(given: object) -> bool:
    return isinstance(given, getattr(sys.modules.get("pandas"), "Series", ()))


def with_id_column(frame: Any) -> Any:
    """The frame with its index as a column, if that index is named as a column of IDs is."""
    name = frame.index.name
    is_ids = str(name).casefold() in {"id", "dataid"} and name not in frame.columns
    return frame.reset_index() if is_ids else frame
