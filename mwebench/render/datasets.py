"""Tables of what is on this machine, and of what the splits hold."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from mwebench.base.faults import InputError
from mwebench.benchmarks.declaration import Benchmark, Part, builtin
from mwebench.data.loading import GoldLoader, files_of
from mwebench.render.table import Cell, Percent, Table


def is_here(part: Part) -> bool:
    return all(file.path.is_file() for file in files_of(part, labelled=False))


def inventory() -> Table:
    rows: list[list[Cell]] = []
    for benchmark in builtin().values():
        here: dict[str, list[str]] = {}
        for part in filter(is_here, benchmark.parts()):
            labelled = "" if part.gold.path.is_file() else " (no gold)"
            here.setdefault(part.language, []).append(part.split.name + labelled)
        rows += [[benchmark.name, language, ", ".join(splits)] for language, splits in here.items()]
        if absent := [language for language in benchmark.languages if language not in here]:
            rows.append([benchmark.name, " ".join(absent), "none"])
    return Table("Benchmarks", ["Benchmark", "Languages", "Splits on this machine"], rows)


def statistics(benchmark: Benchmark, parts: Iterable[Part]) -> Table:
    """The sizes of the parts that are on this machine."""
    rows = []
    for part in filter(is_here, parts):
        loader, seen = GoldLoader(download=False), None
        with suppress(InputError):
            seen = loader.seen(part)
        sizes = loader.dataset(part, labelled=False).statistics(seen)
        rows.append({"Language": part.language, "Split": part.split.name, **sizes})
    return statistics_table(benchmark.name, rows)


def statistics_table(title: str, rows: Iterable[Mapping[str, int | float | str | None]]) -> Table:
    """From what `Dataset.statistics` gives, after any columns that say whose it is."""
    cells = [
        {at: Percent(v) if isinstance(v, float) else v for at, v in row.items()} for row in rows
    ]
    return Table(title, list(cells[0]) if cells else [], [list(row.values()) for row in cells])
