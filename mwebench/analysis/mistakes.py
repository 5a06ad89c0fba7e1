"""A system's mistakes: choosing among them, and summing them up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mwebench.analysis.outputs import SystemOutput
from mwebench.base.faults import listed, quoted, refusal
from mwebench.stats.metrics import SEEN_METRICS
from mwebench.tasks.interface import Task
from mwebench.tasks.outcomes import CORRECT, Outcome

NONE = "(none)"


@dataclass(frozen=True)
class Filter:
    """An outcome passes a test if its gold or its prediction does. Case does not matter."""

    kinds: Sequence[str] = ()
    slices: Sequence[str] = ()
    categories: Sequence[str] = ()
    lemmas: Sequence[str] = ()

    def checked(self, task: Task, outcomes: Sequence[Outcome]) -> "Filter":
        """The filter in the usual spelling. One that could match nothing is refused."""
        kinds = [kind.lower() for kind in self.kinds]
        slices = [name.lower().replace("-", "_") for name in self.slices]
        marks = [mark for one in outcomes for mark in one.marks]
        categories = sorted({mark.category for mark in marks})
        for what, given, known in (
            ("kind", kinds, task.mistake_kinds),
            ("slice", slices, task.mistake_slices),
            ("category", self.categories, categories),
        ):
            for name in given:
                if name.casefold() not in map(str.casefold, known):
                    cause = f"there is no {what} {quoted(name)}"
                    raise refusal(cause, f"Give one of {listed(known)}.")
        lacks_seen = marks and marks[0].slices.isdisjoint(SEEN_METRICS)
        if lacks_seen and not set(slices).isdisjoint(SEEN_METRICS):
            raise refusal("there is no seen data to slice by", "Give it with --train.")
        return replace(self, kinds=kinds, slices=slices)

    def selects_item(self, outcome: Outcome) -> bool:
        """Whether the MWE or use is one of those asked for, whatever became of it."""
        categories = {name.casefold() for name in self.categories}
        lemmas = set(" ".join(self.lemmas).casefold().split())
        return any(
            mark.slices.issuperset(self.slices)
            and (not categories or mark.category.casefold() in categories)
            and (not lemmas or lemmas <= set(mark.lemmas.casefold().split()))
            for mark in outcome.marks
        )


@dataclass(frozen=True)
class ErrorList:
    """`items` are all that a filter selects, the correct ones too; `kinds` narrows the mistakes."""

    task: Task
    items: Sequence[Outcome]
    kinds: Sequence[str] = ()
    notes: Sequence[str] = ()

    @staticmethod
    def of(
        task: Task, outcomes: Sequence[Outcome], wanted: Filter, notes: Sequence[str] = ()
    ) -> "ErrorList":
        wanted = wanted.checked(task, outcomes)
        return ErrorList(task, list(filter(wanted.selects_item, outcomes)), wanted.kinds, notes)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The items of the kinds asked for."""
        return [one for one in self.items if not self.kinds or one.kind in self.kinds]

    @cached_property
    def mistakes(self) -> Sequence[Outcome]:
        return self.task.in_reading_order([one for one in self.outcomes if one.kind != CORRECT])

    @property
    def totals(self) -> dict[str, int]:
        counts = Counter(one.kind for one in self.outcomes)
        return {kind: counts[kind] for kind in (*self.task.mistake_kinds, CORRECT)}


def list_errors(
    output: SystemOutput, wanted: Filter, languages: Sequence[str] = (), seed: int | None = None
) -> ErrorList:
    """The mistakes of one seed, by default the first, in all its languages or in these."""
    found: list[Outcome] = []
    notes = list(output.notes)
    for language in languages or output.hashes:
        if language not in output.hashes:
            raise refusal(f"{output.name} has no {language}", f"It has {listed(output.hashes)}.")
        aligned = output.align(language)
        if seed is not None and seed not in aligned:
            raise refusal(f"{output.name} has no seed {seed}", f"It has {listed(aligned)}.")
        if seed is None and len(aligned) > 1:
            notes.append(
                f"Of the seeds {listed(aligned)}, this is {min(aligned)}; --system-seed chooses another."
            )
        found += aligned[min(aligned) if seed is None else seed].outcomes(language)
    return ErrorList.of(output.task, found, wanted, list(dict.fromkeys(notes)))


def confusion(outcomes: Iterable[Outcome]) -> Counter[tuple[str, str]]:
    """Counts by (gold category, predicted category). A partial match is on both margins."""
    cells: Counter[tuple[str, str]] = Counter()
    for one in outcomes:
        gold, predicted = (mark.category if mark else NONE for mark in (one.gold, one.predicted))
        cells.update(
            [(gold, NONE), (NONE, predicted)] if one.kind == "partial" else [(gold, predicted)]
        )
    return cells


def disagreements(
    a: Iterable[Outcome], b: Iterable[Outcome]
) -> list[tuple[list[Outcome], list[Outcome]]]:
    """Each unit for which two systems predicted other words or labels, with both's outcomes."""
    units: dict[tuple[str, int | str], tuple[list[Outcome], list[Outcome]]] = {}
    for side, outcomes in enumerate((a, b)):
        for one in outcomes:
            units.setdefault((one.language, one.unit), ([], []))[side].append(one)

    def said(outcomes: Iterable[Outcome]) -> set[object]:
        return {
            one.predicted.positions or one.predicted.category for one in outcomes if one.predicted
        }

    return [sides for _, sides in sorted(units.items()) if said(sides[0]) != said(sides[1])]
