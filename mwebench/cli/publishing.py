"""`mwebench results table`, `plot` and `site`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mwebench.base import files
from mwebench.base.faults import listed, printable
from mwebench.base.home import tell
from mwebench.base.languages import language_codes
from mwebench.cli import options

_names_argument = click.argument("names", metavar="NAME...", nargs=-1, required=True)


@click.command()
@_names_argument
@options.benchmark_options()
@click.option(
    "--metric", "metrics", multiple=True, help="Such as token, unseen or VID; repeatable."
)
@options.format_option()
@options.resampling_options(10_000)
def table(
    names: Sequence[str],
    lang: Sequence[str],
    metrics: Sequence[str],
    form: str,
    resamples: int,
    seed: int,
    **board: Any,
) -> None:
    """A paper's table: saved and published systems by language, with paired tests."""
    from mwebench.analysis.selection import paired_with_best, select
    from mwebench.render.paper import paper_document
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.saved_golds import SavedGolds
    from mwebench.stats.resampling import Resampling

    catalogue = Catalogue()
    chosen = select(catalogue, names, languages=language_codes(lang), metrics=metrics, **board)
    tests = paired_with_best(chosen, SavedGolds(catalogue.store), Resampling(resamples, seed))
    notes = [*chosen.notes, *(f"Not tested: {why}" for why in tests.untested.values())]
    options.show(
        paper_document(chosen, tests), form, [*notes, *chosen.caveats] if form == "csv" else notes
    )


@click.command()
@_names_argument
@click.option(
    "-o", "--out", required=True, type=click.Path(path_type=Path), help="A .pdf, .svg or .png file."
)
@options.benchmark_options()
@click.option("--metric", help="Such as token, unseen or VID.")
@click.option("--by-language", is_flag=True, help="Draw a heat map by language instead.")
def plot(
    names: Sequence[str],
    out: Path,
    lang: Sequence[str],
    metric: str | None,
    by_language: bool,
    **board: Any,
) -> None:
    """Draw saved and published systems' scores with their intervals, best first."""
    from mwebench.analysis.selection import select
    from mwebench.render.figures import chart_file
    from mwebench.render.paper import paper_chart
    from mwebench.results.catalogue import Catalogue

    options.check_out(out)
    metrics = [metric] if metric else []
    chosen = select(Catalogue(), names, languages=language_codes(lang), metrics=metrics, **board)
    files.write(out, chart_file(paper_chart(chosen, by_language), out))
    own = dict.fromkeys(note for entry in chosen.entries.values() for note in entry.notes)
    for note in (*chosen.notes, *own, *chosen.caveats):
        tell(note)
    tell(f"Drew {chosen.board}, {' '.join(chosen.languages)}.")


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    help="Take this folder's exported entries, not the stored and shipped ones.",
)
@click.option(
    "--benchmark", metavar="FILE", help="With --from: the declaration of their benchmark."
)
@click.option("--gold", metavar="FILE", help="With --from: their gold, if it is your own.")
@click.option("--train", multiple=True, metavar="FILE", help="Its seen data; repeatable.")
@click.option("--title", default="MWE leaderboard", help="The heading of the first page.")
@click.option("--about", default="", help="Text under that heading.")
def site(
    out: Path,
    folder: Path | None,
    benchmark: str | None,
    gold: str | None,
    train: Sequence[str],
    title: str,
    about: str,
) -> None:
    """Write the leaderboard to the folder OUT, as pages that need no server."""
    from mwebench.evaluation.gold_spec import GoldSpec
    from mwebench.render.site import write_site
    from mwebench.results.catalogue import Catalogue, boards_of
    from mwebench.results.folder_catalogue import checked_catalogue
    from mwebench.results.saved_golds import SavedGolds
    from mwebench.results.store import Store

    if train and not gold:
        raise click.UsageError("--train goes with --gold.")
    if not folder:
        if benchmark or gold:
            raise click.UsageError("--benchmark and --gold go with --from.")
        click.echo(printable(str(write_site(Catalogue(), out, title, about))))
        return
    golds = SavedGolds(Store(), GoldSpec.of(gold, train, benchmark))
    with checked_catalogue(folder, golds) as (catalogue, unverified):
        boards = boards_of(key for key in catalogue.index() if key.origin == "stored")
        click.echo(printable(str(write_site(catalogue, out, title, about, boards=boards))))
    if unverified:
        names = listed(dict.fromkeys(unverified), 6)
        tell(f"Shown as unverified: {names}. `mwebench results verify FOLDER` says why.")
