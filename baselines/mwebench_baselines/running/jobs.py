"""Train one model and predict with it. A job writes only files, so it can run anywhere."""

import dataclasses
import json
import os
import platform
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from mwebench import __version__
from mwebench.base.arrays import digest
from mwebench.base.faults import Fault, InputError, counted, refusal
from mwebench.base.files import replacing_folder
from mwebench.base.home import home, tell
from mwebench.base.languages import ALL
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import summarise
from mwebench.tasks.registry import TASKS
from mwebench_baselines import settings
from mwebench_baselines.running import model_folder
from mwebench_baselines.running.datasets import REST, Dataset, content_hash, load
from mwebench_baselines.system import Dev, Setup, System, find_recipe, read_json, write_json

# The last version in which the same system and settings came to train a different model.
# Raising it makes every finished run train again.
_TRAINS_AS_IN = "0.1.0"


@dataclass(frozen=True)
class Job:
    system: str
    task: str
    config: Any
    seed: int
    train: tuple[Dataset, ...]
    dev: tuple[Dataset, ...]
    targets: tuple[Dataset, ...]

    @property
    def model(self) -> object:
        """Jobs that agree on this need only one model between them."""
        return self.system, self.task, self.config, self.seed, self.train, self.dev

    @property
    def datasets(self) -> list[Dataset]:
        return list(dict.fromkeys([*self.train, *self.dev, *self.targets]))

    def joined(self, other: "Job") -> "Job":
        return replace(self, targets=tuple(dict.fromkeys(self.targets + other.targets)))

    @cached_property
    def training(self) -> list[tuple[Dataset, list[Any]]]:
        """The examples of each training set, less those that occur in a scored one.

        A benchmark's own training data for a language is left whole, as it is for everyone.
        """
        found = []
        for dataset in self.train:
            loaded = load(dataset)
            if not loaded.labelled:
                raise refusal(
                    "it has no labels to learn from", "Give annotated data.", str(dataset)
                )
            scored = (load(one).texts for one in self.targets if not self._is_own(dataset, one))
            taboo = set().union(*scored)
            pairs = zip(loaded.examples, loaded.texts, strict=True)
            found.append((dataset, [example for example, text in pairs if text not in taboo]))
        return found

    @cached_property
    def id(self) -> str:
        """A hash of all that the trained model depends on."""
        data = [content_hash(examples) for _, examples in self.training]
        data += ["dev", *(load(dataset).hash for dataset in self.dev)]
        models = list(map(settings.model_key, settings.models(self.config).values()))
        made_of = [self.system, dataclasses.asdict(self.config), models, self.seed, data]
        return digest(json.dumps([_TRAINS_AS_IN, made_of]).encode())

    def folder(self, root: Path | None = None) -> Path:
        return (root or home() / "models") / f"{self.system}-{self.id}"

    def _is_own(self, dataset: Dataset, target: Dataset) -> bool:
        same = dataset.language == target.language or TASKS[self.task].mixes_languages
        apart = dataset.split != target.split or dataset.portion == REST
        return bool(dataset.benchmark) and dataset.benchmark == target.benchmark and same and apart


def check_data(jobs: Sequence[Job]) -> None:
    """Read all the data, downloading what is missing, and refuse all its faults at once."""
    faults: dict[Fault, None] = {}
    for job in jobs:
        for dataset in job.datasets:
            try:
                if load(dataset).task is not TASKS[job.task]:
                    raise refusal(f"it is not data for {job.task}", "Leave it out.", str(dataset))
            except InputError as error:
                faults |= dict.fromkeys(error.faults)
            if len(faults) >= 3:
                break
    if faults and len({one.language for job in jobs for one in job.datasets}) > 1:
        remedy = "--lang narrows those that are scored, and --train-lang those trained on."
        faults[Fault("Every language of a run must be here", remedy)] = None
    if faults:
        raise InputError(*faults)


def output_path(folder: Path, target: Dataset) -> Path:
    """The stand-off predictions for a target, with how they were made."""
    return folder / "outputs" / f"{load(target).blind_hash}.json"


