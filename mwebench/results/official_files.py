"""Give back an entry's predictions as the files that a shared task takes."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from mwebench import files
from mwebench.benchmarks.declaration import builtin
from mwebench.faults import listed, refusal
from mwebench.identification.align import align_lists
from mwebench.identification.scan import read_cupt
from mwebench.identification.write import with_mwes
from mwebench.idiomaticity.submission import OFFICIAL_NAME, SETTINGS, submission_csv
from mwebench.results import standoff
from mwebench.results.entry import Entry, Run
from mwebench.results.golds import Golds, check_words


def runs_of_seed(entry: Entry, seed: int | None) -> list[Run]:
    """The runs of one seed: by default, each language's first."""
    runs = {run.language: run for run in reversed(entry.runs) if seed in {None, run.seed}}
    if not runs:
        seeds = listed(sorted({run.seed for run in entry.runs}))
        raise refusal(f"{entry.name} has no seed {seed}", f"It has {seeds}.")
    return list(reversed(runs.values()))


def official_files(entries: Sequence[Entry], golds: Golds, seed: int | None) -> dict[str, bytes]:
    """The files by their official names. SemEval's two settings share one."""
    found, rows = {}, []
    for entry in entries:
        for run in runs_of_seed(entry, seed):
            if entry.task.pooled:
                declared = builtin().get(entry.board.benchmark)
                own = SETTINGS[entry.board.split.endswith(SETTINGS[1])]
                setting = (declared and declared.setting) or own
                labels = standoff.read_labels(run.predictions).items()
                rows += [(key, run.language, setting, label) for key, label in labels]
            else:
                source = golds.text(entry, run)
                corpus = read_cupt(source, also=(), plain=True)
                check_words(entry, run, corpus.words.hash)
                mwes = align_lists(corpus, standoff.read_mwes(run.predictions, len(corpus)))
                content = with_mwes(source, corpus, corpus.as_lists(mwes))
                found[f"{run.language}/test.system.cupt"] = content
    if rows:
        # The official template lists every ID for both settings; one not entered stays blank.
        entered = {setting for _, _, setting, _ in rows}
        blank = [
            (*row[:2], other, "") for other in SETTINGS if other not in entered for row in rows
        ]
        ordered = sorted(rows + blank, key=lambda row: SETTINGS.index(row[2]))
        found[OFFICIAL_NAME] = submission_csv(ordered).encode()
    return found


def write_official(found: Mapping[str, bytes], target: Path, overwrite: bool) -> list[Path]:
    """Write a zip, the one file or a folder, as the target's name says."""
    if target.suffix.lower() == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in found.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        contents = {target: buffer.getvalue()}
    elif target.suffix.lower() in {".cupt", ".csv"}:
        if len(found) > 1:
            raise refusal(f"there are {len(found)} files to write", "Name a folder or a zip.")
        if not next(iter(found)).endswith(target.suffix.lower()):
            raise refusal(
                f"these predictions are not a {target.suffix} file",
                f"They are {next(iter(found))}.",
            )
        contents = {target: next(iter(found.values()))}
    else:
        contents = {target / name: content for name, content in found.items()}
    for path, content in contents.items():
        if path.exists() and not overwrite and path.read_bytes() != content:
            raise refusal("the file exists", "Add --replace to overwrite it.", str(path))
    for path, content in contents.items():
        files.write(path, content)
    return list(contents)
