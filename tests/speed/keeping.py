"""The commands that look after data, results and a hosted task, at two sizes.

The six official GA systems are entered on a benchmark that is GA, once and ten times over.
Most of these commands change something, so each is timed once, in the order of a task's life.
"""

import os
import shlex
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from tests.helpers import GA_SYSTEMS, ga_output
from tests.speed import timing
from tests.speed.scoring import repeated
from tests.speed.timing import GA, MWEBENCH, report

TASK = """name = "timed"
task = "identification"
languages = ["GA"]
folder = "data"
splits.train = { gold = "{lang}/train.cupt" }
splits.test = { gold = "{lang}/test.cupt", seen = ["train"] }
[[host.phases]]
name = "first"
split = "test"
opens = 2020-01-01T00:00:00Z
closes = 2020-02-01T00:00:00Z
"""
TEAMS = [system.partition(".")[0] for system in GA_SYSTEMS]
SIZELESS = ["demo", "systems", "data list", "host init new.toml"]
BEFORE_RENAMING = [
    "data add given --benchmark task.toml",
    "data fetch task.toml",
    "host check task.toml",
    "host add-team task.toml --from teams.txt",
    *(f"host submit task.toml {team}.cupt --team {team}" for team in TEAMS),
    "host teams task.toml",
    f"host revoke task.toml {TEAMS[0]}",
    "host rescore task.toml",
    "host backup task.toml backup.sqlite",
    "host restore task.toml backup.sqlite --replace",
]
AFTER_RENAMING = [
    "host rename task.toml first test",
    "host codabench task.toml test",
    "host publish task.toml",
    "host release task.toml",
    "results --mine",
    f"results table {' '.join(TEAMS)} --benchmark timed",
    f"results plot {' '.join(TEAMS)} --benchmark timed -o figure.svg",
    "results rescore",
    f"results export {TEAMS[1]} entries --benchmark timed",
    "results site pages --from entries --benchmark task.toml",
    f"results remove {TEAMS[1]}",
    "results import entries --benchmark task.toml",
]


def time_each(commands, label):
    for command in commands:
        words = shlex.split(command)
        seconds, peak = timing.command([*MWEBENCH, *words], 1)
        name = " ".join(words[:2] if words[1:] and words[1][0] != "-" else words[:1])
        report(f"{name}{label}", seconds, note=f"{peak:.0f} MB")


def main(scratch):
    timing.heading("Data, results and hosting", "")
    for times in (1, 10):
        (folder := scratch / f"keeping-{times}" / "given" / "GA").mkdir(parents=True)
        for split in ("train", "test"):
            repeated(GA / f"{split}.cupt", times, folder / f"{split}.cupt")
        with chdir(folder.parents[1]), patch.dict(os.environ, MWEBENCH_DB="results.sqlite"):
            for team, system in zip(TEAMS, GA_SYSTEMS, strict=True):
                repeated(ga_output(system), times, Path(f"{team}.cupt"))
            Path("teams.txt").write_text("\n".join(TEAMS))
            Path("task.toml").write_text(TASK)
            time_each(SIZELESS if times == 1 else (), "")
            time_each(BEFORE_RENAMING, f", GA x {times}")
            Path("task.toml").write_text(TASK.replace('"first"', '"test"'))
            time_each(AFTER_RENAMING, f", GA x {times}")