def is_finished(job: Job, folder: Path) -> bool:
    return all(output_path(folder, target).is_file() for target in job.targets)


def claim(job: Job, folder: Path, overwrite: bool) -> None:
    """Make sure that a folder of the user's choosing holds this job's files and no other's."""
    marker = folder / "job.json"
    ours = [folder / name for name in ("model", "outputs", "predictions", "checkpoints")]
    if marker.is_file() and read_json(marker) == job.id:
        return
    if any(map(Path.exists, ours)):
        if not (overwrite and marker.is_file()):
            remedy = "Name another with --out" + (
                ", or add --replace." if marker.is_file() else "."
            )
            raise refusal("it holds the files of another run", remedy, str(folder))
        for path in ours:
            shutil.rmtree(path, ignore_errors=True)
    write_json(marker, job.id)


def execute(job: Job, folder: Path, device: str = "auto", keep_model: bool = True) -> None:
    """Do whatever part of the job is not done yet."""
    has_model = (folder / "model").is_dir()
    if is_finished(job, folder) and (has_model or not keep_model):
        tell(f"Reusing the finished run in {folder}.")
        return
    if has_model:
        tell(f"Reusing the trained model in {folder}.")
        system, about = model_folder.load(folder, device)
        details = about["details"]
    else:
        system, details = _train(job, folder, device)
        if keep_model:
            with replacing_folder(folder / "model") as scratch:
                model_folder.save(scratch, system, job.system, job.task, job.config, details)
    for target in job.targets:
        loaded = load(target)
        predictions = model_folder.predict(system, loaded.blind)
        text = loaded.data.standoff(
            predictions, find_benchmark(target.benchmark) if target.benchmark else None
        )
        write_json(output_path(folder, target), {"details": details, "predictions": text})
    shutil.rmtree(folder / "checkpoints", ignore_errors=True)


def _train(job: Job, folder: Path, device: str) -> tuple[System, dict[str, Any]]:
    setup = Setup(job.seed, device, folder / "checkpoints")
    system = find_recipe(job.system, TASKS[job.task]).build(job.config, setup)
    training = []
    for dataset, examples in job.training:
        dropped = len(load(dataset).examples) - len(examples)
        training.append(
            {
                "data": str(dataset),
                "size": len(examples),
                "dropped": dropped,
                "hash": load(dataset).hash,
            }
        )
        if dropped:
            tell(f"Dropped {counted(dropped, 'sentence')} of {dataset} that the scored split has.")
    if not (train := [example for _, examples in job.training for example in examples]):
        raise refusal("every training sentence is in the scored split", "Train on other data.")
    started = time.monotonic()
    system.fit(train, _dev(job))
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    return system, {
        "job": job.id,
        "training": training,
        "setting": next((one.part.benchmark.setting for one in job.targets if one.benchmark), None),
        "languages": sorted({example.language for example in train}),
        "hardware": ", ".join(filter(None, [machine, setup.facts.pop("device", None)])),
        "seconds": round(time.monotonic() - started, 1),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "version": __version__,
        "revisions": settings.revisions(job.config),
        **setup.facts,
    }


def _dev(job: Job) -> Dev[Any] | None:
    """Dev as systems get it: no labels, only the scorer's verdict on predictions."""
    sets = [loaded for loaded in map(load, job.dev) if loaded.labelled]
    if not sets:
        return None
    task = TASKS[job.task]
    golds = {
        language: one.data.only(language).gold(partial=True)
        for one in sets
        for language in one.data.languages
    }

    def judge(examples: Sequence[Any], predictions: Sequence[Any]) -> float:
        counts = {}
        for language in {example.language for example in examples}:
            gold, pairs = golds[language], zip(examples, predictions, strict=True)
            own = [found for example, found in pairs if example.language == language]
            counts[language] = [gold.align_standoff(gold.dataset.standoff(own)).counts]
        return summarise(task.metrics, counts, Resampling(0))[ALL][gold.main_metric].f1 or 0.0

    return Dev([example for one in sets for example in one.blind], judge)
