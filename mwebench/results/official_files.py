"""Give back an entry's predictions as the files that a shared task takes."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from mwebench.base import files
from mwebench.base.faults import listed, refusal
from mwebench.base.home import tell
from mwebench.results.entry import Entry, Run
from mwebench.results.saved_golds import SavedGolds, benchmark_of
from mwebench.tasks.interface import Submitted
from mwebench.tasks.registry import TASKS


def runs_of_seed(entry: Entry, seed: int | None) -> list[Run]:
    """The runs of one seed: by default, each language's first."""
    runs = {run.language: run for run in reversed(entry.runs) if seed in {None, run.seed}}
    if not runs:
        seeds = listed(sorted({run.seed for run in entry.runs}))
        raise refusal(f"{entry.name} has no seed {seed}", f"It has {seeds}.")
    return list(reversed(runs.values()))


def official_files(
    entries: Sequence[Entry], golds: SavedGolds, seed: int | None
) -> dict[str, bytes]:
    """The files by their official names. Several entries must be settings of one split."""
    for entry in entries:
        found = {run.language for run in runs_of_seed(entry, seed)}
        if lacking := [code for code in entry.languages if code not in found]:
            tell(f"{entry.name} has no seed {seed} for {listed(lacking)}, so that is left out.")
    settings = list(map(_setting, entries))
    splits = {entry.board.split for entry in entries}
    if len(entries) > 1 and (len(splits) > 1 or len(set(settings) - {None}) < len(entries)):
        cause = f"{entries[0].name} has entries for {listed(entry.board for entry in entries)}"
        raise refusal(cause, "Choose one with --benchmark and --split.")
    outputs = [
        Submitted(
            benchmark_of(entry),
            setting,
            run.language,
            run.predictions,
            partial(golds.text, entry, run),
        )
        for entry, setting in zip(entries, settings, strict=True)
        for run in runs_of_seed(entry, seed)
    ]
    return entries[0].task.official_files(outputs)


def _setting(entry: Entry) -> str | None:
    """Its benchmark's or, for a user's own gold, the one that its split's name has."""
    if benchmark := benchmark_of(entry):
        return benchmark.setting
    return next((name for name in entry.task.settings if name in entry.board.split), None)


def names_official_file(target: Path) -> bool:
    """Whether a path is that of a zip or of one file of predictions, and so of no folder."""
    suffixes = (at for task in TASKS.values() for form in task.formats for at in form.suffixes)
    return target.suffix.lower() in {".zip", *suffixes}


def write_official(found: Mapping[str, bytes], target: Path, overwrite: bool) -> list[Path]:
    """Write a zip, the one file or a folder, as the target's name says."""
    if target.suffix.lower() == ".zip":
        contents = {target: files.zipped(found)}
    elif names_official_file(target):
        if len(found) > 1:
            raise refusal(f"there are {len(found)} files to write", "Name a folder or a zip.")
        ((name, content),) = found.items()
        if not name.endswith(target.suffix.lower()):
            raise refusal(f"these predictions are not a {target.suffix} file", f"They are {name}.")
        contents = {target: content}
    else:
        contents = {target / name: content for name, content in found.items()}
    files.write_unless_taken(contents, overwrite)
    return list(contents)
