"""Check a task's data before its release, and write the files that teams get."""

import csv
import io
from pathlib import Path

from mwebench import files
from mwebench.benchmarks.declaration import Part
from mwebench.benchmarks.stats import statistics
from mwebench.faults import refusal
from mwebench.hosting.desk import Desk
from mwebench.identification.scan import read_cupt
from mwebench.identification.write import with_mwes
from mwebench.idiomaticity.judge import part_uses
from mwebench.render.table import Cell, Table
from mwebench.sources import Source


def check(desk: Desk, out: Path) -> list[Table]:
    """Sizes and overlaps. `out` gets the blind file of each split that a phase scores."""
    desk.check_gold()
    benchmark = desk.benchmark
    scored = {phase.split for phase in desk.rules.phases}
    rows: list[list[Cell]] = []
    for part in (part for part in benchmark.parts() if part.split.name in scored):
        seen = {text for other in part.seen for text in _texts(other)}
        texts = _texts(part)
        rows.append(
            [part.language, part.split.name, len(texts), sum(text in seen for text in texts)]
        )
        path = (out / part.gold.relative).with_suffix(f".blind{part.gold.path.suffix}")
        if path.resolve() in {other.gold.path.resolve() for other in benchmark.parts()}:
            raise refusal("that would overwrite the gold", "Name another --out.", str(path))
        files.write(path, _blind(part))
    columns = ["Language", "Split", "Sentences", "Also in its training data"]
    return [
        statistics(benchmark, benchmark.parts()),
        Table("Shared sentences", columns, rows, [f"The blind files are in {out}."]),
    ]


def _texts(part: Part) -> list[str]:
    if part.benchmark.task.pooled:
        uses = part_uses(part, True)
        if not all(use.target for use in uses):
            remedy = "Add MWE and Target columns, or name their file as the split's `inputs`."
            raise refusal("it has no sentences", remedy, str(part.gold.path))
        return [use.target for use in uses if use.language == part.language]
    words = read_cupt(part.gold.path, also=()).words
    bounds = words.starts.tolist()
    return [
        "".join(words.normal_forms.text(bounds[at], bounds[at + 1]))
        for at in range(len(bounds) - 1)
    ]


def _blind(part: Part) -> bytes:
    if not part.benchmark.task.pooled:
        source = Source.of(part.gold.path)
        return with_mwes(source, read_cupt(source, also=()), None)
    text = io.StringIO()
    rows = [(u.id, u.language, u.mwe, u.previous, u.target, u.next) for u in part_uses(part, True)]
    csv.writer(text).writerows([("ID", "Language", "MWE", "Previous", "Target", "Next"), *rows])
    return text.getvalue().encode()
