"""Saved entries, in a SQLite file."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from mwebench.base import home
from mwebench.base.faults import InputError, listed, refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import OWN
from mwebench.results import schema
from mwebench.results.counts_text import parse_tallies, tallies_text
from mwebench.results.database import transaction
from mwebench.results.entry import Board, Draft, Entry, Run
from mwebench.results.merging import merged, with_languages_replaced
from mwebench.results.same_language import common_names
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score
from mwebench.tasks.gold import Hashes
from mwebench.tasks.registry import TASKS

_ENTRIES, _SCORES, _RUNS, _FILES = schema.entries, schema.scores, schema.runs, schema.gold_files


class Store:
    """Reading a store that does not exist finds nothing and creates nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home.database()

    def save(
        self,
        drafts: Iterable[Draft],
        overwrite: bool = False,
        as_seed: bool = True,
        by_language: bool = False,
    ) -> list[str]:
        """Save all or nothing, as `merged` has it, and say of each what became of it.

        What is not `as_seed` overwrites a whole entry or, `by_language`, only its own languages.
        """
        said = []
        with transaction(self.path, writing=True) as connection:
            for entry, files in drafts:
                entry = _on_free_board(connection, entry)
                old = _whole(connection, entry.board, entry.name)
                new = entry
                if old:
                    before, after = common_names([old.hashes, entry.hashes])
                    both = old.with_languages_as(before), entry.with_languages_as(after)
                    if overwrite and by_language and not as_seed:
                        new = with_languages_replaced(*both)
                    else:
                        new = merged(*both, overwrite, as_seed)
                said.append(_outcome(old, new))
                if new is not old:
                    write_entry(connection, Draft(new, files))
        return said

    def update(self, changes: Iterable[tuple[Entry | None, Draft]]) -> None:
        """Put each draft in place of the entry that it was made from, if that has not changed."""
        with transaction(self.path, writing=True) as connection:
            for before, after in changes:
                if _whole(connection, after.entry.board, after.entry.name) != before:
                    raise refusal(f"{after.entry.name} changed meanwhile", "Run it again.")
                write_entry(connection, after)

    def remove(self, board: Board, name: str) -> None:
        with transaction(self.path, writing=True) as connection:
            connection.execute(_ENTRIES.delete().where(_on(board), _ENTRIES.c.name == name))
            used = connection.scalars(sa.select(_RUNS.c.gold_files).distinct())
            kept = {key for keys in used for key in keys}
            connection.execute(_FILES.delete().where(_FILES.c.sha256.not_in(kept)))

    def names(self) -> list[tuple[Board, str]]:
        if not self.path.exists():
            return []
        with transaction(self.path) as connection:
            query = sa.select(*_ENTRIES.c["benchmark", "split", "name"]).order_by(_ENTRIES.c.id)
            return [(Board(*row[:2]), row.name) for row in connection.execute(query)]

    def listing(self, board: Board, metrics: Collection[str] | None) -> list[Entry]:
        """A board's entries with these metrics (None for all) and without their runs."""
        if not self.path.exists():
            return []
        with transaction(self.path) as connection:
            return list(_entries(connection, _on(board), metrics).values())

    def scored_metrics(self, board: Board) -> set[str]:
        if not self.path.exists():
            return set()
        query = sa.select(_SCORES.c.metric).join(_ENTRIES).distinct()
        with transaction(self.path) as connection:
            return set(connection.scalars(query.where(_on(board), _SCORES.c.f1.is_not(None))))

    def entry(self, board: Board, name: str) -> Entry | None:
        if not self.path.exists():
            return None
        with transaction(self.path) as connection:
            return _whole(connection, board, name)

    def gold_files(self, keys: Sequence[str]) -> list[Source]:
        """The copies of a user's own files; none unless all are here."""
        if not keys or not self.path.exists():
            return []
        with transaction(self.path) as connection, _reading():
            query = sa.select(_FILES).where(_FILES.c.sha256.in_(keys))
            found = {
                row.sha256: Source.from_bytes(
                    f"the stored {row.name or 'gold'}", zlib.decompress(row.content)
                )
                for row in connection.execute(query)
            }
        return [found[key] for key in keys] if found.keys() >= set(keys) else []


def _on_free_board(connection: sa.Connection, entry: Entry) -> Entry:
    """Tables with the same IDs but other sentences have one name for their split: give another."""
    texts = [found.text for found in entry.hashes.values() if found.text]
    if entry.board.benchmark != OWN or not texts:
        return entry
    for there in _entries(connection, _on(entry.board), ()).values():
        pairs = (
            (ours, theirs) for ours in entry.hashes.values() for theirs in there.hashes.values()
        )
        if any(ours.words == theirs.words and not ours.same_text(theirs) for ours, theirs in pairs):
            moved = replace(entry, board=Board(OWN, f"{entry.board.split}-{texts[0][1:7]}"))
            return moved.with_runs(entry.runs, entry.hashes)
    return entry


