"""An entry as a folder of text, for `submissions/`. docs/results.md describes the files."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from mwebench.arrays import digest
from mwebench.faults import InputError, refusal
from mwebench.files import replacing_folder
from mwebench.metrics import LANGUAGE_CODE, TASKS
from mwebench.report import Hashes, Score
from mwebench.resampling import Resampling
from mwebench.results.entry import Board, Entry, Run, checked_name
from mwebench.results.standoff import counts_text, parse_counts
from mwebench.sources import Source

FORMAT_VERSION = 1
ENTRY_FILE = "entry.json"
SCORE_COLUMNS = "language metric precision recall f1 low high spread counts".split()
_PREDICTION_COLUMNS = {False: "sentence\twords\tcategory", True: "id\tlabel"}
_COUNT_COLUMNS = "slice\tunit\tcorrect\tpredicted\tgold"


def slug(text: str) -> str:
    """A folder name that stays in its folder, and differs for different texts."""
    plain = re.sub(r"[^A-Za-z0-9.+_-]+", "-", text).strip("-.")[:60]
    return plain if plain == text else f"{plain or 'entry'}-{digest(text.encode())[:6]}"


def export_entry(entry: Entry, root: Path, overwrite: bool = False) -> Path:
    """Write the entry to `root/BENCHMARK/SPLIT/NAME`."""
    folder = root.joinpath(*map(slug, (*entry.board, entry.name)))
    texts = _texts(entry)
    # Names that differ only in case would be one folder on macOS and Windows.
    if any(
        p.name != folder.name and p.name.lower() == folder.name.lower()
        for p in folder.parent.glob("*")
    ):
        folder = folder.with_name(f"{folder.name}-{digest(entry.name.encode())[:6]}")
    if folder.exists():
        there = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
        if all(there.get(name) == text for name, text in texts.items()):
            return folder
        if not overwrite:
            raise refusal("it holds another result", "Add --replace to overwrite it.", str(folder))
        texts = there | texts
    with replacing_folder(folder) as scratch:
        for name, text in texts.items():
            (scratch / name).write_bytes(text)
    return folder


def _texts(entry: Entry) -> dict[str, bytes]:
    about = {
        "format_version": FORMAT_VERSION,
        "name": entry.name,
        **entry.board._asdict(),
        "task": entry.task.name,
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
        score_cells(language, metric, found[metric])
        for language, found in sorted(entry.scores.items())
        for metric in sorted(found, key=entry.task.order)
    ]

    def sections(columns: str, field: str) -> str:
        parts = (f"# {run.language} seed {run.seed}\n{getattr(run, field)}" for run in entry.runs)
        return f"{columns}\n{''.join(parts)}"

    texts = {
        ENTRY_FILE: json.dumps(about, indent=1, ensure_ascii=False) + "\n",
        "scores.tsv": "".join("\t".join(row) + "\n" for row in scores),
        "predictions.tsv": sections(_PREDICTION_COLUMNS[entry.task.pooled], "predictions"),
        "counts.tsv": sections(_COUNT_COLUMNS, "counts"),
    }
    return {name: text.encode() for name, text in texts.items()}


def score_cells(language: str, metric: str, score: Score) -> list[str]:
    figures = (*score[:3], *(score.interval or (None, None)), score.spread)
    cells = ["" if figure is None else repr(figure) for figure in figures]
    return [language, metric, *cells, counts_text(score.counts)]


def score_from(cells: Sequence[str]) -> Score:
    """From the cells after the language and the metric."""
    *figures, counts = cells
    p, r, f1, low, high, spread = values = [float(cell) if cell else None for cell in figures]
    if not all(0 <= value <= 1 for value in values if value is not None):
        raise ValueError("a score is not between 0 and 1")
    bounds = None if low is None or high is None else (low, high)
    return Score(p, r, f1, bounds, spread, parse_counts(counts))


def entry_folders(root: Path) -> list[Path]:
    if not root.exists():
        raise refusal("there is no such folder", "Check the path.", str(root))
    found = root.rglob(ENTRY_FILE) if root.is_dir() else [root] * (root.name == ENTRY_FILE)
    return sorted(path.parent for path in found if not path.parent.name.endswith((".part", ".old")))


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        cause = f"this is not as `mwebench results export` writes it ({problem[:200]})"
        raise refusal(cause, "Export the entry again.", str(path)) from error


def _lines(path: Path) -> list[str]:
    """The lines under the header."""
    return [line for line in re.split(r"\r?\n", Source.of(path).read().decode())[1:] if line]


def _about(folder: Path) -> Any:
    about = json.loads(Source.of(folder / ENTRY_FILE).read())
    if about["format_version"] > FORMAT_VERSION:
        cause = "it was written by a newer version of mwebench"
        raise refusal(cause, "Upgrade mwebench.", str(folder / ENTRY_FILE))
    return about


def read_listing(folder: Path, metrics: Collection[str] | None = None) -> Entry:
    """An entry with these metrics (None for all) and without its runs."""
    scores: dict[str, dict[str, Score]] = defaultdict(dict)
    with _parsing(folder / "scores.tsv"):
        for line in _lines(folder / "scores.tsv") if metrics is None or metrics else ():
            language, metric, *cells = line.split("\t")
            if metrics is None or metric in metrics:
                scores[language][metric] = score_from((cells + [""] * 7)[:7])
    with _parsing(folder / ENTRY_FILE):
        about = _about(folder)
        hashes = {language: Hashes(**found) for language, found in about["gold"].items()}
        for language, found in hashes.items():
            if not (LANGUAGE_CODE.fullmatch(language) and re.fullmatch("[0-9a-f]+", found.words)):
                raise ValueError(f"the gold of {language}")
        return Entry(
            checked_name(about["name"]),
            Board(checked_name(about["benchmark"]), checked_name(about["split"])),
            TASKS[about["task"]],
            dict(about["system"]),
            hashes,
            dict(scores),
            Resampling(**about["resampling"]),
            str(about["signature"]),
            list(map(str, about["notes"])),
        )


def read_entry(folder: Path) -> Entry:
    entry = read_listing(folder)
    texts = {}
    for name in ("predictions", "counts"):
        with _parsing(folder / f"{name}.tsv"):
            sections: dict[str, list[str]] = {}
            for line in _lines(folder / f"{name}.tsv"):
                if line.startswith("# ") and "\t" not in line:
                    section = sections[line[2:]] = []
                elif not sections:
                    raise ValueError("a line comes before the first language and seed")
                else:
                    section.append(line + "\n")
            texts[name] = {title: "".join(lines) for title, lines in sections.items()}
    with _parsing(folder):
        runs = {
            title: Run(
                run["language"],
                int(run["seed"]),
                texts["predictions"][title],
                texts["counts"][title],
                dict(run["details"]),
                list(map(str, run.get("gold_files", []))),
            )
            for run in _about(folder)["runs"]
            for title in [f"{run['language']} seed {run['seed']}"]
        }
        entry = replace(entry, runs=list(runs.values()))
        if {run.language for run in entry.runs} != entry.hashes.keys() or not runs:
            raise ValueError("the runs are not for the languages of the gold")
        entry.counts()
    return entry
