"""`mwebench compare` and `errors`."""

from collections.abc import Sequence
from typing import Any

import click

from mwebench.cli import options
from mwebench.home import tell


@click.command()
@click.argument("systems", metavar="A B ...", nargs=-1, required=True)
@options.gold_options()
@click.option("--metric", multiple=True, help="To test, such as token or VID; repeatable.")
@click.option("--name", "names", multiple=True, help="What to call each system, in order.")
@options.format_option(*options.TABLE_FORMATS)
@options.resampling_options(10_000)
def compare(systems: Sequence[str], form: str, **choice: Any) -> None:
    """Test whether systems differ. Each is a file, a folder, a zip or a saved name."""
    from mwebench import comparison
    from mwebench.render.comparisons import render_comparison

    found = comparison.compare(*systems, **choice)
    for note in found.notes:
        tell(note)
    click.echo(render_comparison(found, form), nl=False)


@click.command()
@click.argument("predictions", metavar="PRED")
@options.gold_options()
@click.option("--kind", "kinds", multiple=True, help="missed, spurious, partial or category.")
@click.option("--slice", "slices", multiple=True, help="Such as unseen or discontinuous.")
@click.option("--category", "categories", multiple=True, help="Such as VID.")
@click.option("--lemma", "lemmas", multiple=True, help="A lemma that the MWE must have.")
@click.option("--system-seed", type=int, help="Which seed of a saved entry; the first by default.")
@click.option("--limit", type=click.IntRange(0), default=30, help="Mistakes shown; 0 for all.")
@options.format_option("table", "json", "csv")
def errors(predictions: str, system_seed: int | None, limit: int, form: str, **given: Any) -> None:
    """List the mistakes of a file or a saved entry, each in its sentence."""
    from mwebench.mistakes import Filter, outcomes_of
    from mwebench.render.errors import render_errors
    from mwebench.subjects import Finder

    kinds = [kind.lower() for kind in given.pop("kinds")]
    slices = [name.lower().replace("-", "_") for name in given.pop("slices")]
    wanted = Filter(kinds, slices, given.pop("categories"), given.pop("lemmas"))
    finder = Finder.of(**given)
    subject = finder.only(predictions)
    outcomes = outcomes_of(subject, finder.scorer.choice.languages, system_seed)
    wanted.check(subject.task, outcomes)
    for note in subject.notes:
        tell(note)
    click.echo(
        render_errors(subject.task, list(filter(wanted.passes, outcomes)), form, limit), nl=False
    )
