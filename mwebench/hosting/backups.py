"""Back up a task's store, and put a backup in its place without losing what is there."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import sqlalchemy as sa

from mwebench.base import files
from mwebench.base.faults import InputError, refusal
from mwebench.hosting import teams
from mwebench.hosting.competition import Competition
from mwebench.results import schema
from mwebench.results.database import transaction


class _Contents(NamedTuple):
    """What tells one task's store from another's.

    `marks` are tokens' hashes, and each upload's time with the checksum that ends its compressed
    content. The time alone will not do: an organiser may type the same one for two tasks.
    """

    marks: set[str]
    task_names: set[str]


def back_up(competition: Competition, target: Path, overwrite: bool) -> None:
    """Only an earlier backup of the same store is ever overwritten."""
    live = competition.store.path
    contents = _contents(live)
    if not contents.marks:
        raise refusal("there is no team to back up", "Check the path.", str(live))
    if target.exists():
        if target.samefile(live):
            raise refusal("this is the task's own store", "Name another file.", str(target))
        if not overwrite:
            raise refusal("the file exists", "Name another, or add --replace.", str(target))
        if contents.marks.isdisjoint(_contents(target).marks):
            raise refusal("this is no backup of this task", "Name another file.", str(target))
    _copy(live, target)


def restore(competition: Competition, backup: Path, overwrite: bool) -> list[str]:
    """Put back the submissions of a backup, keeping a copy of what they replace. Says what it did.

    The teams that are there keep their tokens as they are, so none that was revoked works again.
    """
    live, theirs = competition.store.path, _contents(backup)
    if not theirs.marks:
        cause = "this is no backup of a task: it has no teams"
        raise refusal(cause, "Name a file that `mwebench host backup` wrote.", str(backup))
    if not _is_sound(backup):
        raise refusal("the file is damaged", "Name another backup.", str(backup))
    if live.exists() and live.samefile(backup):
        raise refusal("this is the task's own store", "Name a backup of it.", str(backup))
    is_damaged = live.exists() and not _is_sound(live)
    ours = set() if is_damaged else _contents(live).marks
    _require_same_task(competition, backup, theirs, ours)
    kept = live.with_name(f"{live.name}.replaced-{competition.now():%Y%m%dT%H%M%S.%f}")
    if (ours or is_damaged) and not overwrite:
        remedy = "Add --replace; a copy of it is kept."
        raise refusal("the task has a store already", remedy, str(live))
    with TemporaryDirectory() as folder:
        # Opening a store may migrate it, so the backup itself is left unopened.
        _copy(backup, scratch := Path(folder, backup.name))
        with transaction(scratch) as source:
            if is_damaged:
                live.rename(kept)
            with transaction(live, writing=True) as target:
                if ours:
                    _copy(live, kept)
                _replace_rows(source, target)
    said = [f"Restored {live}."]
    if kept.exists():
        said.append(f"What it held is kept in {kept}.")
    if not ours:
        said.append("Only the backup's tokens are known: revoke again any that you revoked since.")
    return said


def stores_left_behind(competition: Competition) -> list[Path]:
    """Stores beside the task's that have submissions for it, as after its file is renamed."""
    found = []
    for path in sorted(competition.path.parent.glob("*.sqlite")):
        with suppress(InputError):
            is_orphan = not path.with_suffix(".toml").exists()
            if is_orphan and (contents := _contents(path)).marks:
                found += [path] if competition.benchmark.name in contents.task_names else []
    return found


def _require_same_task(
    competition: Competition, backup: Path, theirs: _Contents, ours: set[str]
) -> None:
    """Tasks are renamed, and two may share a name, so the name is the last resort."""
    if ours and ours.isdisjoint(theirs.marks):
        cause = "this is another task's store: it shares no token or submission with the live one"
        remedy = f"If it is the right one after all, move {competition.store.path} away first."
        raise refusal(cause, remedy, str(backup))
    if not ours and theirs.task_names and competition.benchmark.name not in theirs.task_names:
        name = min(theirs.task_names)
        remedy = "If this task was renamed, give it that name while you restore."
        raise refusal(f"this is the store of another task, {name}", remedy, str(backup))


def _replace_rows(source: sa.Connection, target: sa.Connection) -> None:
    tokens, tables = target.execute(sa.select(schema.teams)).all(), schema.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        for rows in source.execute(sa.select(table)).mappings().partitions(20):
            target.execute(table.insert(), list(map(dict, rows)))
    for team in tokens:
        teams.put(target, *team)


def _reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", 120, uri=True))


def _contents(path: Path) -> _Contents:
    """Empty for a file that is no store. The file is not changed."""
    marks = (
        "SELECT token_sha256 FROM teams "
        "UNION SELECT received_at || hex(substr(content, -4)) FROM submissions"
    )
    try:
        with _reading(path) as store:
            return _Contents(
                {mark for (mark,) in store.execute(marks) if mark},
                {name for (name,) in store.execute("SELECT DISTINCT benchmark FROM entries")},
            )
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise refusal("the store is in use", "Try again.", str(path)) from error
        return _Contents(set(), set())


def _is_sound(path: Path) -> bool:
    try:
        with _reading(path) as store:
            return store.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY


def _copy(source: Path, target: Path) -> None:
    """SQLite's backup gives one consistent state, even while the store is in use."""
    with files.replacing(target) as scratch, _reading(source) as old:
        scratch.touch(0o600)
        with closing(sqlite3.connect(scratch)) as new:
            old.backup(new)
