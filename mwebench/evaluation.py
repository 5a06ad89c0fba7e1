"""What is asked for, and what comes of lining predictions up with their gold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from mwebench.benchmarks.declaration import Benchmark, builtin
from mwebench.counts import Counts
from mwebench.metrics import ALL, Task
from mwebench.report import Diversity, Hashes, Report, signature, summarise
from mwebench.resampling import MIN_UNITS, Resampling, enough_units
from mwebench.sources import Source


@dataclass(frozen=True)
class Choice:
    """What the user said of the gold. Whatever is left out is recognised from the predictions."""

    gold: Source | None = None
    train: Sequence[Source] = ()
    benchmark: Benchmark | None = None
    languages: Sequence[str] = ()
    split: str | None = None
    download: bool = True

    def benchmarks(self, task: Task) -> list[Benchmark]:
        named = [self.benchmark] if self.benchmark else builtin().values()
        return [benchmark for benchmark in named if benchmark.task is task]


class HashedGold(Protocol):
    @property
    def hashes(self) -> Hashes: ...


class Alignment(Protocol):
    """One language's predictions beside its gold."""

    @property
    def gold(self) -> HashedGold: ...

    @property
    def counts(self) -> Counts: ...


@dataclass(frozen=True)
class Evaluation:
    """Predictions aligned with their gold, per language, for one benchmark and split.

    `own_gold` has, for each language not scored against the benchmark's own files, the gold
    file and then the seen files.
    """

    task: Task
    benchmark: Benchmark | None
    split: str | None
    alignments: Mapping[str, Any]
    setting: str | None = None
    notes: Sequence[str] = ()
    own_gold: Mapping[str, Sequence[Source]] = field(default_factory=dict)

    @property
    def caveats(self) -> list[str]:
        split = self.benchmark.splits.get(self.split or "") if self.benchmark else None
        return [split.caveat] if split and split.caveat and not self.own_gold else []

    def report(self, resampling: Resampling) -> Report:
        task, benchmark = self.task, self.benchmark
        aligned: Mapping[str, Alignment] = self.alignments
        summary = summarise(task, {at: [one.counts] for at, one in aligned.items()}, resampling)
        split = benchmark.splits.get(self.split or "") if benchmark else None
        notes = [*self.notes, *self.caveats]
        few = [at for at, one in aligned.items() if not enough_units([one.counts.units], False)]
        if few and resampling.resamples:
            notes.append(
                f"No interval for {', '.join(few)}: "
                f"there are fewer than {MIN_UNITS} {task.unit}s to resample."
            )
        diversity: dict[str, Diversity] = {
            at: one.diversity
            for at, one in self.alignments.items()
            if hasattr(type(one), "diversity")
        }
        name = benchmark.name if benchmark else None
        hashes = {at: one.gold.hashes for at, one in aligned.items()}
        return Report(
            task=task,
            benchmark=name,
            split=self.split,
            signature=signature(name, self.split, hashes, resampling),
            scores=summary[ALL],
            languages={language: summary[language] for language in aligned},
            benchmark_languages=len(split.languages) if split else None,
            setting=self.setting,
            diversity=diversity,
            notes=tuple(notes),
        )
