"""Every entry that there is: stored here, shipped with the project, or reported by others."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mwebench.base.faults import listed, quoted, refusal
from mwebench.benchmarks.declaration import builtin, find_benchmark
from mwebench.results import folders, published
from mwebench.results.entry import MAX_NAME, Board, Entry, Origin
from mwebench.results.same_language import common_names
from mwebench.results.store import Store
from mwebench.stats.metrics import BY_CATEGORY

_PACKAGE = Path(__file__).parents[1]
SHIPPED = next(filter(Path.is_dir, [_PACKAGE / "submissions", _PACKAGE.parent / "submissions"]))
SHIPPED_PREFIX = "shipped:"


class Key(NamedTuple):
    board: Board
    name: str
    origin: Origin


@cache
def _shipped(root: Path) -> dict[Key, Path]:
    listings = (
        (folders.read_listing(folder, ()), folder) for folder in folders.entry_folders(root)
    )
    return {Key(entry.board, entry.name, "shipped"): folder for entry, folder in listings}


def key_of(entry: Entry) -> Key:
    return Key(entry.board, entry.name, entry.origin)


def _identity(entry: Entry) -> object:
    """What a stored copy of a shipped entry shares with it."""
    return {code: found[:3] for code, found in entry.hashes.items()}, entry.scores


class Catalogue:
    """`shipped` is the `submissions/` folder to show, or None for the store alone.

    With `figures`, the published figures are shown even then.
    """

    def __init__(
        self, store: Store | None = None, shipped: Path | None = SHIPPED, figures: bool = False
    ) -> None:
        self.store = store or Store()
        self._folders = _shipped(shipped) if shipped else {}
        reported = (
            published.reported((shipped or SHIPPED) / "published") if shipped or figures else ()
        )
        self._reported = {key_of(entry): entry for entry in reported}

    def index(self, benchmark: str | None = None, split: str | None = None) -> list[Key]:
        stored = [Key(board, name, "stored") for board, name in self.store.names()]
        keys = [*stored, *self._folders, *self._reported]
        if benchmark and not any(key.board.benchmark == benchmark for key in keys):
            benchmark = find_benchmark(benchmark).name
        return [
            key
            for key in keys
            if benchmark in {None, key.board.benchmark}
            and (split is None or split.lower() == key.board.split.lower())
        ]

    def listing(self, board: Board, metrics: Collection[str] | None) -> list[Entry]:
        """A board's entries with at least these metrics (None for all), without their runs."""
        stored = self.store.listing(board, metrics)
        if board.benchmark not in builtin():
            names = common_names([entry.hashes for entry in stored])
            stored = [one.with_languages_as(at) for one, at in zip(stored, names, strict=True)]
        saved = {entry.name: _identity(entry) for entry in stored}
        shipped = (
            replace(folders.read_listing(folder, metrics), origin="shipped")
            for key, folder in self._folders.items()
            if key.board == board
        )
        return [
            *stored,
            *(entry for entry in shipped if saved.get(entry.name) != _identity(entry)),
            *(entry for key, entry in self._reported.items() if key.board == board),
        ]

    def categories(self, board: Board) -> set[str]:
        """The metrics by category for which some entry on the board has a score."""
        shipped = [
            folders.read_listing(f) for key, f in self._folders.items() if key.board == board
        ]
        reported = [entry for key, entry in self._reported.items() if key.board == board]
        metrics = self.store.scored_metrics(board) | {
            metric
            for entry in (*shipped, *reported)
            for scores in entry.scores.values()
            for metric, score in scores.items()
            if score.f1 is not None
        }
        return {metric for metric in metrics if metric.startswith(BY_CATEGORY)}

    def entry(self, key: Key) -> Entry:
        if key.origin == "reported":
            return self._reported[key]
        if key.origin == "shipped":
            return replace(folders.read_entry(self._folders[key]), origin="shipped")
        if not (entry := self.store.entry(key.board, key.name)):
            raise refusal(f"{quoted(key.name, MAX_NAME)} is no longer in the store")
        return entry

    def named(self, name: str, benchmark: str | None, split: str | None) -> list[Key]:
        """One of `all_named` for each board: a stored entry before a shipped one."""
        return sorted(
            {key.board: key for key in reversed(self.all_named(name, benchmark, split))}.values()
        )

    def all_named(self, name: str, benchmark: str | None, split: str | None) -> list[Key]:
        """The entries with predictions that have a name, stored ones first; or `shipped:NAME`."""
        keys = self.index(benchmark, split)
        found = [key for key in keys if key.name == name.strip()] or [
            key for key in keys if (key.origin, SHIPPED_PREFIX + key.name) == ("shipped", name)
        ]
        if scored := [key for key in found if key.origin != "reported"]:
            return scored
        if found:
            cause = f"{quoted(name, MAX_NAME)} is a reported figure, with no predictions"
            raise refusal(cause, "Give the system's output, or the name of a scored entry.")
        import difflib

        near = difflib.get_close_matches(
            name, {key.name for key in keys if key.origin != "reported"}
        )
        remedy = f"Did you mean {' or '.join(near)}?" if near else "`mwebench results` lists them."
        where = " ".join(filter(None, ["for" if benchmark or split else "", benchmark, split]))
        raise refusal(f"there is no file or entry {quoted(name, MAX_NAME)} {where}".strip(), remedy)

    def only(self, name: str, benchmark: str | None, split: str | None) -> Key:
        key, *others = keys = self.named(name, benchmark, split)
        if others:
            cause = f"{quoted(name, MAX_NAME)} has entries for {listed(one.board for one in keys)}"
            raise refusal(cause, "Choose one with --benchmark and --split.")
        return key


def boards_of(keys: Iterable[Key]) -> list[Board]:
    """The bundled benchmarks in their order, test before dev, and then users' own."""
    benchmarks, splits = list(builtin()), ["test", "eval", "dev"]

    def place(item: str, order: list[str]) -> tuple[int, str]:
        return order.index(item) if item in order else len(order), item

    boards = {key.board for key in keys}
    return sorted(boards, key=lambda at: (place(at.benchmark, benchmarks), place(at.split, splits)))
