"""`mwebench convert`."""

from pathlib import Path

import click

from mwebench import files
from mwebench.faults import counted, refusal
from mwebench.home import tell

out_option = click.option(
    "-o", "--out", type=click.Path(path_type=Path), help="Write here, not to standard output."
)


def check_out(out: Path | None, *inputs: str | None) -> None:
    if (
        out
        and out.exists()
        and any(path and Path(path).exists() and out.samefile(path) for path in inputs)
    ):
        raise refusal("that would overwrite the input", "Name another file.", str(out))


def put(content: bytes, out: Path | None) -> None:
    if out:
        files.write(out, content)
    else:
        click.echo(content, nl=False)


@click.command()
@click.argument("file")
@click.option("--onto", metavar="FILE", help="The .cupt or .conllu file that the tags are for.")
@out_option
def convert(file: str, onto: str | None, out: Path | None) -> None:
    """Turn BIO tags into a .cupt prediction, or a .cupt file into tags."""
    from mwebench.identification.tag_files import to_cupt, to_tags
    from mwebench.sources import Source

    check_out(out, file, onto)
    source = Source.of(file)
    if source.is_cupt and not onto:
        text, lost = to_tags(source)
        put(text.encode(), out)
        if lost:
            tell(
                f"Tags cannot express {counted(lost, 'MWE')}, for overlapping others of a category."
            )
    else:
        content, dropped = to_cupt(source, Source.of(onto) if onto else None)
        put(content, out)
        if dropped:
            tell(f"Dropped {counted(dropped, 'I tag')} with no B of that category before.")
