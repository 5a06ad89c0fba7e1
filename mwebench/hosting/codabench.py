"""Write a scoring program and a reference bundle for Codabench."""

from importlib import metadata
from pathlib import Path

from mwebench.base import files
from mwebench.base.faults import refusal
from mwebench.base.sources import walk
from mwebench.hosting.checking import checked_golds
from mwebench.hosting.competition import Competition
from mwebench.hosting.rules import Phase

_PACKAGE = Path(__file__).parents[1]
_PROGRAM = {
    "score.py": """import sys
from pathlib import Path

from mwebench.hosting.codabench_scoring import score

score(*map(Path, sys.argv[1:]))
""",
    "metadata.yaml": "command: python3 /app/program/score.py /app/input /app/output\n",
    "Dockerfile": """FROM python:3.12-slim
COPY requirements.txt .
RUN pip install -r requirements.txt
""",
}


def write_bundles(competition: Competition, phase: Phase, out: Path) -> None:
    """`scoring_program` and `reference_data`, as folders and zips. The second has the gold."""
    checked_golds(competition)
    bundles = {"scoring_program": _program(), "reference_data": _reference(competition, phase)}
    zips = {f"{name}.zip": files.zipped(contents) for name, contents in bundles.items()}
    files.write_into(out, zips)
    for name, contents in bundles.items():
        files.write_into(out / name, contents, prune=True)


def _program() -> dict[str, bytes]:
    """With a copy of the package, so that it needs only the libraries."""
    needs = (line for line in metadata.requires("mwebench") or () if "extra ==" not in line)
    texts = _PROGRAM | {"requirements.txt": "".join(f"{line}\n" for line in needs)}
    code = (path for path in walk(_PACKAGE) if path.suffix in {".py", ".toml"})
    copy = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in code}
    return copy | {name: text.encode() for name, text in texts.items()}


def _reference(competition: Competition, phase: Phase) -> dict[str, bytes]:
    contents = {"task.toml": competition.path.read_bytes(), "split.txt": phase.split.encode()}
    for part in competition.parts(phase):
        for file in (*part.files, *(other.gold for other in part.seen)):
            if Path(file.relative).is_absolute() or ".." in Path(file.relative).parts:
                raise refusal(f"{file.relative} is outside the task's folder", "Move it inside.")
            if file.path.is_file():
                contents[f"data/{Path(file.relative).as_posix()}"] = file.path.read_bytes()
    return contents
