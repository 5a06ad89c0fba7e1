"""`make speed`: run the benchmarks named as arguments, or all. They need ../shared/data."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.speed.timing import DATA, MWEBENCH

BENCHMARKS = [
    "scoring",
    "formats",
    "python",
    "results",
    "keeping",
    "corpora",
    "dashboard",
    "tagging",
    "features",
    "systems",
    "training",
]

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the real corpora and system outputs in {DATA}.")
with tempfile.TemporaryDirectory() as scratch:
    os.environ |= {"MWEBENCH_HOME": scratch}
    os.environ.pop("MWEBENCH_DB", None)
    # An installed package has its bytecode, so the timed commands must be able to write theirs.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([*MWEBENCH, "data", "add", DATA], check=True, capture_output=True)
    for name in sys.argv[1:] or BENCHMARKS:
        import_module(f"tests.speed.{name}").main(Path(scratch))
