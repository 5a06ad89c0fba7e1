"""A small file or a large option takes under 500 MB, or is refused with the limit that it passes."""

import json
import re
import subprocess
import sys
from itertools import combinations, islice
from pathlib import Path

import pytest

from tests.helpers import HEADER, write
from tests.toy import f1, marked, save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")

MOST_MB = 500
# A child's ru_maxrss starts from its parent's size, so the child reports its own high-water
# mark. It stops itself once that is too high, so that a failure is quick and harms nothing else.
MEASURED = rf"""
import atexit, os, pathlib, re, runpy, threading, time

def peak():
    return int(re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1]) / 1000

def report():
    pathlib.Path("peak").write_text(str(peak()))

def watch():
    while peak() < {MOST_MB}:
        time.sleep(0.02)
    report()
    os._exit(3)

atexit.register(report)
threading.Thread(target=watch, daemon=True).start()
runpy.run_module("mwebench", run_name="__main__")
"""


def within_memory(*arguments):
    """What the command printed, or None if it refused and named a limit."""
    command = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    megabytes = float(Path("peak").read_text())
    assert megabytes < MOST_MB
    if not done.returncode:
        return done.stdout
    assert "Traceback" not in done.stderr
    assert re.search(r"limit|at most|more than|up to|from \d", done.stderr), done.stderr
    assert re.search(r"\d\d", done.stderr)
    return None


def sentence(name, length, mwes):
    """A file of one sentence. Each MWE is its word IDs in order."""
    codes = [[] for _ in range(length + 1)]
    for number, (first, *others) in enumerate(mwes, 1):
        codes[first].append(f"{number}:VID")
        for word in others:
            codes[word].append(str(number))
    blank = "\t_" * 7
    rows = (
        f"{at}\tw{at}\tw{at}{blank}\t{';'.join(codes[at]) or '*'}\n" for at in range(1, length + 1)
    )
    return write(name, HEADER + "".join(rows) + "\n")


def check(command, files, correct, total):
    """Each side has `total` MWEs, and the others than the `correct` pair up as partial matches."""
    printed = within_memory(command, *files, "--format", "json")
    if printed is not None and command == "score":
        found = json.loads(printed)["results"][0]["scores"]["mwe"]["f1"]
        assert found == pytest.approx(correct / total)
    elif printed is not None:
        totals = json.loads(printed)["totals"]
        assert (totals["correct"], totals["partial"]) == (correct, total - correct)


@pytest.mark.parametrize("command", ["score", "errors"])
def test_thousands_of_overlapping_mwes(command):
    """Every MWE has the first eight words, and two of the others."""
    mwes = [(*range(1, 9), *pair) for pair in islice(combinations(range(9, 100), 2), 3500)]
    files = [sentence("pred.cupt", 100, mwes[1500:]), "--gold"]
    check(command, [*files, sentence("gold.cupt", 100, mwes[:2000])], 500, 2000)


def test_a_hundred_overlapping_mwes_in_each_of_many_sentences():
    mwes = [(*range(1, 9), *pair) for pair in islice(combinations(range(9, 40), 2), 175)]
    for name, some in {"gold.cupt": mwes[:100], "pred.cupt": mwes[75:]}.items():
        write(name, HEADER + sentence(name, 40, some).read_text().removeprefix(HEADER) * 300)
    check("score", ["pred.cupt", "--gold", "gold.cupt"], 25 * 300, 100 * 300)


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_errors_in_a_very_long_sentence(form):
    starts = range(1, 100_000, 250)
    gold = sentence("gold.cupt", 100_000, [(at, at + 1) for at in starts])
    prediction = sentence("pred.cupt", 100_000, [(at, at + 2) for at in starts])
    printed = within_memory("errors", prediction, "--gold", gold, "--format", form, "--limit", 0)
    assert printed is None or printed.count("partial") >= len(starts)


@pytest.mark.parametrize("command", ["score", "errors"])
def test_wide_mwes_in_a_very_long_sentence(command):
    """Seen MWEs are compared on all the forms from their first word to their last."""
    gold = sentence("gold.cupt", 100_000, [(at, 100_001 - at) for at in range(1, 2001)])
    printed = within_memory(command, gold, "--gold", gold, "--train", gold, "--format", "json")
    if printed is not None and command == "score":
        assert json.loads(printed)["results"][0]["scores"]["identical"]["f1"] == 1
    elif printed is not None:
        assert json.loads(printed)["totals"]["correct"] == 2000


def test_five_seeds_compared_at_a_million_resamples(cli):
    for seed in range(5):
        save(cli, "a", 7 + seed, "--system-seed", seed)
        save(cli, "b", 1 + seed, "--system-seed", seed)
    printed = within_memory("compare", "a", "b", "--resamples", 1_000_000, "--format", "json")
    if printed is not None:
        expected = sum(f1(7 + seed) - f1(1 + seed) for seed in range(5)) / 5
        assert json.loads(printed)["pairs"][0]["difference"] == pytest.approx(expected)


def test_many_systems_compared_at_a_million_resamples():
    files = [write(f"{found}.cupt", marked(found)) for found in range(12, 6, -1)]
    options = ["--gold", files[0], "--resamples", 1_000_000, "--format", "json"]
    printed = within_memory("compare", *files, *options)
    if printed is not None:
        assert json.loads(printed)["pairs"][0]["difference"] == pytest.approx(1 - f1(11))
