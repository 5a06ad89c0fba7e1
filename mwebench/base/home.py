"""Where mwebench keeps things, and whether it may use the network."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from mwebench.base.faults import printable

_KEPT_OFFLINE = ContextVar("kept_offline", default=False)


def home() -> Path:
    if given := os.environ.get("MWEBENCH_HOME"):
        return Path(given).expanduser()
    import platformdirs

    return platformdirs.user_data_path("mwebench", appauthor=False)


def database() -> Path:
    given = os.environ.get("MWEBENCH_DB")
    return Path(given).expanduser() if given else home() / "results.sqlite"


def offline() -> bool:
    is_set = os.environ.get("MWEBENCH_OFFLINE", "").lower() not in {"", "0", "false", "no"}
    return is_set or _KEPT_OFFLINE.get()


@contextmanager
def kept_offline() -> Iterator[None]:
    """As if MWEBENCH_OFFLINE were set, for this block and this thread alone."""
    token = _KEPT_OFFLINE.set(True)
    try:
        yield
    finally:
        _KEPT_OFFLINE.reset(token)


def tell(note: str) -> None:
    """Notes and progress go to standard error."""
    print(printable(note), file=sys.stderr)
