"""An entry: one named system's predictions and scores on one split of one benchmark."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from mwebench.base.faults import quoted, refusal
from mwebench.base.languages import ALL
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import builtin
from mwebench.evaluation.report import signature
from mwebench.results.counts_text import read_counts
from mwebench.stats.counts import Counts
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score, summarise
from mwebench.tasks.gold import Hashes
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import main_metric_of

MAX_NAME = 100
RUN_DETAILS = ("hardware", "seconds", "time", "date", "command")
"""What may differ between the runs of one system."""

Origin = Literal["stored", "shipped", "reported"]


class Board(NamedTuple):
    """What entries must share to be listed together."""

    benchmark: str
    split: str

    def __str__(self) -> str:
        return f"{self.benchmark} {self.split}"


@dataclass(frozen=True)
class Run:
    """One seed's predictions for one language. A split with no labels leaves `counts` empty.

    `predictions` are stand-off rows, and `counts` the text of `counts_text`. `details` says how
    the run was made. `gold_files` are the SHA-256 of a user's own gold and seen files, which the
    store keeps.
    """

    language: str
    seed: int
    predictions: str
    counts: str
    details: Mapping[str, Any] = field(default_factory=dict)
    gold_files: Sequence[str] = ()

    @property
    def training(self) -> list[Mapping[str, Any]]:
        """The `data`, `size` and `hash` of each corpus that `mwebench run` trained it on."""
        found = self.details.get("training")
        return [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []


@dataclass(frozen=True)
class Entry:
    """`scores` has each language and `ALL`. `system` is what all the runs have in common.

    A listing loads only the scores that it needs, and no runs. A reported entry has none.
    `declared_metric` is the main metric of its gold. An entry is not `verified` if it was
    imported where its gold was not at hand. `declaration` is the path of a user's own benchmark.
    """

    name: str
    board: Board
    task: Task
    system: Mapping[str, Any]
    hashes: Mapping[str, Hashes]
    scores: Mapping[str, Mapping[str, Score]]
    resampling: Resampling = field(default_factory=Resampling)
    signature: str = ""
    notes: Sequence[str] = ()
    runs: Sequence[Run] = ()
    origin: Origin = "stored"
    declared_metric: str = ""
    verified: bool = True
    declaration: str | None = None

    @property
    def track(self) -> str | None:
        return self.system.get("track")

    @property
    def main_metric(self) -> str:
        if bundled := builtin().get(self.board.benchmark):
            return main_metric_of(bundled)
        return self.declared_metric or self.task.metrics.headline[0]

    @property
    def languages(self) -> list[str]:
        """A figure that was reported only as a total covers all the languages of its split."""
        if self.origin == "reported" and list(self.scores) == [ALL]:
            return list(builtin()[self.board.benchmark].splits[self.board.split].languages)
        return list(self.hashes or (code for code in self.scores if code != ALL))

    @property
    def due_languages(self) -> list[str]:
        """Those that a hosted task asked of it; none for any other entry."""
        due = self.system.get("task_languages")
        return list(map(str, due)) if isinstance(due, list) else []

    def counts(self) -> dict[str, list[Counts]]:
        """Each scored language's counts, seed by seed."""
        seeds: dict[str, list[Counts]] = {}
        for run in self.runs:
            if run.counts:
                counts = read_counts(run.counts, self.hashes[run.language].words)
                seeds.setdefault(run.language, []).append(counts)
        return seeds

    def with_runs(self, runs: Iterable[Run], hashes: Mapping[str, Hashes]) -> "Entry":
        """The entry with these runs, and the scores that follow from them."""
        runs = sorted(runs, key=lambda run: (run.language, run.seed))
        entry = replace(self, runs=runs, hashes=dict(sorted(hashes.items())))
        seeds, aligner = entry.counts(), self.system.get("aligner")
        return replace(
            entry,
            scores=summarise(self.task.metrics, seeds, self.resampling) if seeds else {},
            signature=signature(*self.board, entry.hashes, self.resampling, aligner),
        )

    def with_languages_as(self, names: Mapping[str, str]) -> "Entry":
        """The entry with each language that `names` has under the name that it gives."""
        if all(names.get(code, code) == code for code in self.hashes):
            return self
        return replace(
            self,
            hashes={names.get(code, code): found for code, found in self.hashes.items()},
            scores={names.get(code, code): found for code, found in self.scores.items()},
            runs=[
                replace(run, language=names.get(run.language, run.language)) for run in self.runs
            ],
        )


class Draft(NamedTuple):
    """An entry to be saved, with the user's own gold files by their SHA-256."""

    entry: Entry
    files: Mapping[str, Source]


def checked_name(name: str) -> str:
    if not (
        isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME and name.strip().isprintable()
    ):
        remedy = f"Give 1 to {MAX_NAME} printable characters."
        raise refusal(f"{quoted(str(name))} cannot be a name", remedy)
    return name.strip()
