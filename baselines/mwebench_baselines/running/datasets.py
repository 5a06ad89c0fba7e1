"""The data that a run reads: one language of a benchmark's split, or a user's file."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.base.arrays import digest
from mwebench.base.faults import refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import DataFile, Part, find_benchmark
from mwebench.data.loading import GoldLoader, files_of
from mwebench.data.obtaining import obtain
from mwebench.tasks import gold
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import task_of, task_of_file

TENTH, REST = "tenth", "rest"


class Dataset(NamedTuple):
    """`portion` is the held-out `TENTH` of the file, the `REST`, or empty for all of it."""

    benchmark: str = ""
    split: str = ""
    language: str = ""
    path: str = ""
    portion: str = ""

    def __str__(self) -> str:
        name = f"{self.part}" if self.benchmark else Path(self.path).name
        return name + {TENTH: ", a held-out tenth", REST: ", less a tenth", "": ""}[self.portion]

    @property
    def part(self) -> Part:
        return find_benchmark(self.benchmark).part(self.split, self.language)

    @property
    def files(self) -> list[DataFile]:
        """The benchmark files that it needs. Where no gold is published, the inputs will do."""
        return files_of(self.part, self.part.gold.published) if self.benchmark else []


@dataclass(frozen=True, eq=False)
class Loaded:
    """`examples` still have their labels."""

    task: Task
    data: gold.Dataset

    @cached_property
    def examples(self) -> Sequence[Any]:
        return self.data.examples()

    @property
    def labelled(self) -> bool:
        return self.data.is_labelled

    @cached_property
    def hash(self) -> str:
        return content_hash(self.examples)

    @cached_property
    def blind(self) -> Sequence[Any]:
        return self.data.examples(blind=True)

    @cached_property
    def blind_hash(self) -> str:
        return content_hash(self.blind)

    @cached_property
    def texts(self) -> list[str]:
        return self.data.texts()


def content_hash(examples: Sequence[Any]) -> str:
    return digest("\n".join(map(repr, examples)).encode())


def load(dataset: Dataset) -> Loaded:
    paths = [obtain(file) for file in dataset.files] or [Path(dataset.path)]
    if absent := [path for path in paths if not path.is_file()]:
        raise refusal("there is no such file", "Check the path.", str(absent[0]))
    return _load(dataset, tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=64)
def _load(dataset: Dataset, stamp: tuple[tuple[Path, int], ...]) -> Loaded:
    if dataset.benchmark:
        task = task_of(dataset.part.benchmark)
        data = GoldLoader().dataset(dataset.part, dataset.part.gold.published)
    else:
        source = Source.of(dataset.path)
        task = task_of_file(source)
        data = task.read_dataset(source, dataset.language)
        data = data.only(dataset.language) if dataset.language else data
    data.require_text()
    return Loaded(task, _cut(data, dataset.portion) if dataset.portion else data)


def _cut(data: gold.Dataset, portion: str) -> gold.Dataset:
    """The tenth is the same for every system and seed, so that their scores can be compared."""
    if len(data) < 10:
        cause = "it has too few sentences to hold out a tenth"
        raise refusal(cause, "Give --dev or --test.", data.name)
    held = set(random.Random(0).sample(range(len(data)), len(data) // 10))
    return data.subset([at for at in range(len(data)) if (at in held) == (portion == TENTH)])
