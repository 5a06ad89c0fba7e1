"""What the pages may read and do. All their data comes through here."""

import os
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from mwebench.analysis.comparison import Comparison, compare_outputs
from mwebench.analysis.mistakes import Filter, list_errors
from mwebench.analysis.outputs import SystemOutput
from mwebench.base import home
from mwebench.base.languages import ALL
from mwebench.hosting.competition import Competition
from mwebench.hosting.public import PublicCatalogue, open_for_visitors
from mwebench.results import catalogue as entries
from mwebench.results.entry import Board, Entry
from mwebench.results.ranking import Ranking, rank_boards
from mwebench.results.saved_golds import SavedGolds
from mwebench.stats.resampling import Resampling
from mwebench.tasks.outcomes import Outcome
from mwebench_dashboard.cli import ALLOW_SAVE, TASK

RESAMPLES = 10_000


def allows_save() -> bool:
    return bool(os.environ.get(ALLOW_SAVE)) and not hosts_a_task()


def may_download() -> bool:
    return allows_save() and not home.offline()


def hosts_a_task() -> bool:
    return bool(os.environ.get(TASK))


def competition() -> Competition:
    return open_for_visitors(Path(os.environ[TASK]))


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


@lru_cache(maxsize=64)
def _listing(_: object, shipped: Path, board: Board, metrics: frozenset[str] | None) -> list[Entry]:
    return entries.Catalogue(shipped=shipped).listing(board, metrics)


@lru_cache(maxsize=32)
def _categories(_: object, shipped: Path, board: Board) -> set[str]:
    return entries.Catalogue(shipped=shipped).categories(board)


def catalogue() -> entries.Catalogue:
    if hosts_a_task():
        return PublicCatalogue(competition())
    return _Remembering(shipped=entries.SHIPPED)


def scored(board: Board) -> list[Entry]:
    """A board's entries that have predictions and scores, best first, with only the main metric."""
    found = catalogue()
    metric = found.listing(board, ())[-1].main_metric
    entries = (one for one in found.listing(board, {metric}) if one.origin != "reported")
    return sorted(
        (one for one in entries if metric in one.scores.get(ALL, {})),
        key=lambda one: -(one.scores[ALL][metric].f1 or 0),
    )


def scored_keys() -> list[entries.Key]:
    """The entries of all boards that have predictions and scores."""
    return catalogue().index() if hosts_a_task() else _scored_keys(revision(), entries.SHIPPED)


@lru_cache(maxsize=1)
def _scored_keys(*_: object) -> list[entries.Key]:
    boards = entries.boards_of(catalogue().index())
    return [entries.key_of(entry) for board in boards for entry in scored(board)]


def overview() -> list[Ranking]:
    """Each board's ranking on its main metric."""
    return _overview(revision(), entries.SHIPPED)


@lru_cache(maxsize=1)
def _overview(*_: object) -> list[Ranking]:
    return rank_boards(catalogue())


def whole(key: entries.Key) -> Entry:
    """An entry with its runs, and with its language named as its board names it."""
    found = catalogue()
    entry = found.entry(key)
    listed = next(
        (one for one in found.listing(key.board, ()) if entries.key_of(one) == key), entry
    )
    return entry.with_languages_as(dict(zip(entry.hashes, listed.hashes, strict=False)))


def _output(key: entries.Key) -> SystemOutput:
    """An entry with its predictions, and its gold if that is on this machine."""
    return SystemOutput.of_entry(whole(key), SavedGolds(catalogue().store, download=False))


def comparison(keys: Sequence[entries.Key], names: Sequence[str], metric: str) -> Comparison:
    return _comparison(revision(), tuple(keys), tuple(names), metric)


@lru_cache(maxsize=4)
def _comparison(
    _: object, keys: Sequence[entries.Key], names: Sequence[str], metric: str
) -> Comparison:
    return compare_outputs(list(map(_output, keys)), names, [metric], (), Resampling(RESAMPLES))


def outcomes(key: entries.Key, language: str, seed: int | None = None) -> Sequence[Outcome]:
    """What became of each item in one seed's run, by default the first's."""
    return _outcomes(revision(), key, language, seed)


@lru_cache(maxsize=4)
def _outcomes(_: object, key: entries.Key, language: str, seed: int | None) -> Sequence[Outcome]:
    return list_errors(_output(key), Filter(), [language], seed).items
