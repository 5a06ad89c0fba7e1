"""An entry as a folder of text, for `submissions/`. docs/results.md describes the files."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from mwebench.base import files
from mwebench.base.arrays import digest
from mwebench.base.faults import InputError, refusal
from mwebench.base.languages import is_language_code
from mwebench.base.sources import Source
from mwebench.base.typed_files import read_json, typed
from mwebench.results import counts_text
from mwebench.results.entry import Board, Entry, Run, checked_name
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score
from mwebench.tasks.gold import Hashes
from mwebench.tasks.registry import task_named

FORMAT_VERSION = 2
ENTRY_FILE = "entry.json"
SCORE_COLUMNS = "language metric precision recall f1 low high spread counts".split()
_REMEDY = "Export the entry again."


class _Version(Struct):
    format_version: int


class _Gold(Struct):
    words: Annotated[str, Meta(pattern="^[0-9a-f]{1,64}$")]
    annotations: str
    seen: str | None = None
    text: str | None = None


class _Run(Struct):
    language: str
    seed: Annotated[int, Meta(ge=0, lt=1 << 32)]
    details: dict[str, Any]
    gold_files: list[str] = []


class _Described(Struct):
    """The keys of a description that mwebench itself reads. Any other may be anything."""

    track: str | None = None
    extra: str | None = None
    aligner: str | None = None
    substitutions: dict[str, str] | str = {}


class _About(Struct):
    name: str
    benchmark: str
    split: str
    task: str
    system: dict[str, Any]
    signature: str
    resampling: Resampling
    notes: list[str]
    gold: dict[str, _Gold]
    runs: list[_Run]
    main_metric: str = ""


def slug(text: str) -> str:
    """A folder name that stays in its folder, and differs for different texts."""
    plain = re.sub(r"[^A-Za-z0-9.+_-]+", "-", text).strip("-.")[:60]
    return plain if plain == text else f"{plain or 'entry'}-{digest(text.encode())[:6]}"


def export_entry(entry: Entry, root: Path, overwrite: bool = False) -> Path:
    """Write the entry's four files to `root/BENCHMARK/SPLIT/NAME`, and touch nothing else."""
    folder = root.joinpath(*map(slug, (*entry.board, entry.name)))
    # Names that differ only in case would be one folder on macOS and Windows.
    names = {path.name for path in folder.parent.glob("*")}
    if folder.name not in names and folder.name.lower() in map(str.lower, names):
        folder = folder.with_name(f"{folder.name}-{digest(entry.name.encode())[:6]}")
    texts = _texts(entry)
    if taken := [name for name in texts if (folder / name).exists()]:
        try:
            read_json(folder / ENTRY_FILE, _Version, _REMEDY)
        except InputError:
            cause = f"its {taken[0]} is not part of an exported entry"
            raise refusal(cause, "Move it away, or name another folder.", str(folder)) from None
        with suppress(InputError):
            if _texts(read_entry(folder)) == texts:
                return folder
        if not overwrite:
            raise refusal("it holds another result", "Add --replace to overwrite it.", str(folder))
    for name, text in texts.items():
        files.write(folder / name, text)
    return folder


def _texts(entry: Entry) -> dict[str, str]:
    about = {
        "format_version": FORMAT_VERSION,
        "name": entry.name,
        **entry.board._asdict(),
        "task": entry.task.name,
        "main_metric": entry.main_metric,
        "system": entry.system,
        "signature": entry.signature,
        "resampling": asdict(entry.resampling),
        "notes": entry.notes,
        "gold": {language: hashes._asdict() for language, hashes in entry.hashes.items()},
        "runs": [
            {"language": run.language, "seed": run.seed, "details": run.details}
            | ({"gold_files": run.gold_files} if run.gold_files else {})
            for run in entry.runs
        ],
    }
    scores = [SCORE_COLUMNS] + [
        [language, metric, *_score_cells(found[metric])]
        for language, found in sorted(entry.scores.items())
        for metric in sorted(found, key=entry.task.metrics.order)
    ]

    def sections(columns: Sequence[str], field: str) -> str:
        parts = (f"# {run.language} seed {run.seed}\n{getattr(run, field)}" for run in entry.runs)
        return "\t".join(columns) + "\n" + "".join(parts)

    return {
        ENTRY_FILE: json.dumps(about, indent=1, ensure_ascii=False) + "\n",
        "scores.tsv": "".join("\t".join(row) + "\n" for row in scores),
        "predictions.tsv": sections(entry.task.standoff_columns, "predictions"),
        "counts.tsv": sections(counts_text.COLUMNS, "counts"),
    }


