"""The expressions of annotated files by frequency, each with its variants and uses."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from mwebench.analysis.mistakes import Filter
from mwebench.base.faults import listed, refusal
from mwebench.tasks.annotations import NO_LEMMAS_SLICE
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Task
from mwebench.tasks.outcomes import Mark, Outcome


class Occurrence(NamedTuple):
    """One use of an expression. `id` is its sentence's, if the file gives one."""

    file: str
    id: str
    outcome: Outcome

    @property
    def mark(self) -> Mark:
        return self.outcome.marks[0]

    @property
    def variant(self) -> str:
        """Its words as they are written, in lower case, with `…` for each gap."""
        places, tokens = self.mark.positions, self.outcome.tokens
        words = [tokens[at] for at in places[:1]]
        for before, at in pairwise(places):
            words += [tokens[at]] if at == before + 1 else ["…", tokens[at]]
        return " ".join(words).lower()


class Expression(NamedTuple):
    """The uses that have the same lemmas, whatever their order and case."""

    lemmas: str
    language: str
    uses: Sequence[Occurrence]

    @property
    def categories(self) -> list[tuple[str, int]]:
        return Counter(use.mark.category for use in self.uses).most_common()

    @property
    def variants(self) -> list[tuple[str, int]]:
        return Counter(filter(None, (use.variant for use in self.uses))).most_common()


class Concordance(NamedTuple):
    """`expressions` has the most frequent first."""

    task: Task
    files: Sequence[str]
    expressions: Sequence[Expression]
    notes: Sequence[str]


def concordance_of(task: Task, files: Mapping[str, Dataset], wanted: Filter) -> Concordance:
    uses = [
        Occurrence(name, example.id, example.outcome(mark))
        for name, dataset in files.items()
        for example in dataset.annotations()
        for mark in dict.fromkeys(example.marks)
    ]
    notes = []
    if blind := [name for name, dataset in files.items() if not dataset.is_labelled]:
        if len(blind) == len(files):
            raise refusal("it has no annotations", "Give an annotated file.", blind[0])
        notes.append(f"There are no annotations in {listed(blind)}.")
    if bare := dict.fromkeys(use.file for use in uses if NO_LEMMAS_SLICE in use.mark.slices):
        notes.append(f"There are no lemmas in {listed(bare)}, so inflected forms are listed apart.")
    wanted = wanted.checked(task, [use.outcome for use in uses])
    groups: dict[tuple[str, ...], list[Occurrence]] = defaultdict(list)
    for use in uses:
        if wanted.selects_item(use.outcome):
            groups[use.outcome.language, *sorted(use.mark.lemmas.casefold().split())].append(use)
    expressions = [
        Expression(Counter(use.mark.lemmas for use in own).most_common(1)[0][0], key[0], own)
        for key, own in groups.items()
    ]
    expressions.sort(key=lambda one: (-len(one.uses), one.lemmas.casefold(), one.language))
    return Concordance(task, list(files), expressions, notes)
