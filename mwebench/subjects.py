"""What `compare` and `errors` look at: predictions given directly, or a saved entry."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mwebench.benchmarks.declaration import builtin, find_benchmark
from mwebench.counts import Counts
from mwebench.evaluation import Evaluation
from mwebench.faults import listed, refusal
from mwebench.metrics import Task
from mwebench.report import Hashes, Seeds
from mwebench.scoring import Predictions, Scorer

if TYPE_CHECKING:
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.entry import Entry
    from mwebench.results.golds import Golds


@dataclass(frozen=True)
class Subject:
    """One system on one split. `saved` has counts by unit for the headline metrics only."""

    name: str
    task: Task
    benchmark: str | None
    split: str | None
    hashes: Mapping[str, Hashes]
    align: Callable[[str], Mapping[int, Any]]
    saved: Seeds | None = None
    notes: Sequence[str] = ()

    def seeds(self, language: str, in_full: bool = False) -> Sequence[Counts]:
        if self.saved is not None and language in self.saved and not in_full:
            return self.saved[language]
        return [alignment.counts for alignment in self.align(language).values()]


def of_evaluation(name: str, evaluation: Evaluation) -> Subject:
    return Subject(
        name,
        evaluation.task,
        evaluation.benchmark.name if evaluation.benchmark else None,
        evaluation.split or evaluation.setting,
        {language: one.gold.hashes for language, one in evaluation.alignments.items()},
        lambda language: {0: evaluation.alignments[language]},
        notes=[*evaluation.notes, *evaluation.caveats],
    )


def of_entry(entry: "Entry", golds: "Golds") -> Subject:
    def align(language: str) -> dict[int, Any]:
        runs = [run for run in entry.runs if run.language == language]
        aligned = {run.seed: golds.align(entry, run) for run in runs}
        if entry.hashes[language].annotations not in {"", aligned[runs[0].seed].gold.hashes[1]}:
            cause = f"{entry.name} was scored against other annotations than the gold here has"
            raise refusal(cause, "Run `mwebench results rescore` first.")
        return aligned

    return Subject(
        entry.name, entry.task, *entry.board, entry.hashes, align, entry.counts(), entry.notes
    )


class Finder:
    """A string is a file if there is one at that path, and otherwise a saved name."""

    def __init__(self, scorer: Scorer, benchmark: str | None) -> None:
        self.scorer = scorer
        self.benchmark = benchmark

    @cached_property
    def _saved(self) -> "tuple[Catalogue, Golds]":
        from mwebench.results.catalogue import Catalogue
        from mwebench.results.golds import Golds

        catalogue, choice = Catalogue(), self.scorer.choice
        return catalogue, Golds(
            catalogue.store, [choice.gold, *choice.train] if choice.gold else ()
        )

    @staticmethod
    def of(benchmark: str | None = None, **choice: Any) -> "Finder":
        # A board may also be that of a user's own gold or a hosted task, with no declaration.
        declared = str(benchmark).lower() in builtin() or str(benchmark).endswith(".toml")
        named = benchmark if declared else None
        return Finder(Scorer(benchmark=named, lazy=True, **choice), benchmark)

    def subjects(self, given: Predictions, name: str) -> list[Subject]:
        """One for each benchmark and split that is given."""
        if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
            catalogue, golds = self._saved
            keys = catalogue.named(given, self.benchmark, self.scorer.choice.split)
            wanted = set(self.scorer.choice.languages)
            entries = [catalogue.entry(key) for key in keys]
            entries = [one for one in entries if wanted <= set(one.languages)] or entries
            return [of_entry(entry, golds) for entry in entries]
        if self.benchmark and not self.scorer.choice.gold:
            find_benchmark(self.benchmark)
        return [of_evaluation(name, evaluation) for evaluation in self.scorer.evaluate(given)]

    def only(self, given: Predictions) -> Subject:
        first, *others = found = self.subjects(given, str(given))
        if others:
            raise ambiguous(found)
        return first


def ambiguous(subjects: Sequence[Subject]) -> Exception:
    boards = listed(f"{one.benchmark or ''} {one.split or ''}".strip() for one in subjects)
    return refusal(f"this could be on {boards}", "Choose one with --benchmark and --split.")


def short_names(given: Sequence[object]) -> list[str]:
    """Tell the inputs apart by only those parts of their paths that differ."""
    paths = {
        at: Path(one).parts
        for at, one in enumerate(given)
        if isinstance(one, str | os.PathLike) and os.path.exists(one)  # noqa: PTH110
    }
    parts = list(set(paths.values()))
    start, end = (
        sum(1 for _ in takewhile(lambda alike: len(set(alike)) == 1, zip(*ordered, strict=False)))
        for ordered in (parts, [one[::-1] for one in parts])
    )
    names = [one if isinstance(one, str) else f"system {at + 1}" for at, one in enumerate(given)]
    for at, own in paths.items():
        names[at] = "/".join(own[start : len(own) - end] or own[-1:]) or "."
    return names
