"""`mwebench compare` and `errors`."""

from collections.abc import Sequence
from typing import Any

import click

from mwebench.cli import options


@click.command()
@click.argument("systems", metavar="A B ...", nargs=-1, required=True)
@options.gold_options()
@click.option(
    "--metric", "metrics", multiple=True, help="To test, such as token or VID; repeatable."
)
@click.option("--name", "names", multiple=True, help="What to call each system, in order.")
@options.format_option()
@options.resampling_options(10_000)
def compare(
    systems: Sequence[str],
    metrics: Sequence[str],
    names: Sequence[str],
    form: str,
    resamples: int,
    seed: int,
    **gold_options: Any,
) -> None:
    """Test whether systems differ. Each is a file, a folder, a zip or a saved name."""
    from mwebench.analysis.comparison import compare_given
    from mwebench.analysis.outputs import OutputFinder
    from mwebench.render.comparisons import comparison_document
    from mwebench.stats.resampling import Resampling

    finder = OutputFinder(**gold_options)
    found = compare_given(systems, names, metrics, finder, Resampling(resamples, seed))
    options.show(comparison_document(found), form, found.notes)


@click.command()
@click.argument("predictions", metavar="PRED")
@options.gold_options()
@click.option("--kind", "kinds", multiple=True, help="missed, spurious, partial or category.")
@click.option("--slice", "slices", multiple=True, help="Such as unseen or discontinuous.")
@click.option("--category", "categories", multiple=True, help="Such as VID.")
@click.option("--lemma", "lemmas", multiple=True, help="A lemma that the MWE must have.")
@click.option("--system-seed", type=int, help="Which seed of a saved entry; the first by default.")
@click.option("--limit", type=click.IntRange(0), default=30, help="Mistakes shown; 0 for all.")
@options.format_option()
def errors(
    predictions: str,
    kinds: Sequence[str],
    slices: Sequence[str],
    categories: Sequence[str],
    lemmas: Sequence[str],
    system_seed: int | None,
    limit: int,
    form: str,
    **gold_options: Any,
) -> None:
    """List the mistakes of a file or a saved entry, each in its sentence."""
    from mwebench.analysis.mistakes import Filter, list_errors
    from mwebench.analysis.outputs import OutputFinder
    from mwebench.render.errors import errors_document

    finder, wanted = OutputFinder(**gold_options), Filter(kinds, slices, categories, lemmas)
    found = list_errors(finder.only(predictions), wanted, finder.spec.languages, system_seed)
    options.show(errors_document(found, limit), form, found.notes)
