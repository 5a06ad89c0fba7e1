"""The `[host]` table of a task file: tracks, quotas and phases."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct

from mwebench.base.faults import Fault, listed, quoted, refusal, refuse_any
from mwebench.base.typed_files import typed
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.interface import Task

Name = Annotated[str, Meta(pattern=r"^\S(.*\S)?\Z", max_length=100)]
Positive = Annotated[int, Meta(ge=1)]


class Phase(Struct, frozen=True, forbid_unknown_fields=True):
    """A time in which teams submit predictions for one split."""

    name: Name
    split: str
    opens: datetime
    closes: datetime
    hide_scores: bool = True

    def __post_init__(self) -> None:
        if not (self.opens.tzinfo and self.closes.tzinfo):
            raise ValueError("dates need a time zone, as in 2027-03-01T00:00:00Z")
        if self.opens >= self.closes:
            raise ValueError("a phase must open before it closes")

    def is_open(self, now: datetime) -> bool:
        return self.opens <= now < self.closes

    def shows_scores(self, now: datetime) -> bool:
        return not self.hide_scores or now >= self.closes


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """docs/hosting.md describes the keys."""

    phases: Annotated[tuple[Phase, ...], Meta(min_length=1)]
    description: str = ""
    downloads: bool = True
    tracks: Annotated[tuple[Name, ...], Meta(min_length=1)] = ("open",)
    per_day: Positive = 5
    in_all: Positive = 20
    counts: Literal["last", "best"] = "last"
    max_upload_mib: Positive = 100

    def __post_init__(self) -> None:
        for names in ([phase.name for phase in self.phases], self.tracks):
            if len({name.casefold() for name in names}) < len(names):
                raise ValueError("each phase and each track needs a name of its own")

    def phase(self, name: str) -> Phase:
        phases = {phase.name: phase for phase in self.phases}
        if name not in phases:
            raise refusal(f"there is no phase {quoted(name)}", f"There are {listed(phases)}.")
        return phases[name]

    def track(self, name: str) -> str:
        if name not in self.tracks:
            cause = f"there is no track {quoted(name)}"
            raise refusal(cause, f"There are {listed(self.tracks)}.")
        return name


class _TaskFile(Struct):
    host: Rules


def read_rules(benchmark: Benchmark, file: str) -> Rules:
    """The rules in a declaration's `[host]` table."""
    remedy = "`mwebench host init` writes an example."
    rules = typed({"host": benchmark.host}, _TaskFile, remedy, file).host
    scored = [split.name for split in benchmark.scored_splits]
    remedy = f"Name one that says what is `seen`: there is {listed(scored) or 'none'}."
    refuse_any(
        [
            Fault(f"the split of the {phase.name} phase cannot be scored", remedy, file)
            for phase in rules.phases
            if phase.split.lower() not in scored
        ]
    )
    return rules


def time_text(time: datetime) -> str:
    """Such as `2027-03-01 23:59 UTC-12:00`."""
    clock = f"{time:%H:%M:%S}".removesuffix(":00")
    return f"{time:%Y-%m-%d} {clock} {time.tzname()}"


def template(task: Task) -> str:
    """A task file to edit, whose phases start today."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    start, middle, end = ((today + timedelta(days)).isoformat() for days in (0, 30, 37))
    folder, suffix = "" if task.mixes_languages else "{lang}/", task.formats[0].suffixes[0]
    return f'''name = "my-task"
title = "My shared task"
task = "{task.name}"
languages = ["EN"]
main_metric = "{task.metrics.headline[0]}"
folder = "data"  # beside this file; keep it private
licence = ""
citation = ""

[splits.train]
gold = "{folder}train{suffix}"

[splits.dev]
gold = "{folder}dev{suffix}"
seen = ["train"]

[splits.test]
gold = "{folder}test{suffix}"
seen = ["train", "dev"]

[host]
description = """
"""  # for the Rules page: what the task is, what each track allows, and whom to ask
downloads = true  # the Rules page offers each phase's training data and blind files
tracks = ["closed", "open"]
per_day = 5  # for each team in each phase
in_all = 20
counts = "last"  # or "best"
max_upload_mib = 100

[[host.phases]]
name = "practice"
split = "dev"
opens = {start}
closes = {middle}
hide_scores = false

[[host.phases]]
name = "evaluation"
split = "test"
opens = {middle}
closes = {end}
hide_scores = true  # until it closes
'''