def _score_cells(score: Score) -> list[str]:
    figures = (*score[:3], *(score.interval or (None, None)), score.spread)
    cells = ["" if figure is None else repr(figure) for figure in figures]
    return [*cells, counts_text.tallies_text(score.counts)]


def _score_from(cells: Sequence[str]) -> Score:
    *figures, counts = [*cells, *[""] * 7][:7]
    p, r, f1, low, high, spread = values = [float(cell) if cell else None for cell in figures]
    if not all(0 <= value <= 1 for value in values if value is not None):
        raise ValueError("a score is not between 0 and 1")
    bounds = None if low is None or high is None else (low, high)
    return Score(p, r, f1, bounds, spread, counts_text.parse_tallies(counts))


def entry_folders(root: Path) -> list[Path]:
    if not root.exists():
        raise refusal("there is no such folder", "Check the path.", str(root))
    if not root.is_dir():
        return [root.parent] if root.name == ENTRY_FILE else []
    return sorted(path.parent for path in root.rglob(ENTRY_FILE))


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults = (fault._replace(file=fault.file or str(path)) for fault in error.faults)
        raise InputError(*faults) from error
    except (ValueError, KeyError, TypeError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        cause = f"this is not as `mwebench results export` writes it ({problem[:200]})"
        raise refusal(cause, _REMEDY, str(path)) from error


def _lines(path: Path) -> list[str]:
    """The lines under the header."""
    return [line for line in Source.of(path).text().split("\n")[1:] if line]


def _about(folder: Path) -> _About:
    path = folder / ENTRY_FILE
    content = read_json(path, dict[str, Any], _REMEDY)
    with _parsing(path):
        if typed(content, _Version, _REMEDY).format_version > FORMAT_VERSION:
            raise refusal("it was written by a newer version of mwebench", "Upgrade mwebench.")
        about = typed(content, _About, _REMEDY)
        typed(about.system, _Described, _REMEDY)
        languages = {run.language for run in about.runs}
        if (
            not languages
            or languages != about.gold.keys()
            or not all(map(is_language_code, languages))
        ):
            raise ValueError("the runs are not for the languages of the gold")
        if about.main_metric not in {"", *task_named(about.task).metrics.fixed}:
            raise ValueError("main_metric is no metric of its task")
    return about


def read_listing(folder: Path, metrics: Collection[str] | None = None) -> Entry:
    """An entry with these metrics (None for all) and without its runs."""
    about = _about(folder)
    scores: dict[str, dict[str, Score]] = defaultdict(dict)
    with _parsing(folder / "scores.tsv"):
        for line in _lines(folder / "scores.tsv") if metrics is None or metrics else ():
            language, metric, *cells = line.split("\t")
            if metrics is None or metric in metrics:
                scores[language][metric] = _score_from(cells)
    with _parsing(folder / ENTRY_FILE):
        return Entry(
            checked_name(about.name),
            Board(checked_name(about.benchmark), checked_name(about.split)),
            task_named(about.task),
            about.system,
            {at: Hashes(g.words, g.annotations, g.seen, g.text) for at, g in about.gold.items()},
            dict(scores),
            about.resampling,
            about.signature,
            about.notes,
            declared_metric=about.main_metric,
        )


def read_entry(folder: Path) -> Entry:
    """The entry as its files have it. `verifying` checks that they agree."""
    entry = read_listing(folder)
    predictions, counts = _sections(folder / "predictions.tsv"), _sections(folder / "counts.tsv")
    with _parsing(folder / "counts.tsv"):
        runs = {
            title: Run(
                run.language,
                run.seed,
                predictions[title],
                counts[title],
                run.details,
                run.gold_files,
            )
            for run in _about(folder).runs
            for title in [f"{run.language} seed {run.seed}"]
        }
        entry = replace(entry, runs=sorted(runs.values(), key=lambda run: (run.language, run.seed)))
        entry.counts()
    return entry


def _sections(path: Path) -> dict[str, str]:
    """The text under each line `# LANG seed N`."""
    sections: dict[str, list[str]] = {}
    with _parsing(path):
        for line in _lines(path):
            if line.startswith("# ") and "\t" not in line:
                section = sections[line[2:]] = []
            elif not sections:
                raise ValueError("a line comes before the first language and seed")
            else:
                section.append(line + "\n")
    return {title: "".join(lines) for title, lines in sections.items()}
