"""`mwebench tag`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import click

from mwebench.base import files
from mwebench.base.home import tell
from mwebench.cli.options import check_out, out_option

FORMATS = ("text", "cupt", "jsonl", "csv", "html")


@click.command()
@click.argument("given", metavar="[INPUT]...", nargs=-1)
@click.option("--model", metavar="FOLDER", help="A model that `mwebench run` trained.")
@click.option(
    "--lang", metavar="CODE", help="The text's language: by default EN, or that of --model."
)
@click.option("--lines", is_flag=True, help="Each line is one sentence.")
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Output format; text, or that of the suffix of --out.",
)
@out_option
@click.option("--device", default="auto", help="auto, cpu, mps, cuda or cuda:N.")
def tag(
    given: Sequence[str],
    model: str | None,
    lang: str | None,
    lines: bool,
    form: str | None,
    out: Path | None,
    device: str,
) -> None:
    """Mark the MWEs in plain text, a folder, standard input or CoNLL-U."""
    from mwebench_baselines import progress
    from mwebench_baselines.tagging.inputs import find_inputs
    from mwebench_baselines.tagging.models import load_tagger
    from mwebench_baselines.tagging.stream import Stream
    from mwebench_baselines.tagging.views import VIEWS

    inputs = find_inputs(given or ["-"])
    check_out(out, *(str(one.path) for one in inputs if one.path))
    suffix = out.suffix[1:].lower() if out else ""
    form = form or (suffix if suffix in FORMATS else "text")
    if not given and sys.stdin.isatty():
        tell("Type or paste the text, and end it with Ctrl-D (on Windows, Ctrl-Z and Enter).")
    stream = Stream(load_tagger(model, lang, device), inputs, VIEWS[form], lines)
    sizes = [one.size for one in inputs]
    total = None if None in sizes else sum(filter(None, sizes))
    # Results that scroll by in the terminal show the progress themselves.
    showing = progress.hidden() if not out and sys.stdout.isatty() else nullcontext()
    with _writing(out) as target, showing, progress.progress("Tagging", total) as advance:
        for part in stream.output(advance):
            # Off a terminal, click removes the text view's colours. Other views stay as they are.
            click.echo(part, target, nl=False, color=None if form == "text" else True)


@contextmanager
def _writing(out: Path | None) -> Iterator[IO[str] | None]:
    """A file takes the place of `out` only when it is whole. A pipe is written as it comes."""
    if not out:
        yield None
        return
    is_pipe = out.exists() and not out.is_file()
    with (
        nullcontext(out) if is_pipe else files.replacing(out) as path,
        path.open("w", encoding="utf-8", newline="") as target,
    ):
        yield target
