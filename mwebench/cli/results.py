"""`mwebench results`: rankings, and looking after the saved entries."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from mwebench.base.faults import InputError, counted, listed, printable, refusal
from mwebench.base.home import tell
from mwebench.base.languages import language_codes
from mwebench.cli import options, publishing

if TYPE_CHECKING:
    from mwebench.results.catalogue import Catalogue, Key
    from mwebench.results.saved_golds import SavedGolds

_board_options = options.together(
    click.option("--benchmark", metavar="NAME", help="Only entries for this benchmark."),
    click.option("--split", metavar="NAME", help="Only entries for this split."),
)
_own_gold_options = options.together(
    click.option("--gold", metavar="FILE", help="Use this gold file."),
    click.option("--train", multiple=True, metavar="FILE", help="Its seen data; repeatable."),
)


def _say(text: str) -> None:
    click.echo(printable(text))


@click.group(invoke_without_command=True)
@options.benchmark_options()
@click.option(
    "--metric", "metrics", multiple=True, help="Such as token, unseen or VID; repeatable."
)
@click.option("--track", help="Only entries of this track, such as closed.")
@click.option("--mine", is_flag=True, help="Only the store: no shipped or reported entries.")
@options.format_option(official=True)
@click.pass_context
def results(
    context: click.Context,
    benchmark: str | None,
    lang: Sequence[str],
    split: str | None,
    metrics: Sequence[str],
    track: str | None,
    mine: bool,
    form: str,
) -> None:
    """Rank the stored and shipped entries, beside the published figures."""
    if context.invoked_subcommand:
        for option in context.command.params:
            if context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"Put {option.opts[-1]} after the subcommand.")
        return
    from mwebench.render.rankings import rankings_document
    from mwebench.results.catalogue import SHIPPED, Catalogue
    from mwebench.results.ranking import rank_boards

    catalogue = Catalogue(shipped=None if mine else SHIPPED)
    rankings = [
        ranking
        for metric in dict.fromkeys(metrics or [""])
        for ranking in rank_boards(catalogue, benchmark, split, metric, language_codes(lang), track)
    ]
    if not rankings:
        tell("There are no such entries. `mwebench score PRED --save NAME` stores one.")
    options.show(rankings_document(rankings), form)


for command in (publishing.table, publishing.plot, publishing.site):
    results.add_command(command)


def _chosen(catalogue: "Catalogue", names: Sequence[str], **board: str | None) -> "list[Key]":
    if names:
        return [key for name in names for key in catalogue.named(name, **board)]
    return [key for key in catalogue.index(**board) if key.origin != "reported"]


def _golds(
    catalogue: "Catalogue",
    benchmark: str | None,
    gold: str | None = None,
    train: Sequence[str] = (),
    download: bool = True,
    current: bool = False,
) -> "SavedGolds":
    from mwebench.benchmarks.declaration import is_declared
    from mwebench.evaluation.gold_spec import GoldSpec
    from mwebench.results.saved_golds import SavedGolds

    if train and not gold:
        raise click.UsageError("--train goes with --gold.")
    spec = GoldSpec.of(gold, train, benchmark if benchmark and is_declared(benchmark) else None)
    return SavedGolds(catalogue.store, spec, download, current)


@results.command()
@click.argument("name")
@click.argument("target", type=click.Path(path_type=Path), required=False)
@_board_options
@click.option("--official", is_flag=True, help="Write the shared task's own files instead.")
@click.option("--system-seed", type=int, help="With --official: which seed; the first by default.")
@click.option("--replace", is_flag=True, help="Overwrite what is there.")
def export(
    name: str,
    target: Path | None,
    official: bool,
    system_seed: int | None,
    replace: bool,
    **board: Any,
) -> None:
    """Write an entry as text under TARGET (default: submissions).

    With --official, or a TARGET that ends in .zip, .cupt, .csv or the like, write its full predictions,
    ready to upload.
    """
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.folders import export_entry
    from mwebench.results.official_files import names_official_file, official_files, write_official

    catalogue = Catalogue()
    keys = catalogue.named(name, **board)
    if official or (target and names_official_file(target)):
        entries = [catalogue.entry(key) for key in keys]
        files = official_files(entries, _golds(catalogue, board["benchmark"]), system_seed)
        written = write_official(files, target or Path("submission.zip"), replace)
    elif system_seed is not None:
        raise click.UsageError("--system-seed goes with --official: an entry has all its seeds.")
    else:
        root = target or Path("submissions")
        written = [export_entry(catalogue.entry(key), root, replace) for key in keys]
    for path in written:
        _say(str(path))


@results.command("import")
@click.argument(
    "folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--replace", is_flag=True, help="Overwrite stored entries that differ.")
@click.option("--benchmark", metavar="FILE", help="The declaration of the entries' benchmark.")
@_own_gold_options
def import_(
    folders: Sequence[Path],
    replace: bool,
    benchmark: str | None,
    gold: str | None,
    train: Sequence[str],
) -> None:
    """Store the exported entries under each FOLDER, checked against the gold that is here."""
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.folders import entry_folders
    from mwebench.results.verifying import read_checked

    catalogue = Catalogue(shipped=None)
    golds = _golds(catalogue, benchmark, gold, train, download=False)
    drafts = [read_checked(found, golds) for root in folders for found in entry_folders(root)]
    if not drafts:
        raise refusal("there is no entry.json there", "Give what `mwebench results export` wrote.")
    for outcome in catalogue.store.save(drafts, replace, as_seed=False):
        _say(outcome)
    if unverified := [entry.name for entry, _ in drafts if not entry.verified]:
        tell(
            f"Unverified, since their gold is not here: {listed(unverified, 6)}. "
            "With the gold, `mwebench results rescore` verifies them."
        )


@results.command()
@click.argument("names", metavar="[NAME|FOLDER]...", nargs=-1)
@_board_options
@_own_gold_options
@click.option("--strict", is_flag=True, help="Also fail if an entry could not be checked.")
def verify(
    names: Sequence[str], gold: str | None, train: Sequence[str], strict: bool, **board: Any
) -> None:
    """Rescore entries (by default all) and report any drift. Changes nothing."""
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.folders import entry_folders, read_entry
    from mwebench.results.verifying import Status, verdict_on

    catalogue = Catalogue()
    golds = _golds(
        catalogue,
        board["benchmark"],
        gold,
        train,
        current=not gold and str(board["benchmark"]).endswith(".toml"),
    )
    folders = [name for name in names if Path(name).is_dir() and entry_folders(Path(name))]
    others = [name for name in names if name not in folders]
    entries = [read_entry(found) for root in folders for found in entry_folders(Path(root))]
    if others or not names:
        entries += map(catalogue.entry, _chosen(catalogue, others, **board))
    tally = dict.fromkeys(Status, 0)
    for entry in entries:
        verdict, reasons, *_ = verdict_on(entry, golds)
        tally[verdict] += 1
        _say(f"{verdict.value}: {entry.name} ({entry.board})")
        if len(reasons) > 6:
            reasons[6:] = [f"and {len(reasons) - 6} more"]
        for reason in reasons:
            _say(f"  {reason}")
    _say(", ".join(f"{count} {verdict.value}" for verdict, count in tally.items()) + ".")
    if (
        tally[Status.DRIFT]
        or (names and not tally[Status.OK])
        or (strict and tally[Status.UNCHECKED])
    ):
        raise SystemExit(1)


@results.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@_board_options
@_own_gold_options
def rescore(names: Sequence[str], gold: str | None, train: Sequence[str], **board: Any) -> None:
    """Score stored entries again, against their benchmark's gold or a revised one."""
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.rescoring import drift, rescored

    catalogue = Catalogue()
    golds = _golds(catalogue, board["benchmark"], gold, train, current=not gold)
    changes = []
    for key in _chosen(catalogue, names, **board):
        if key.origin != "stored" and not names:
            continue
        entry = catalogue.entry(key)
        try:
            after = rescored(entry, golds)
        except InputError as error:
            if names:
                raise
            tell(f"Left {entry.name} ({entry.board}) alone: {error}")
            continue
        moved = drift(entry, after.entry, brief=True)
        if not entry.verified:
            moved.append("it is now verified")
        if moved:
            changes.append((entry if key.origin == "stored" else None, after))
            _say(f"{entry.name} ({entry.board})")
            for line in moved:
                _say(f"  {line}")
    if changes:
        catalogue.store.update(changes)
    _say(f"{counted(len(changes), 'result')} changed.")


@results.command()
@click.argument("name")
@_board_options
def remove(name: str, **board: Any) -> None:
    """Delete an entry from the store. Shipped entries stay."""
    from mwebench.results.catalogue import Catalogue

    catalogue = Catalogue(shipped=None)
    key = catalogue.only(name, **board)
    catalogue.store.remove(key.board, key.name)
    _say(f"Removed {key.name} ({key.board}).")
