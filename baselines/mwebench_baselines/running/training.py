"""Train a job's model and predict with it. This writes only files, so it can run anywhere."""

import os
import platform
import shutil
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from mwebench import __version__
from mwebench.base.faults import counted
from mwebench.base.home import tell
from mwebench.base.languages import ALL
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import summarise
from mwebench_baselines import settings
from mwebench_baselines.running import model_folder
from mwebench_baselines.running.datasets import load
from mwebench_baselines.running.jobs import Job
from mwebench_baselines.running.run_folder import RunFolder
from mwebench_baselines.system import Dev, Setup, System


def execute(folder: RunFolder, device: str = "auto", keep_model: bool = True) -> None:
    """Do whatever part of the folder's job is not done yet."""
    job = folder.job
    if folder.is_finished and (folder.has_model or not keep_model):
        tell(f"Reusing the finished run in {folder.path}.")
        return
    if folder.has_model:
        tell(f"Reusing the trained model in {folder.path}.")
        system, about = model_folder.load(folder.model, device)
        details = about["details"]
    else:
        system, details = _train(job, Setup(job.seed, device, folder.checkpoints))
        # Only now, so that a run that fails leaves the one before it whole.
        folder.check(overwrite=True)
        folder.take()
        if keep_model:
            model_folder.save(folder.model, system, job.recipe, job.config, details)
    for target in job.targets:
        loaded = load(target)
        predictions = model_folder.predict(system, loaded.blind)
        for note in loaded.data.doubts():
            tell(note)
        facts = details | getattr(system, "prediction_facts", {})
        folder.write(target, loaded.data.standoff(predictions, target.declaration), facts)
    shutil.rmtree(folder.checkpoints, ignore_errors=True)


def _train(job: Job, setup: Setup) -> tuple[System, dict[str, Any]]:
    """The trained system, and the details that its model folder and entry record."""
    system, corpora = job.recipe.build(job.config, setup), []
    for ref, examples, dropped, unannotated, _ in job.training:
        size = {"size": len(examples), "dropped": dropped}
        corpora.append({"data": str(ref), **size, "hash": load(ref).hash})
        if dropped:
            tell(f"Dropped {counted(dropped, job.task.example)} of {ref} that a scored split has.")
        if unannotated:
            tell(f"Left out {counted(unannotated, f'unannotated {job.task.example}')} of {ref}.")
            corpora[-1]["unannotated"] = unannotated
    train = [example for one in job.training for example in one.examples]
    started = time.monotonic()
    system.fit(train, _dev(job))
    seconds = time.monotonic() - started + setup.facts.pop("earlier seconds", 0)
    machine = f"{os.cpu_count()} {platform.machine()} cores"
    benchmark = job.targets[0].declaration
    return system, {
        "job": job.id,
        "training": corpora,
        "setting": benchmark.setting if benchmark else None,
        "languages": sorted({example.language for example in train}),
        "run_for": sorted({code for ref in job.targets for code in load(ref).data.languages}),
        "hardware": ", ".join(filter(None, [machine, setup.facts.pop("device", None)])),
        "seconds": round(seconds, 1),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "version": __version__,
        "revisions": settings.revisions(job.config),
        **setup.facts,
    }


def _dev(job: Job) -> Dev[Any] | None:
    """Dev as systems get it: no labels, only the scorer's verdict on predictions."""
    sets = [loaded for loaded in map(load, job.dev) if loaded.data.is_labelled]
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
        return summarise(job.task.metrics, counts, Resampling(0))[ALL][gold.main_metric].f1 or 0.0

    return Dev([example for one in sets for example in one.blind], judge) if sets else None
