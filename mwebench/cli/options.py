"""Options that several commands share, and how they print."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from mwebench.base import files
from mwebench.base.faults import refusal
from mwebench.base.home import tell
from mwebench.render.formats import FORMATS, Document, render
from mwebench.render.table import Table

F = TypeVar("F", bound=Callable[..., Any])

out_option = click.option(
    "-o", "--out", type=click.Path(path_type=Path), help="Write here, not to standard output."
)


def show(
    content: Document | Sequence[Table], form: str = "table", notes: Iterable[str] = ()
) -> None:
    """Results go to standard output, and notes to standard error."""
    for note in dict.fromkeys(notes):
        tell(note)
    click.echo(render(content, form), nl=False)


def check_out(out: Path | None, *inputs: str | None) -> None:
    """Refuse, before any work is done, an --out that is a folder or one of the inputs."""
    if out and out.is_dir():
        raise refusal("this is a folder", "Name a file.", str(out))
    for path in map(Path, filter(None, inputs)):
        if out and out.is_file() and path.exists() and out.samefile(path):
            raise refusal("that would overwrite the input", "Name another file.", str(out))


def put(content: bytes, out: Path | None) -> None:
    if out:
        files.write(out, content)
    else:
        click.echo(content, nl=False)


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    found = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not (equals and key.strip()):
            raise click.UsageError(f"{option} takes KEY=VALUE.")
        found[key.strip()] = value.strip()
    return found


def format_option(official: bool = False) -> Callable[[F], F]:
    """Every output format; `official` only for what a shared task's script prints too."""
    names = [name for name in FORMATS if official or name != "official"]
    choices = click.Choice(names, case_sensitive=False)
    return click.option("--format", "form", type=choices, default="table", help="Output format.")


def benchmark_options() -> Callable[[F], F]:
    return together(
        click.option("--benchmark", metavar="NAME", help="Such as parseme-1.2, or a .toml file."),
        click.option("--lang", multiple=True, metavar="CODE", help="Such as GA, or GA,DE."),
        click.option("--split", metavar="NAME", help="dev, eval or test."),
    )


def gold_options() -> Callable[[F], F]:
    """The arguments of `GoldSpec.of`."""
    return together(
        click.option("--gold", metavar="FILE", help="A gold file of your own."),
        click.option("--train", multiple=True, metavar="FILE", help="Seen data; repeatable."),
        benchmark_options(),
    )


def resampling_options(resamples: int = 1000) -> Callable[[F], F]:
    return together(
        click.option("--resamples", default=resamples, show_default=True, help="For intervals."),
        click.option("--seed", default=0, show_default=True, help="Seed of the resampling."),
    )
