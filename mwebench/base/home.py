"""Where mwebench keeps things, and whether it may use the network."""

import os
import sys
from pathlib import Path

from mwebench.base.faults import printable


def home() -> Path:
    if given := os.environ.get("MWEBENCH_HOME"):
        return Path(given).expanduser()
    import platformdirs

    return platformdirs.user_data_path("mwebench", appauthor=False)


def database() -> Path:
    given = os.environ.get("MWEBENCH_DB")
    return Path(given).expanduser() if given else home() / "results.sqlite"


def offline() -> bool:
    return os.environ.get("MWEBENCH_OFFLINE", "").lower() not in {"", "0", "false", "no"}


def tell(note: str) -> None:
    """Notes and progress go to standard error."""
    print(printable(note), file=sys.stderr)
