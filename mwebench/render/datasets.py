"""Tables of what is on this machine, and of what the splits hold."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from mwebench.analysis.annotated_files import read_files
from mwebench.base.faults import InputError
from mwebench.base.languages import UNKNOWN_LANGUAGE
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


def file_statistics(paths: Sequence[str], languages: Sequence[str]) -> Table:
    """The sizes of the user's own files, with a row for each language that one names."""
    files = read_files(paths, languages)[1]
    rows = [
        {"File": name, "Language": None if code == UNKNOWN_LANGUAGE else code}
        | dataset.only(code).statistics(None)
        for name, dataset in files.items()
        for code in dataset.languages
    ]
    table = statistics_table("Files", rows)
    columns = [(name, [row[at] for row in table.rows]) for at, name in enumerate(table.columns)]
    return Table.of_columns(table.title, columns)


def statistics_table(title: str, rows: Iterable[Mapping[str, int | float | str | None]]) -> Table:
    """From what `Dataset.statistics` gives, after any columns that say whose it is."""
    cells = [
        {at: Percent(v) if isinstance(v, float) else v for at, v in row.items()} for row in rows
    ]
    return Table(title, list(cells[0]) if cells else [], [list(row.values()) for row in cells])
