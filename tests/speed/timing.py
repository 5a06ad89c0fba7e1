"""Shared by the benchmarks: timing whole commands, and the conllu baseline."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
GA = DATA / "parseme" / "1.2" / "GA"
OUTPUTS = DATA / "system-outputs" / "parseme-1.2"
MWEBENCH = [str(Path(sys.executable).with_name("mwebench"))]

PARSE = """
import sys, conllu
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as stream:
        for _ in conllu.parse_incr(stream):
            pass
"""


def command(arguments, runs=5):
    """The median seconds and the peak megabytes of a whole command."""
    seconds, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        if status:
            raise RuntimeError(errors.decode())
        peak = max(peak, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
    return statistics.median(seconds), peak


def call(function, runs=5):
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def conllu_baseline(files, runs=5):
    return command([sys.executable, "-c", PARSE, *files], runs)[0]


def ga_baseline():
    prediction = OUTPUTS / "MTLB-STRUCT.open" / "GA" / "test.system.cupt"
    return conllu_baseline([GA / "test.cupt", prediction, GA / "train.cupt", GA / "dev.cupt"])


def report(case, ours, baseline=None, note=""):
    against = f"{baseline:9.3f} s {baseline / ours:7.1f}x" if baseline else " " * 20
    print(f"{case:<52}{ours:9.4f} s {against}  {note}", flush=True)


def heading(title, baseline):
    print(f"\n{title:<52}{'mwebench':>11} {baseline:>11}", flush=True)
