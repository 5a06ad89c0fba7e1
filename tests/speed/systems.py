"""`run`, `predict` and `experiment` with the systems that need no torch, at two sizes.

To time an earlier release beside this one, set MWEBENCH_EARLIER to its checkout.
"""

import csv
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

from tests.speed.scoring import repeated
from tests.speed.timing import DATA, heading, report

EN = DATA / "parseme" / "1.1" / "EN"
USES = DATA / "semeval-2022" / "SubTaskA" / "Data"
TREES = [Path(__file__).resolve().parents[2], *filter(None, [os.environ.get("MWEBENCH_EARLIER")])]
DECLARATION = """name = "timed"
task = "identification"
languages = ["EN"]
splits.train = { gold = "train.cupt" }
splits.test = { gold = "test.cupt", seen = ["train"] }
"""
GRID = """system = "lexicon"
benchmark = "../timed.toml"
split = "test"
set = { threshold = [0.2, 0.5] }
"""


def cpu_seconds(tree, folder, arguments):
    """Of one command, run in `folder` with a home of its own there."""
    paths = os.pathsep.join([str(tree), f"{tree}/baselines"])
    environment = os.environ | {"PYTHONPATH": paths, "MWEBENCH_HOME": str(folder / "home")}
    command = [sys.executable, "-P", "-m", "mwebench", *map(str, arguments)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_uses(path, scale):
    """The training rows, unlabelled, and each made different so that no cache helps."""
    with (USES / "train_zero_shot.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream)) * scale
    with path.open("w", encoding="utf-8", newline="") as stream:
        columns = ["ID", "Language", "MWE", "Previous", "Target", "Next"]
        writer = csv.DictWriter(stream, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(
            row | {"ID": at, "Target": f"{row['Target']} {at}"} for at, row in enumerate(rows)
        )


def main(scratch, runs=2):
    heading("Systems (CPU time, the least of each)", "earlier")
    labeller = ["--train", USES / "train_zero_shot.csv", "--dev", USES / "train_one_shot.csv"]
    for scale in (1, 10):
        (folder := scratch / f"systems-{scale}").mkdir()
        train, test = (
            repeated(EN / f"{split}.cupt", scale, folder / f"{split}.cupt")
            for split in ("train", "test")
        )
        write_uses(uses := folder / "uses.csv", scale)
        (folder / "timed.toml").write_text(DECLARATION)
        (folder / "grid.toml").write_text(GRID)
        files = ["--train", train, "--test", test, "--out", "lexicon"]
        cases = {
            f"run lexicon, {124 * scale:,},000 words": ["run", "lexicon", *files],
            f"predict, lexicon, {71 * scale},000 words": [
                "predict",
                "lexicon",
                test,
                "-o",
                "x.cupt",
            ],
            f"predict, most-frequent, {4491 * scale:,} rows": [
                "predict",
                "labeller",
                uses,
                "-o",
                "x.csv",
            ],
            f"experiment, two lexicons, {124 * scale:,},000 words": ["experiment", "../grid.toml"],
        }
        seconds = {case: [float("inf")] * len(TREES) for case in cases}
        for _ in range(runs):
            for at, tree in enumerate(TREES):
                (own := folder / "work").mkdir()
                # This also makes the store, which only a first command has to.
                cpu_seconds(tree, own, ["run", "most-frequent", *labeller, "--out", "labeller"])
                for case, arguments in cases.items():
                    seconds[case][at] = min(seconds[case][at], cpu_seconds(tree, own, arguments))
                shutil.rmtree(own)
        for case, found in seconds.items():
            report(case, *found)
