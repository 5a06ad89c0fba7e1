"""`mwebench concordance` and `mwebench agree`."""

from collections.abc import Sequence
from pathlib import Path

import click

from mwebench.base.faults import refusal
from mwebench.base.files import write_unless_taken
from mwebench.base.home import tell
from mwebench.base.languages import language_codes
from mwebench.cli import options

_lang_option = click.option(
    "--lang", multiple=True, metavar="CODE", help="For tables of labels, only these languages."
)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--lemma", "lemmas", multiple=True, help="A lemma that the MWE must have.")
@click.option("--category", "categories", multiple=True, help="Such as VID; repeatable.")
@click.option("--top", type=click.IntRange(1), help="Only this many expressions.")
@click.option("--uses", type=click.IntRange(0), help="The most uses of each; 0 for counts alone.")
@_lang_option
@options.format_option()
def concordance(
    files: Sequence[str],
    lemmas: Sequence[str],
    categories: Sequence[str],
    top: int | None,
    uses: int | None,
    lang: Sequence[str],
    form: str,
) -> None:
    """List the expressions of annotated files by frequency, each with its uses."""
    from mwebench.analysis.annotated_files import read_files
    from mwebench.analysis.concordance import concordance_of
    from mwebench.analysis.mistakes import Filter
    from mwebench.render.concordances import concordance_document

    wanted = Filter(categories=categories, lemmas=lemmas)
    found = concordance_of(*read_files(files, language_codes(lang)), wanted)
    options.show(concordance_document(found, top, uses), form, found.notes)


@click.command()
@click.argument("files", metavar="A B...", nargs=-1, required=True)
@click.option(
    "--merge",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write one .cupt file, with the disputes left open.",
)
@click.option("--replace", is_flag=True, help="Let --merge overwrite a file.")
@click.option("--limit", type=click.IntRange(0), default=30, help="Disagreements shown; 0 for all.")
@_lang_option
@options.resampling_options()
@options.format_option()
def agree(
    files: Sequence[str],
    merge: Path | None,
    replace: bool,
    limit: int,
    lang: Sequence[str],
    resamples: int,
    seed: int,
    form: str,
) -> None:
    """Measure the agreement between annotators' files, and list their disagreements."""
    from mwebench.analysis.agreement import agreement_of
    from mwebench.analysis.annotated_files import read_files
    from mwebench.render.agreements import agreement_document
    from mwebench.stats.resampling import Resampling

    if len(files) < 2:
        raise click.UsageError("Give at least two files, one for each annotator.")
    options.check_out(merge, *files)
    resampling = Resampling(resamples, seed)
    found = agreement_of(*read_files(files, language_codes(lang)), resampling)
    if merge:
        content = found.merged_file()
        if merge.suffix.lower() != ".cupt":
            raise refusal("the merged file is a .cupt file", "End its name in .cupt.", str(merge))
        write_unless_taken({merge: content}, replace)
    options.show(agreement_document(found, limit), form, found.notes)
    if merge:
        tell(f'Wrote {merge}. Search it for "# adjudication", and fill in each "_".')
