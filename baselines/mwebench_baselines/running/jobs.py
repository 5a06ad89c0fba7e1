"""A job: one model to train, the examples that it learns from, and what it predicts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from mwebench.base.arrays import digest
from mwebench.base.faults import Fault, InputError, collecting, refusal
from mwebench.tasks.interface import Task
from mwebench_baselines import settings
from mwebench_baselines.running.datasets import REST, DataRef, load
from mwebench_baselines.system import Recipe, find_recipe

# The last version in which the same system and settings came to train a different model.
# Raising it makes every finished run train again.
_TRAINS_AS_IN = "0.1.0"


class TrainingSet(NamedTuple):
    """What is left of one corpus once `dropped` scored and `unannotated` examples are out."""

    ref: DataRef
    examples: Sequence[Any]
    dropped: int
    unannotated: int
    hash: str


@dataclass(frozen=True)
class Job:
    """The sentences of `kept_out` are not trained on. More `targets` never change the model."""

    system: str
    task: Task
    config: Any
    seed: int
    train: tuple[DataRef, ...]
    dev: tuple[DataRef, ...]
    targets: tuple[DataRef, ...]
    kept_out: tuple[DataRef, ...]

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.system, self.task)

    @cached_property
    def model(self) -> object:
        """Jobs that agree on this need only one model between them. Reads no data."""
        filters = tuple(frozenset(self._kept_out_of(ref)) for ref in self.train)
        return self.system, self.task, self.config, self.seed, self.train, self.dev, filters

    @property
    def datasets(self) -> list[DataRef]:
        filters = [other for ref in self.train for other in self._kept_out_of(ref)]
        return list(dict.fromkeys([*self.train, *self.dev, *self.targets, *filters]))

    def also_predicting(self, other: "Job") -> "Job":
        targets = tuple(dict.fromkeys(self.targets + other.targets))
        return self if targets == self.targets else replace(self, targets=targets)

    @cached_property
    def training(self) -> list[TrainingSet]:
        found = []
        for ref in self.train:
            loaded = load(ref)
            if not loaded.data.is_labelled:
                raise refusal("it has no labels to learn from", "Give annotated data.", str(ref))
            blank, repeats = loaded.data.unannotated(), set()
            if texts := set().union(*(load(other).texts for other in self._kept_out_of(ref))):
                repeats = {at for at, text in enumerate(loaded.texts) if text in texts} - blank
            unwanted = frozenset(blank | repeats)
            kept = [one for at, one in enumerate(loaded.examples) if at not in unwanted]
            sizes = len(repeats), len(blank)
            found.append(TrainingSet(ref, kept, *sizes, loaded.hash_without(unwanted)))
        return found

    @cached_property
    def ids(self) -> list[str]:
        """A hash of all that the model depends on; then its hashes before settings were added."""
        data = [one.hash for one in self.training]
        data += ["dev", *(load(ref).hash for ref in self.dev)]
        if is_revised := self.recipe.is_revised_for:
            inputs = [one.examples for one in self.training]
            if any(map(is_revised, [*inputs, *(load(ref).blind for ref in self.targets)])):
                data.append("revised")
        models = list(map(settings.model_key, settings.models(self.config).values()))
        if hasattr(self.config, "run_depends_on"):
            models.append(self.config.run_depends_on)
        made_of = (
            [_TRAINS_AS_IN, [self.system, values, models, self.seed, data]]
            for values in settings.in_each_version(self.config)
        )
        return [digest(json.dumps(one).encode()) for one in made_of]

    @property
    def id(self) -> str:
        return self.ids[0]

    def _kept_out_of(self, ref: DataRef) -> list[DataRef]:
        """A bundled benchmark's own training data is left whole, as it is for everyone."""

        def is_own(scored: DataRef) -> bool:
            same = ref.language == scored.language or self.task.mixes_languages
            apart = ref.split != scored.split or ref.portion == REST
            return ref.benchmark == scored.benchmark and same and apart

        is_bundled = (benchmark := ref.declaration) is not None and not benchmark.path
        return [scored for scored in self.kept_out if not (is_bundled and is_own(scored))]


def check_data(jobs: Sequence[Job]) -> None:
    """Read all the data, downloading what is missing, and refuse its faults before training."""
    faults: list[Fault] = []
    for job in jobs:
        for ref in job.datasets:
            with collecting(faults):
                _check(job, ref)
            if len(set(faults)) >= 3:
                break
    if faults and len({ref.language for job in jobs for ref in job.datasets}) > 1:
        remedy = "--lang narrows those that are scored, and --train-lang those trained on."
        faults.append(Fault("Every language of a run must be here", remedy))
    if faults:
        raise InputError(*dict.fromkeys(faults))
    for job in jobs:
        if not any(one.examples for one in job.training):
            raise refusal("every training sentence is in the scored split", "Train on other data.")


def _check(job: Job, ref: DataRef) -> None:
    loaded = load(ref)
    if loaded.task is not job.task:
        raise refusal(f"it is not data for {job.task.name}", "Leave it out.", str(ref))
    if ref in job.targets:
        loaded.data.require_ids()
        if loaded.data.is_labelled:
            loaded.data.only(loaded.data.languages[0]).gold()
