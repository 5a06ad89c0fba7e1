"""A hosted task: its file, and the submissions in the store beside that file.

Each accepted upload is kept, and its scores are an entry that is named by its id. Only the
organiser's commands read those entries whole; everyone else gets them through `public`.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from mwebench.base.faults import quoted, refusal
from mwebench.benchmarks.declaration import Part, find_benchmark
from mwebench.hosting.rules import Phase, read_rules
from mwebench.results import schema
from mwebench.results.database import transaction
from mwebench.results.entry import Board, Entry
from mwebench.results.store import Store
from mwebench.tasks.registry import TASKS, main_metric_of, task_of

_FIXED_METRICS = {metric for task in TASKS.values() for metric in task.metrics.fixed}


class Submission(NamedTuple):
    """Each team's `number`s count from 1, so that none learns how often the others submit.

    One that is `set_aside` cannot be scored on the corrected gold, and does not count.
    """

    id: int
    team: str
    phase: str
    track: str
    received_at: datetime
    file_name: str
    by_organisers: bool
    set_aside: bool
    number: int


class Competition:
    """The task file as it was when this was made, and the store as it is at each call."""

    def __init__(self, path: Path) -> None:
        if path.suffix != ".toml":
            raise refusal("this is not a task file", "Name a .toml file.", str(path))
        self.path = path
        self.benchmark = find_benchmark(path)
        self.task = task_of(self.benchmark)
        self.main_metric = main_metric_of(self.benchmark)
        self.rules = read_rules(self.benchmark, str(path))
        self.store = Store(path.with_suffix(".sqlite"))

    def now(self) -> datetime:
        return datetime.now(UTC)

    def board(self, phase: Phase) -> Board:
        return Board(self.benchmark.name, phase.name)

    def parts(self, phase: Phase) -> list[Part]:
        """Each language of the split that a phase scores."""
        return [part for part in self.benchmark.parts() if part.split.name == phase.split.lower()]

    def languages(self, phase: Phase) -> list[str]:
        return [part.language for part in self.parts(phase)]

    @cached_property
    def data_files(self) -> list[Path]:
        """Every file of the task's data."""
        paths = (file.path for part in self.benchmark.parts() for file in part.files)
        return list(dict.fromkeys(paths))

    def submissions(self) -> list[Submission]:
        with transaction(self.store.path) as connection:
            return submissions_in(connection)

    def scored_submissions(self) -> dict[Submission, Entry]:
        """Each submission, oldest first, with its scores as they are stored: hidden or outdated."""
        found = self.submissions()
        entries = _entries(self.store.path, stamp(self.store.path), len(found))
        return {one: entries[one.id] for one in found if one.id in entries}

    def rename(self, old: str, new: str) -> int:
        """Move submissions to a phase's or a track's new name. Says how many there were."""
        names = {"phase": [phase.name for phase in self.rules.phases], "track": self.rules.tracks}
        moved = 0
        with transaction(self.store.path, writing=True) as connection:
            for column, known in names.items():
                if new in known and old not in known:
                    change = schema.submissions.update().filter_by(**{column: old})
                    moved += connection.execute(change.values({column: new})).rowcount
        if not moved:
            cause = f"no submission moves from {quoted(old)} to {quoted(new)}"
            remedy = "Give the old name of a phase or track, and the new one in the task file."
            raise refusal(cause, remedy)
        return moved


def submissions_in(connection: sa.Connection) -> list[Submission]:
    """Every submission, oldest first."""
    columns = schema.submissions.c
    number = sa.func.row_number().over(partition_by=columns.team, order_by=columns.id)
    query = sa.select(*columns[Submission._fields[:-1]], number.label("number"))
    found = (
        Submission._make(row)._replace(received_at=datetime.fromisoformat(row.received_at))
        for row in connection.execute(query)
    )
    return sorted(found, key=lambda one: (one.received_at, one.id))


def stamp(path: Path) -> object:
    """A value that changes whenever the file does. The file is not opened."""
    status = path.stat() if path.is_file() else None
    return path.absolute(), status and (status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=1)
def _entries(path: Path, *state: object) -> Mapping[int, Entry]:
    """By submission, on whatever board: the task or its phases may have been renamed."""
    store = Store(path)
    boards = {board for board, name in store.names() if name.isdecimal()}
    entries = (entry for board in boards for entry in store.listing(board, _FIXED_METRICS))
    return {int(entry.name): entry for entry in entries if entry.name.isdecimal()}
