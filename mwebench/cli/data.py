"""`mwebench data`: the benchmarks on this machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mwebench.base.faults import Fault, InputError, counted, refusal
from mwebench.base.home import home, tell
from mwebench.base.languages import language_codes
from mwebench.cli import options

if TYPE_CHECKING:
    from mwebench.benchmarks.declaration import Benchmark, Part


@click.group()
def data() -> None:
    """List, download, import and describe benchmark data."""


@data.command("list")
@options.format_option()
def list_(form: str) -> None:
    """Show the benchmarks, and which of their splits are here."""
    from mwebench.render.datasets import inventory

    options.show([inventory()], form)
    tell(f"Data is kept in {home() / 'data'}")


def _parts(benchmark: "Benchmark", lang: Sequence[str], split: str | None) -> "list[Part]":
    languages = [benchmark.language(code) for code in language_codes(lang)]
    name = benchmark.split(split).name if split else None
    return [
        part
        for part in benchmark.parts()
        if part.language in (languages or benchmark.languages) and name in {None, part.split.name}
    ]


@data.command()
@click.argument("name", metavar="BENCHMARK", required=False)
@options.benchmark_options()
def fetch(name: str | None, benchmark: str | None, lang: Sequence[str], split: str | None) -> None:
    """Download a benchmark's files that are not here yet."""
    from mwebench.benchmarks.declaration import find_benchmark
    from mwebench.data.obtaining import obtain

    if not (name := name or benchmark):
        raise click.UsageError("Name a benchmark; `mwebench data list` shows them.")
    parts = _parts(find_benchmark(name), lang, split)
    parts += [other for part in parts for other in part.seen]
    files = {file.path: file for part in parts for file in part.files if file.published}
    faults: list[Fault] = []
    for file in files.values():
        try:
            obtain(file)
        except InputError as error:
            faults += error.faults
            if len(faults) >= 3:
                break
    if faults:
        raise InputError(*faults)
    click.echo(f"{counted(len(files), 'file')} of {name} on this machine.")


@data.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Replace files that are here with other content.")
@click.option(
    "--benchmark", metavar="NAME", help="Which benchmark the files are, if it is not plain."
)
def add(folder: Path, replace: bool, benchmark: str | None) -> None:
    """Import official files from FOLDER, such as a clone of a task's repository."""
    from mwebench.benchmarks.declaration import find_benchmark
    from mwebench.data.importing import add_folder

    imported = add_folder(folder, replace, find_benchmark(benchmark) if benchmark else None)
    if not (imported.added or imported.present or imported.faults):
        remedy = "It should hold files such as 1.2/GA/test.cupt or SubTaskA/Data/dev.csv."
        remedy += " For LANG/test.cupt alone, give --benchmark."
        raise refusal("there are no benchmark files in it", remedy, str(folder))
    for file in imported.added:
        tell(f"Added {file.part.benchmark.folder}/{file.relative}")
    click.echo(
        f"{counted(len(imported.added), 'file')} added, {len(imported.present)} already here."
    )
    if imported.faults:
        raise InputError(*imported.faults)


@data.command()
@click.argument("names", metavar="[BENCHMARK | FILE...]", nargs=-1)
@options.benchmark_options()
@options.format_option()
def stats(
    names: Sequence[str], benchmark: str | None, lang: Sequence[str], split: str | None, form: str
) -> None:
    """Count the sentences, MWEs and categories of files, or of the splits that are here."""
    from mwebench.benchmarks.declaration import builtin, find_benchmark
    from mwebench.render.datasets import file_statistics, statistics

    if len(names) > 1 or (names and names[0] not in builtin() and _is_file(names[0])):
        if benchmark or split:
            raise click.UsageError("--benchmark and --split are not for files.")
        tables = [file_statistics(names, language_codes(lang))]
    elif name := names[0] if names else benchmark:
        declared = find_benchmark(name)
        tables = [statistics(declared, _parts(declared, lang, split))]
    else:
        codes = language_codes(lang)
        tables = [
            statistics(
                one,
                (
                    part
                    for part in one.parts()
                    if part.language in (codes or one.languages)
                    and split in {None, part.split.name}
                ),
            )
            for one in builtin().values()
        ]
    if not any(table.rows for table in tables):
        remedy = "Run `mwebench data fetch BENCHMARK` or `mwebench data add FOLDER`."
        raise refusal("none of that data is on this machine", remedy)
    options.show([table for table in tables if table.rows], form)


def _is_file(name: str) -> bool:
    """Whether it is meant as a file of data. `parseme-1.9` is a mistyped benchmark."""
    path = Path(name)
    looks_like_one = name == "-" or path.is_file() or path.suffix[1:].isalpha()
    return looks_like_one and path.suffix.lower() != ".toml"
