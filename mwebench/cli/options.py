"""Options that several commands share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

TABLE_FORMATS = ("table", "json", "markdown", "latex", "csv")
SCORE_FORMATS = (*TABLE_FORMATS, "official")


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


def format_option(*formats: str) -> Callable[[F], F]:
    choices = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "form", type=choices, default="table", help="Output format.")


def benchmark_options() -> Callable[[F], F]:
    return together(
        click.option("--benchmark", metavar="NAME", help="Such as parseme-1.2, or a .toml file."),
        click.option("--lang", multiple=True, metavar="CODE", help="Such as GA, or GA,DE."),
        click.option("--split", metavar="NAME", help="dev, eval or test."),
    )


def gold_options() -> Callable[[F], F]:
    """The options of `Scorer` that say what the gold is."""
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
