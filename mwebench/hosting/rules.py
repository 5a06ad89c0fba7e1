"""The `[host]` table of a task file: tracks, quotas and phases."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mwebench.base.faults import Fault, listed, quoted, refusal, refuse_any
from mwebench.benchmarks.declaration import Benchmark


@dataclass(frozen=True)
class Phase:
    name: str
    split: str
    opens: datetime
    closes: datetime
    hide_scores: bool = True

    def is_open(self, now: datetime) -> bool:
        return self.opens <= now < self.closes

    def shows_scores(self, now: datetime) -> bool:
        return not self.hide_scores or now >= self.closes


@dataclass(frozen=True)
class Rules:
    phases: Sequence[Phase]
    tracks: Sequence[str] = ("open",)
    per_day: int = 5
    in_all: int = 20
    counts: str = "last"
    max_upload_mib: int = 100

    def phase(self, name: str) -> Phase:
        phases = {phase.name: phase for phase in self.phases}
        if name not in phases:
            raise refusal(f"there is no phase {quoted(name)}", f"There are {listed(phases)}.")
        return phases[name]


def read_rules(path: Path, benchmark: Benchmark) -> Rules:
    remedy = "`mwebench host init` writes an example."
    try:
        table = dict(benchmark.host)
        rules = Rules([Phase(**phase) for phase in table.pop("phases")], **table)
    except (KeyError, TypeError) as error:
        raise refusal(
            f"the [host] table is incomplete or wrong ({error})", remedy, str(path)
        ) from error
    numbers = (rules.per_day, rules.in_all, rules.max_upload_mib)
    names = [phase.name for phase in rules.phases]
    scored = [split.name for split in benchmark.scored_splits]
    demands = {
        "per_day, in_all and max_upload_mib must be whole numbers from 1": all(
            type(n) is int and n > 0 for n in numbers
        ),
        'counts must be "last" or "best"': rules.counts in ("last", "best"),
        "tracks must be a list of names": isinstance(rules.tracks, list | tuple)
        and bool(rules.tracks)
        and all(isinstance(t, str) for t in rules.tracks),
        "each phase needs a name of its own": all(
            isinstance(name, str) and names.count(name) == 1 for name in names
        )
        and bool(names),
    }
    for phase in rules.phases:
        dated = all(isinstance(at, datetime) and at.tzinfo for at in (phase.opens, phase.closes))
        demands |= {
            f"{phase.name} needs dates with a time zone, such as 2027-03-01T00:00:00Z": dated,
            f"{phase.name} must open before it closes": not dated or phase.opens < phase.closes,
            f"the split of {phase.name} must be one of {listed(scored)}": phase.split in scored,
            f"hide_scores of {phase.name} must be true or false": isinstance(
                phase.hide_scores, bool
            ),
        }
    refuse_any([Fault(cause, "", str(path)) for cause, holds in demands.items() if not holds])
    return rules


def template(task: str) -> str:
    """A task file to edit, whose phases start today."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    start, middle, end = ((today + timedelta(days)).isoformat() for days in (0, 30, 37))
    file = "{{lang}}/{}.cupt" if task == "identification" else "{}.csv"
    return f"""name = "my-task"
title = "My shared task"
task = "{task}"
languages = ["EN"]
folder = "data"  # beside this file; keep it private
licence = ""
citation = ""

[splits.train]
gold = "{file.format("train")}"

[splits.dev]
gold = "{file.format("dev")}"
seen = ["train"]

[splits.test]
gold = "{file.format("test")}"
seen = ["train", "dev"]

[host]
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
"""
