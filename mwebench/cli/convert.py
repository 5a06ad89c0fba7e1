"""`mwebench convert`."""

from pathlib import Path

import click

from mwebench.base.home import tell
from mwebench.base.sources import Source
from mwebench.cli import options
from mwebench.tasks.identification import converting
from mwebench.tasks.identification.formats.registry import FORMATS


@click.command()
@click.argument("file")
@click.option("--onto", metavar="FILE", help="The test file that the predictions are for.")
@click.option(
    "--to",
    type=click.Choice([form.name for form in FORMATS], case_sensitive=False),
    help="The format to write; by default, the one that the suffix of --out names.",
)
@options.out_option
def convert(file: str, onto: str | None, to: str | None, out: Path | None) -> None:
    """Write a file of MWEs in another format.

    With no format named, .cupt becomes tags, and all else .cupt or the format of --onto.
    """
    options.check_out(out, file, onto)
    named = [form for form in FORMATS if form.name == to]
    named += [form for form in FORMATS if out and out.suffix.lower() in form.suffixes]
    target = Source.of(onto) if onto else None
    content, notes = converting.convert(Source.of(file), target, next(iter(named), None))
    options.put(content, out)
    for note in notes:
        tell(note)
