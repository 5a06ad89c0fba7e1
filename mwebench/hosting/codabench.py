"""A scoring program and a reference bundle for Codabench."""

import json
import shutil
import sys
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from mwebench.base import files
from mwebench.base.faults import InputError, refusal
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.hosting.competition import Competition
from mwebench.render.formats import render
from mwebench.render.scores import report_tables
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import with_skipped

_PROGRAM = """import sys
from pathlib import Path

from mwebench.hosting.codabench import score

score(*map(Path, sys.argv[1:]))
"""
_KEYS = {
    "mwe": "Global MWE-based",
    "token": "Global Token-based",
    "link": "Link-based",
    "unseen": "Unseen MWE-based",
    "macro": "Macro",
}


def write_bundles(desk: Competition, phase_name: str, out: Path) -> None:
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
        spec = GoldSpec(benchmark=benchmark, split=(reference / "split.txt").read_text())
        report = GoldResolver(spec).evaluate(given / "res")[0].report(Resampling())
    except InputError as error:
        sys.exit(str(error))
    metrics, scored = report.task.metrics, len(report.languages)
    scores = {
        f"{_KEYS[metric]} {letter}": 100 * (value or 0)
        for metric in metrics.headline
        if metric in report.scores
        if (
            score := with_skipped(
                metrics,
                report.scores[metric],
                scored,
                (report.benchmark_languages or scored) - scored,
            )
        )
        for letter, value in zip("PRF", score[:3], strict=True)
    }
    files.write(output / "scores.json", json.dumps(scores, indent=1))
    tables = [table._replace(notes=()) for table in report_tables(report)]
    files.write(output / "detailed_results.html", render(tables, "html"))
