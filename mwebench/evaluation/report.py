"""Predictions aligned with their gold, and the report that is computed from them once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mwebench._version import __version__
from mwebench.base.arrays import digest
from mwebench.base.languages import ALL
from mwebench.benchmarks.declaration import Benchmark
from mwebench.stats.metrics import MIN_UNITS
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score, summarise
from mwebench.tasks.gold import Alignment, Diversity, Hashes
from mwebench.tasks.interface import Task


@dataclass(frozen=True, repr=False)
class Report:
    """The result for one benchmark. `scores` covers all languages; both map metric names."""

    task: Task
    benchmark: str | None
    split: str | None
    main_metric: str
    signature: str
    scores: Mapping[str, Score]
    languages: Mapping[str, Mapping[str, Score]]
    benchmark_languages: int | None = None
    setting: str | None = None
    diversity: Mapping[str, Diversity] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def f1(self) -> float:
        """The F1 of the main metric."""
        return self.scores.get(self.main_metric, Score()).f1 or 0.0

    def __repr__(self) -> str:
        where = " ".join(filter(None, [self.benchmark, self.split, *self.languages]))
        names = (name for name in self.task.metrics.headline if name in self.scores)
        scores = ", ".join(f"{name} F1 {self.scores[name].f1 or 0:.4f}" for name in names)
        return f"<Report {where}: {scores}>"


@dataclass(frozen=True)
class Evaluation:
    """Predictions aligned with their gold, per language, for one benchmark and split.

    `own_gold` and `own_seen` say that the user's files stood in for the benchmark's.
    """

    task: Task
    benchmark: Benchmark | None
    split: str | None
    alignments: Mapping[str, Alignment]
    setting: str | None = None
    notes: Sequence[str] = ()
    own_gold: bool = False
    own_seen: bool = False

    @property
    def hashes(self) -> dict[str, Hashes]:
        return {language: one.gold.hashes for language, one in self.alignments.items()}

    @property
    def main_metric(self) -> str:
        return next(iter(self.alignments.values())).gold.main_metric

    @property
    def aligner(self) -> str | None:
        return next(filter(None, (one.aligner for one in self.alignments.values())), None)

    @property
    def caveats(self) -> list[str]:
        """What the benchmark says of this split's gold."""
        split = self.benchmark.splits.get(self.split or "") if self.benchmark else None
        return [split.caveat] if split and split.caveat and not self.own_gold else []

    def report(self, resampling: Resampling) -> Report:
        metrics, benchmark, aligned = self.task.metrics, self.benchmark, self.alignments
        summary = summarise(metrics, {at: [one.counts] for at, one in aligned.items()}, resampling)
        split = benchmark.splits.get(self.split or "") if benchmark else None
        notes = [*self.notes, *self.caveats]
        few = [language for language, one in aligned.items() if one.counts.units < MIN_UNITS]
        if few and resampling.resamples:
            notes.append(
                f"No interval for {', '.join(few)}: "
                f"there are fewer than {MIN_UNITS} {metrics.unit}s to resample."
            )
        name = benchmark.name if benchmark else None
        return Report(
            task=self.task,
            benchmark=name,
            split=self.split,
            main_metric=self.main_metric,
            signature=signature(name, self.split, self.hashes, resampling, self.aligner),
            scores=summary[ALL],
            languages={language: summary[language] for language in aligned},
            benchmark_languages=len(split.languages) if split else None,
            setting=self.setting,
            diversity={at: found for at, one in aligned.items() if (found := one.diversity)},
            notes=tuple(notes),
        )


def signature(
    benchmark: str | None,
    split: str | None,
    hashes: Mapping[str, Hashes],
    resampling: Resampling,
    aligner: str | None = None,
) -> str:
    """One line that says what was scored against, and how."""
    languages = sorted(hashes)

    def joint(values: Sequence[str | None]) -> str | None:
        if len(values) == 1 or not any(values):
            return values[0]
        return digest(*((value or "").encode() for value in values))

    columns = zip(*(hashes[language] for language in languages), strict=True)
    words, annotations, seen, text = map(joint, columns)
    has_sentences = all((one.text or "").startswith("s") for one in hashes.values())
    fields = {
        "benchmark": benchmark or "none",
        "split": split or "none",
        "lang": "+".join(languages),
        "words": words,
        "text": text if has_sentences else None,
        "gold": annotations or "none",
        "seen": seen or "none",
        "aligner": aligner,
        "resamples": resampling.resamples,
        "seed": resampling.seed,
        "version": __version__,
    }
    return "|".join(f"{key}:{value}" for key, value in fields.items() if value is not None)
