"""What the pages may read and do. All their data comes through here."""

import os
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from mwebench.analysis.mistakes import Filter, list_errors
from mwebench.analysis.outputs import SystemOutput
from mwebench.base import home
from mwebench.base.faults import refusal
from mwebench.benchmarks.declaration import builtin
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PublicCatalogue
from mwebench.results import catalogue as entries
from mwebench.results.entry import Board, Entry
from mwebench.results.saved_golds import SavedGolds
from mwebench.tasks.outcomes import Outcome
from mwebench_dashboard.cli import ALLOW_SAVE, TASK


def allows_save() -> bool:
    return bool(os.environ.get(ALLOW_SAVE)) and not hosts_a_task()


def hosts_a_task() -> bool:
    return bool(os.environ.get(TASK))


def desk() -> Competition:
    return Competition(Path(os.environ[TASK]))


def revision() -> object:
    """Changes whenever the store does.

    The file is not opened: closing it would drop the locks that SQLite holds for other visitors.
    """
    path = home.database()
    status = path.stat() if path.is_file() else None
    return path, status and (status.st_ino, status.st_size, status.st_mtime_ns)


class _Remembering(entries.Catalogue):
    def listing(self, board: Board, metrics: Collection[str] | None) -> list[Entry]:
        wanted = None if metrics is None else frozenset(metrics)
        return _listing(revision(), entries.SHIPPED, board, wanted)

    def categories(self, board: Board) -> set[str]:
        return _categories(revision(), entries.SHIPPED, board)


@lru_cache(maxsize=32)
def _listing(_: object, shipped: Path, board: Board, metrics: frozenset[str] | None) -> list[Entry]:
    return entries.Catalogue(shipped=shipped).listing(board, metrics)


@lru_cache(maxsize=32)
def _categories(_: object, shipped: Path, board: Board) -> set[str]:
    return entries.Catalogue(shipped=shipped).categories(board)


def catalogue() -> entries.Catalogue:
    return PublicCatalogue(desk()) if hosts_a_task() else _Remembering(shipped=entries.SHIPPED)


def main_metric(board: Board) -> str | None:
    declared = desk().benchmark if hosts_a_task() else builtin().get(board.benchmark)
    return declared.main_metric if declared else None


def subject(key: entries.Key) -> SystemOutput:
    """An entry with its predictions, and its gold if that is on this machine."""
    if hosts_a_task():
        raise refusal("predictions are not public")
    found = catalogue()
    return SystemOutput.of_entry(found.entry(key), SavedGolds(found.store, download=False))


def outcomes(key: entries.Key, language: str) -> list[Outcome]:
    return _outcomes(revision(), key, language)


@lru_cache(maxsize=4)
def _outcomes(_: object, key: entries.Key, language: str) -> list[Outcome]:
    return list(list_errors(subject(key), Filter(), [language]).items)
