"""A scoring program and a reference bundle for Codabench."""

import json
import shutil
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from mwebench import files
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.faults import InputError, refusal
from mwebench.hosting.desk import Desk
from mwebench.render.scores import report_tables
from mwebench.render.table import render
from mwebench.scoring import Scorer

_PROGRAM = """import sys
from pathlib import Path

from mwebench.hosting.codabench import score

score(*map(Path, sys.argv[1:]))
"""
_KEYS = {
    "mwe": "Global MWE-based",
    "token": "Global Token-based",
    "unseen": "Unseen MWE-based",
    "macro": "Macro",
}


def write_bundles(desk: Desk, phase_name: str, out: Path) -> None:
    """`scoring_program` and `reference_data`, as folders and zips. The second has the gold."""
    desk.check_gold()
    split, program, reference = (
        desk.rules.phase(phase_name).split,
        out / "scoring_program",
        out / "reference_data",
    )
    if out.exists() and any(out.iterdir()):
        raise refusal("the folder is not empty", "Name a new one.", str(out))
    unwanted = shutil.ignore_patterns("__pycache__", "submissions")
    shutil.copytree(Path(__file__).parents[1], program / "mwebench", ignore=unwanted)
    needs = [line for line in metadata.requires("mwebench") or () if "extra" not in line]
    texts = {
        "score.py": _PROGRAM,
        "metadata.yaml": "command: python3 /app/program/score.py /app/input /app/output\n",
        "requirements.txt": "\n".join([*needs, ""]),
        "Dockerfile": "FROM python:3.12-slim\nCOPY requirements.txt .\nRUN pip install -r requirements.txt\n",
    }
    for name, text in texts.items():
        files.write(program / name, text)
    for part in (part for part in desk.benchmark.parts() if part.split.name == split):
        for file in (*part.files, *(other.gold for other in part.seen)):
            if (
                not (path := reference / "data" / file.relative)
                .resolve()
                .is_relative_to(reference.resolve())
            ):
                raise refusal(f"{file.relative} is outside the task's folder", "Move it inside.")
            if file.path.is_file():
                files.write(path, file.path.read_bytes())
    files.write(reference / "task.toml", desk.path.read_bytes())
    files.write(reference / "split.txt", split)
    for folder in (program, reference):
        shutil.make_archive(str(folder), "zip", folder)


def score(given: Path, output: Path) -> None:
    """What the scoring program runs. A language that a submission skips counts as 0."""
    reference = given.resolve() / "ref"
    benchmark = replace(
        find_benchmark(str(reference / "task.toml")), folder=str(reference / "data")
    )
    try:
        report = Scorer(benchmark=benchmark, split=(reference / "split.txt").read_text()).score(
            given / "res"
        )
    except InputError as error:
        sys.exit(str(error))
    share = 1 if report.task.pooled else len(report.languages) / (report.benchmark_languages or 1)
    scores = {
        f"{_KEYS[metric]} {letter}": 100 * share * (value or 0)
        for metric in report.task.headline
        if metric in report.scores
        for letter, value in zip("PRF", report.scores[metric][:3], strict=True)
    }
    files.write(output / "scores.json", json.dumps(scores, indent=1))
    tables = [table._replace(notes=()) for table in report_tables(report)]
    files.write(output / "detailed_results.html", '<meta charset="utf-8">' + render(tables, "html"))
