"""What the scoring program runs on Codabench. Its output is shown to the team."""

import json
import sys
from pathlib import Path

from msgspec.structs import replace

from mwebench.base import files
from mwebench.base.faults import InputError
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.hosting.hidden_gold import HiddenGold
from mwebench.render.formats import render
from mwebench.render.table import Cell, Table, percent
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score, with_skipped

_OFFICIAL_NAMES = {
    "mwe": "Global MWE-based",
    "token": "Global Token-based",
    "unseen": "Unseen MWE-based",
}


def score(given: Path, output: Path) -> None:
    """Score `given/res` on `given/ref`. A language that the submission skips counts as 0."""
    reference = given.resolve() / "ref"
    try:
        benchmark = replace(find_benchmark(reference / "task.toml"), folder=str(reference / "data"))
        gold = HiddenGold(benchmark, (reference / "split.txt").read_text())
    except InputError:
        sys.exit("The reference data cannot be read. Tell the organisers.")
    try:
        report = gold.evaluate(given / "res").report(Resampling(0))
    except InputError as error:
        sys.exit(str(error))
    metrics, figures = gold.task.metrics, {}
    rows: list[list[Cell]] = []
    for metric in dict.fromkeys([report.main_metric, *metrics.headline]):
        counting = [code for code in gold.golds if metric in gold.metrics[code]]
        if not counting:
            continue
        scored = sum(code in report.languages for code in counting)
        own = report.scores.get(metric, Score())
        overall = with_skipped(metrics, own, scored, len(counting) - scored) or Score()
        name = _OFFICIAL_NAMES.get(metric, metrics.title(metric))
        for letter, figure in zip("PRF", overall, strict=False):
            figures[f"{name} {letter}"] = 100 * (figure or 0)
        each = (report.languages.get(code, {}).get(metric, Score()).f1 for code in gold.golds)
        rows.append([name, percent(overall.f1 or 0), *map(percent, each)])
    files.write(output / "scores.json", json.dumps(figures, indent=1))
    title = "F1 in percent, a skipped language counting as 0"
    table = Table(title, ["Metric", "Overall", *gold.golds], rows)
    files.write(output / "detailed_results.html", render([table], "html"))
