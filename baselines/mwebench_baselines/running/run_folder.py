"""The folder of one job. It may hold the user's files too, which are never touched.

job.json      the id of the job, in a folder that is not named after it
model/        the trained system
outputs/      the stand-off predictions for each target, and how they were made
predictions/  the same in the official format
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from mwebench.base import files
from mwebench.base.faults import InputError, refusal
from mwebench.base.home import home
from mwebench_baselines.running import model_folder
from mwebench_baselines.running.datasets import DataRef, load
from mwebench_baselines.running.jobs import Job
from mwebench_baselines.system import read_json, write_json

_ELSEWHERE = "Move it away, or name another folder with --out."


class _Saved(Struct):
    details: dict[str, Any]
    predictions: str


class Output(NamedTuple):
    """What a job predicted for one target, as stand-off rows, and how it was trained."""

    job: Job
    target: DataRef
    predictions: str
    details: Mapping[str, Any]


class RunFolder(NamedTuple):
    job: Job
    path: Path

    @staticmethod
    def under(root: Path | None, job: Job) -> "RunFolder":
        """The folder that is named after the job, by default in the home."""
        paths = [(root or home() / "models") / f"{job.system}-{key}" for key in job.ids]
        return RunFolder(job, next(filter(Path.exists, paths), paths[0]))

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def checkpoints(self) -> Path:
        return self.path / ("checkpoints" if self._is_named else f"checkpoints-{self.job.id}")

    @property
    def has_model(self) -> bool:
        return self.holds_job and model_folder.job_of(self.model) in self.job.ids

    @property
    def holds_job(self) -> bool:
        return self._is_named or self._holder() in self.job.ids

    @property
    def is_finished(self) -> bool:
        return self.holds_job and all(self._output(ref).is_file() for ref in self.job.targets)

    def read(self, target: DataRef) -> Output:
        saved = read_json(self._output(target), _Saved)
        return Output(self.job, target, saved.predictions, saved.details)

    def write(self, target: DataRef, predictions: str, details: Mapping[str, Any]) -> None:
        write_json(self._output(target), {"details": details, "predictions": predictions})

    def check(self, overwrite: bool) -> None:
        """Refuse the folder if the job would overwrite anything that it may not."""
        holder, marker = self._holder(), self.path / "job.json"
        if marker.exists() and not holder:
            raise refusal("mwebench did not write this file", _ELSEWHERE, str(marker))
        if holder and not self.holds_job and not overwrite:
            remedy = "Name another with --out, or add --replace."
            raise refusal("it holds the files of another run", remedy, str(self.path))
        if not self.has_model:
            ours = model_folder.files_of(self.model) if holder else []
            if self.model.is_file() or self.model.is_symlink() or _others(self.model, ours):
                cause = "it holds files that mwebench has no record of writing"
                raise refusal(cause, _ELSEWHERE, str(self.model))

    def take(self) -> None:
        """Remove the files of the run that was here before. `check` has allowed that."""
        if self.holds_job:
            return
        if holder := self._holder():
            for path in model_folder.files_of(self.model):
                path.unlink(missing_ok=True)
            for path in self.path.glob("outputs/*.json"):
                with suppress(InputError):
                    if read_json(path, _Saved).details.get("job") == holder:
                        path.unlink()
            files.write_into(self.path / "predictions", {}, prune=True)
        write_json(self.path / "job.json", self.job.id)

    @property
    def _is_named(self) -> bool:
        return any(self.path.name == f"{self.job.system}-{key}" for key in self.job.ids)

    def _holder(self) -> str | None:
        """The id in job.json, if that file is one of ours."""
        with suppress(InputError):
            if re.fullmatch("[0-9a-f]{12}", key := read_json(self.path / "job.json", str)):
                return key
        return None

    def _output(self, target: DataRef) -> Path:
        loaded, folder = load(target), self.path / "outputs"
        path = folder / f"{loaded.inputs_hash}.json"
        if path.exists() or not folder.exists():
            return path
        former = folder / f"{loaded.former_inputs_hash}.json"
        return former if former.exists() else path


def _others(folder: Path, ours: list[Path]) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir() and path not in ours]
