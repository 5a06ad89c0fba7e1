"""What `compare` and `errors` look at: predictions given directly, or a saved entry."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from mwebench.base.faults import InputError, listed, refusal
from mwebench.base.sources import Readable
from mwebench.benchmarks.declaration import find_benchmark, is_declared
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.report import Evaluation
from mwebench.evaluation.resolver import GoldResolver
from mwebench.stats.counts import Counts
from mwebench.stats.scores import Seeds
from mwebench.tasks.gold import Alignment, Hashes
from mwebench.tasks.interface import Task

if TYPE_CHECKING:
    from mwebench.results.catalogue import Catalogue
    from mwebench.results.entry import Entry
    from mwebench.results.saved_golds import SavedGolds


@dataclass(frozen=True)
class SystemOutput:
    """One system on one split. `align` gives a language's alignments by seed.

    `saved` has an entry's counts, which are by unit for the headline metrics only. An entry is
    `shadowed` if it is shipped, and a stored one on its board has its name.
    """

    name: str
    task: Task
    benchmark: str | None
    split: str | None
    main_metric: str
    hashes: Mapping[str, Hashes]
    align: Callable[[str], Mapping[int, Alignment]]
    saved: Seeds | None = None
    notes: Sequence[str] = ()
    aligner: str | None = None
    shadowed: bool = False

    @staticmethod
    def of_evaluation(name: str, evaluation: Evaluation) -> "SystemOutput":
        return SystemOutput(
            name,
            evaluation.task,
            evaluation.benchmark.name if evaluation.benchmark else None,
            evaluation.split or evaluation.setting,
            evaluation.main_metric,
            evaluation.hashes,
            lambda language: {0: evaluation.alignments[language]},
            notes=[*evaluation.notes, *evaluation.caveats],
            aligner=evaluation.aligner,
        )

    @staticmethod
    def of_entry(entry: "Entry", golds: "SavedGolds") -> "SystemOutput":
        def align(language: str) -> dict[int, Alignment]:
            runs = [run for run in entry.runs if run.language == language]
            aligned = {run.seed: golds.align(entry, run) for run in runs}
            here = aligned[runs[0].seed].gold.hashes.annotations
            if entry.hashes[language].annotations not in {"", here}:
                cause = f"{entry.name} was scored against other annotations than the gold here has"
                raise refusal(cause, "Run `mwebench results rescore` first.")
            return aligned

        notes = list(entry.notes)
        if not entry.verified:
            notes.append(f"{entry.name} is unverified: it was imported without its gold.")
        about = entry.name, entry.task, *entry.board, entry.main_metric, entry.hashes
        return SystemOutput(*about, align, entry.counts(), notes, entry.system.get("aligner"))

    def seeds(self, language: str, in_full: bool = False) -> Sequence[Counts]:
        """A language's counts for each seed; if `in_full`, by unit in every slice."""
        if self.saved is not None and language in self.saved and not in_full:
            return self.saved[language]
        return [alignment.counts for alignment in self.align(language).values()]

    def with_languages_as(self, names: Mapping[str, str]) -> "SystemOutput":
        """With each language that `names` has under the name that it gives."""
        own = {names.get(code, code): code for code in self.hashes}
        saved = self.saved or {}
        return replace(
            self,
            hashes={name: self.hashes[code] for name, code in own.items()},
            align=lambda language: self.align(own[language]),
            saved={name: saved[code] for name, code in own.items() if code in saved},
        )


class OutputFinder:
    """A string is a file if there is one at that path, and otherwise a saved name.

    `benchmark` may also be the board of a user's own gold or of a hosted task.
    """

    def __init__(
        self,
        gold: Readable | None = None,
        train: Iterable[Readable] = (),
        benchmark: str | Path | None = None,
        lang: str | Iterable[str] = (),
        split: str | None = None,
    ) -> None:
        self.benchmark = str(benchmark) if benchmark else None
        declared = benchmark if is_declared(str(benchmark)) else None
        self.spec = GoldSpec.of(gold, train, declared, lang, split)
        self.resolver = GoldResolver(self.spec)

    @cached_property
    def _saved(self) -> "tuple[Catalogue, SavedGolds]":
        # Files are compared without the time that importing the store takes.
        from mwebench.results.catalogue import Catalogue
        from mwebench.results.saved_golds import SavedGolds

        catalogue = Catalogue()
        return catalogue, SavedGolds(catalogue.store, self.spec)

    def outputs(self, given: object, name: str) -> list[SystemOutput]:
        """One for each benchmark and split that is given."""
        if not isinstance(given, str) or given == "-" or os.path.exists(given):  # noqa: PTH110
            if self.benchmark and not self.spec.gold:
                find_benchmark(self.benchmark)
            return [SystemOutput.of_evaluation(name, one) for one in self.resolver.evaluate(given)]
        catalogue, golds = self._saved
        entries = list(
            map(catalogue.entry, catalogue.all_named(given, self.benchmark, self.spec.split))
        )
        entries = [
            one for one in entries if set(self.spec.languages) <= set(one.languages)
        ] or entries
        stored = {entry.board for entry in entries if entry.origin == "stored"}
        return [
            replace(
                SystemOutput.of_entry(one, golds),
                shadowed=one.origin != "stored" and one.board in stored,
            )
            for one in entries
        ]

    def only(self, given: object) -> SystemOutput:
        name = str(given) if isinstance(given, str | os.PathLike) else "the predictions"
        first, *others = found = [one for one in self.outputs(given, name) if not one.shadowed]
        if others:
            raise ambiguous(found)
        return first


def ambiguous(outputs: Sequence[SystemOutput]) -> InputError:
    boards = dict.fromkeys(f"{one.benchmark or ''} {one.split or ''}".strip() for one in outputs)
    return refusal(f"this could be on {listed(boards)}", "Choose one with --benchmark and --split.")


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
