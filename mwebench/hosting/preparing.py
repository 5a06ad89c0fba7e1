"""Check a task's data before its release, and write the files that teams get."""

from pathlib import Path

from mwebench.base import files
from mwebench.base.faults import refusal
from mwebench.data.loading import GoldLoader
from mwebench.hosting.competition import Competition
from mwebench.render.datasets import statistics
from mwebench.render.table import Cell, Table


def check(desk: Competition, out: Path) -> list[Table]:
    """Sizes and overlaps. `out` gets the blind file of each split that a phase scores."""
    desk.check_gold()
    benchmark, loader = desk.benchmark, GoldLoader(download=False)
    scored = {phase.split for phase in desk.rules.phases}
    rows: list[list[Cell]] = []
    for part in (part for part in benchmark.parts() if part.split.name in scored):
        seen = {text for other in part.seen for text in loader.dataset(other).texts()}
        texts = loader.dataset(part).texts()
        rows.append(
            [part.language, part.split.name, len(texts), sum(text in seen for text in texts)]
        )
        path = (out / part.gold.relative).with_suffix(f".blind{part.gold.path.suffix}")
        if path.resolve() in {other.gold.path.resolve() for other in benchmark.parts()}:
            raise refusal("that would overwrite the gold", "Name another --out.", str(path))
        files.write(path, desk.task.read_dataset(loader.dataset(part).sources[-1]).blind_file())
    columns = ["Language", "Split", "Sentences", "Also in its training data"]
    return [
        statistics(benchmark, benchmark.parts()),
        Table("Shared sentences", columns, rows, [f"The blind files are in {out}."]),
    ]