def _outcome(old: Entry | None, new: Entry) -> str:
    what = f"{new.name} for {new.board}"
    if old is None or new is old:
        return f"{'Already saved:' if old else 'Saved'} {what}."
    by_seeds: dict[str, list[str]] = {}
    for code in new.languages:
        seeds = listed(sorted(run.seed for run in new.runs if run.language == code))
        by_seeds.setdefault(seeds, []).append(code)
    held = "; ".join(f"{listed(codes)} with seed {seeds}" for seeds, codes in by_seeds.items())
    verb = "Added to" if all(run in new.runs for run in old.runs) else "Replaced in"
    return f"{verb} {what}, which now has {held}."


def _on(board: Board) -> sa.ColumnElement[bool]:
    return (_ENTRIES.c.benchmark == board.benchmark) & (_ENTRIES.c.split == board.split)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zlib.error, ValueError, TypeError, KeyError, AttributeError) as error:
        remedy = "Restore a backup, or delete the entry with `mwebench results remove`."
        raise refusal(f"the store is damaged ({str(error)[:100]})", remedy) from error


@_reading()
def _entries(
    connection: sa.Connection, which: sa.ColumnElement[bool], metrics: Collection[str] | None
) -> dict[int, Entry]:
    query = sa.select(_SCORES).where(_SCORES.c.entry_id.in_(sa.select(_ENTRIES.c.id).where(which)))
    if metrics is not None:
        query = query.where(_SCORES.c.metric.in_(metrics))
    scores: dict[int, dict[str, dict[str, Score]]] = {}
    for key, metric, language, p, r, f1, low, high, spread, counts in connection.execute(query):
        bounds = None if low is None else (low, high)
        score = Score(p, r, f1, bounds, spread, parse_tallies(counts))
        scores.setdefault(key, {}).setdefault(language, {})[metric] = score
    return {
        row.id: Entry(
            row.name,
            Board(row.benchmark, row.split),
            TASKS[row.task],
            row.system,
            {language: Hashes(*hashes) for language, hashes in row.hashes.items()},
            scores.get(row.id, {}),
            Resampling(**row.resampling),
            row.signature,
            row.notes,
            declared_metric=row.declared_metric,
            verified=row.verified,
            declaration=row.declaration,
        )
        for row in connection.execute(sa.select(_ENTRIES).where(which).order_by(_ENTRIES.c.id))
    }


@_reading()
def _whole(connection: sa.Connection, board: Board, name: str) -> Entry | None:
    for key, entry in _entries(connection, _on(board) & (_ENTRIES.c.name == name), None).items():
        query = sa.select(_RUNS).where(_RUNS.c.entry_id == key).order_by("language", "seed")
        runs = [
            Run(
                row.language,
                row.seed,
                zlib.decompress(row.predictions).decode(),
                zlib.decompress(row.counts).decode(),
                row.details,
                row.gold_files,
            )
            for row in connection.execute(query)
        ]
        entry = replace(entry, runs=runs)
        entry.counts()  # Damage shows here, and not in whatever uses them.
        return entry
    return None


def write_entry(connection: sa.Connection, draft: Draft) -> None:
    """Put an entry in the place of any of its name, within the caller's transaction."""
    entry = draft.entry
    connection.execute(_ENTRIES.delete().where(_on(entry.board), _ENTRIES.c.name == entry.name))
    row = {
        **entry.board._asdict(),
        "name": entry.name,
        "task": entry.task.name,
        "system": entry.system,
        "hashes": entry.hashes,
        "resampling": asdict(entry.resampling),
        "notes": entry.notes,
        "signature": entry.signature,
        "declared_metric": entry.declared_metric,
        "verified": entry.verified,
        "declaration": entry.declaration,
        "saved_at": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    key = connection.execute(_ENTRIES.insert(), row).lastrowid
    scores = [
        {"entry_id": key, "metric": metric, "language": language, **_score_columns(score)}
        for language, found in entry.scores.items()
        for metric, score in found.items()
    ]
    if scores:
        connection.execute(_SCORES.insert(), scores)
    texts = ("predictions", "counts")
    runs = [
        vars(run)
        | {"entry_id": key}
        | {name: zlib.compress(getattr(run, name).encode()) for name in texts}
        for run in entry.runs
    ]
    connection.execute(_RUNS.insert(), runs)
    kept = set(connection.scalars(sa.select(_FILES.c.sha256)))
    for sha256 in draft.files.keys() - kept:
        file = draft.files[sha256]
        content, name = zlib.compress(file.read(), 1), file.name.removeprefix("the stored ")
        connection.execute(_FILES.insert(), {"sha256": sha256, "content": content, "name": name})


def _score_columns(score: Score) -> dict[str, Any]:
    low, high = score.interval or (None, None)
    columns = score._asdict() | {"low": low, "high": high, "counts": tallies_text(score.counts)}
    del columns["interval"]
    return columns
