"""The data that a run reads: one language of a benchmark's split, or a user's file."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.base.arrays import digest
from mwebench.base.faults import refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark, DataFile, Part, find_benchmark
from mwebench.data.loading import GoldLoader, files_of
from mwebench.data.obtaining import obtain
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import task_of, task_of_file

TENTH, REST = "tenth", "rest"


class DataRef(NamedTuple):
    """Names data without reading it. `benchmark` is a bundled name or a declaration's path.

    `portion` is the held-out `TENTH` of the file, the `REST`, or empty for all of it.
    """

    benchmark: str = ""
    split: str = ""
    language: str = ""
    path: str = ""
    portion: str = ""

    @staticmethod
    def of(part: Part) -> "DataRef":
        return DataRef(part.benchmark.path or part.benchmark.name, part.split.name, part.language)

    def __str__(self) -> str:
        name = f"{self.part}" if self.benchmark else Path(self.path).name
        return name + {TENTH: ", a held-out tenth", REST: ", less a tenth", "": ""}[self.portion]

    @property
    def declaration(self) -> Benchmark | None:
        return find_benchmark(self.benchmark) if self.benchmark else None

    @property
    def part(self) -> Part:
        return find_benchmark(self.benchmark).part(self.split, self.language)

    @property
    def files(self) -> list[DataFile]:
        """The benchmark files that it needs. Where no gold is published, the inputs will do."""
        return files_of(self.part, self.part.gold.published) if self.benchmark else []


@dataclass(frozen=True, eq=False)
class Loaded:
    """A dataset, with what several jobs ask of it. `examples` still have their labels."""

    task: Task
    data: Dataset
    _hashes: dict[frozenset[int], str] = field(default_factory=dict)

    @cached_property
    def examples(self) -> Sequence[Any]:
        return self.data.examples()

    @cached_property
    def hash(self) -> str:
        return self.hash_without(frozenset())

    def hash_without(self, places: frozenset[int]) -> str:
        """The hash of the other examples. Entries and finished runs are recognised by it."""
        if places not in self._hashes:
            texts = list(map(repr, self.examples))
            for unwanted in {places, frozenset[int]()} - self._hashes.keys():
                kept = [text for at, text in enumerate(texts) if at not in unwanted]
                self._hashes[unwanted] = digest("\n".join(kept).encode())
        return self._hashes[places]

    @cached_property
    def blind(self) -> Sequence[Any]:
        return self.data.examples(blind=True)

    @cached_property
    def inputs_hash(self) -> str:
        return self.data.inputs_hash()

    @cached_property
    def former_inputs_hash(self) -> str:
        """What 0.2.0 named a run's outputs by. For a corpus it is much slower."""
        return Dataset.inputs_hash(self.data)

    @cached_property
    def texts(self) -> list[str]:
        return self.data.texts()


def load(ref: DataRef) -> Loaded:
    """Read the data, downloading it if need be. An unchanged file is read once."""
    paths = [obtain(file) for file in ref.files] or [Path(ref.path)]
    if absent := [path for path in paths if not path.is_file()]:
        raise refusal("there is no such file", "Check the path.", str(absent[0]))
    return _load(ref, tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=64)
def _load(ref: DataRef, stamp: tuple[tuple[Path, int], ...]) -> Loaded:
    if ref.benchmark:
        task = task_of(ref.part.benchmark)
        data = GoldLoader().dataset(ref.part, ref.part.gold.published)
    else:
        source = Source.of(ref.path)
        task = task_of_file(source)
        data = task.read_dataset(source, ref.language, for_systems=True)
        data = data.only(ref.language) if ref.language else data
    data.require_text()
    return Loaded(task, _cut(data, ref.portion) if ref.portion else data)


def _cut(data: Dataset, portion: str) -> Dataset:
    """The tenth is the same for every system and seed, so that their scores can be compared."""
    annotated = sorted(set(range(len(data))) - data.unannotated())
    if len(annotated) < 10:
        cause = "it has too few annotated sentences to hold out a tenth"
        raise refusal(cause, "Give --dev or --test.", data.name)
    held = set(random.Random(0).sample(annotated, len(annotated) // 10))
    return data.subset([at for at in range(len(data)) if (at in held) == (portion == TENTH)])
