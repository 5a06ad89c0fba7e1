"""How well annotators agree: F1 and Cohen's kappa for each pair, with intervals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.analysis import annotators
from mwebench.analysis.annotators import Disagreement, Versions
from mwebench.base.arrays import Floats, Ints, numbered
from mwebench.base.faults import listed, refusal
from mwebench.stats.counts import CORRECT, GOLD, PREDICTED, Counts, Events, count_events
from mwebench.stats.kappa import kappa
from mwebench.stats.resampling import Resampling, interval
from mwebench.tasks.annotations import WEAK_SLICE, Annotated
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Task

_MOST_UNDEFINED = 0.05
"""A figure has no interval if it is undefined in more of the resamples than this."""


class Figure(NamedTuple):
    """None where it is undefined."""

    value: float | None = None
    interval: tuple[float, float] | None = None


class Pair(NamedTuple):
    """Two annotators, on the `examples` that both finished. `marked` counts each one's MWEs."""

    names: tuple[str, str]
    examples: int
    marked: tuple[int, int]
    shared: int
    f1: Figure
    word_kappa: Figure
    category_kappa: Figure


@dataclass(frozen=True)
class Agreement:
    task: Task
    files: Mapping[str, Dataset]
    rows: Sequence[Versions]
    pairs: Sequence[Pair]
    resampling: Resampling
    marks_words: bool
    notes: Sequence[str]

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        return [one for row in self.rows for one in annotators.disagreements_in(row)]

    def merged_file(self) -> bytes:
        examples = [annotators.merged(row, list(self.files)) for row in self.rows]
        return self.task.merged_file(list(self.files.values()), examples)


def agreement_of(task: Task, files: Mapping[str, Dataset], resampling: Resampling) -> Agreement:
    examples = {name: _annotations(dataset) for name, dataset in files.items()}
    rows = annotators.side_by_side(examples)
    notes = annotators.coverage_notes(rows, list(files), task.example)
    marks = [mark for own in examples.values() for one in own for mark in one.marks]
    marks_words = all(mark.positions for mark in marks)
    done = list(map(annotators.finished, rows))
    pairs = []
    for a, b in combinations(files, 2):
        both = [(row[a].example, row[b].example) for row in done if a in row and b in row]
        pairs.append(_Comparison(task, both, resampling).pair((a, b), marks_words))
    if not any(pair.examples for pair in pairs):
        cause = f"{listed(files)} share no annotated {task.example}"
        raise refusal(cause, " ".join(["Give annotations of the same text.", *notes]))
    if any(WEAK_SLICE in mark.slices for mark in marks):
        notes.append("Weak MWEs count in the disagreements, but not in the figures.")
    return Agreement(task, files, rows, pairs, resampling, marks_words, notes)


def _annotations(dataset: Dataset) -> list[Annotated]:
    if not dataset.is_labelled:
        raise refusal("it has no annotations", "Give each annotator's own file.", dataset.name)
    examples = dataset.annotations()
    # With "_" for "in no MWE", only sentences that are all MWE would seem to be finished.
    if any(one.is_open for one in examples) and all(
        one.is_open or len({at for mark in one.marks for at in mark.positions}) == len(one.tokens)
        for one in examples
    ):
        cause = 'it has "_" (not annotated) in nearly every sentence'
        raise refusal(cause, 'Write "*" on words that are in no MWE.', dataset.name)
    return examples


@dataclass(frozen=True)
class _Comparison:
    """Two annotators' versions of the same examples. In the counts, the first stands as gold."""

    task: Task
    examples: Sequence[tuple[Annotated, Annotated]]
    resampling: Resampling

    @cached_property
    def _units(self) -> Ints:
        """The unit of resampling that each example is in."""
        return numbered([one.group or at for at, (one, _) in enumerate(self.examples)])[1]

    def pair(self, names: tuple[str, str], marks_words: bool) -> Pair:
        if not self.examples:
            return Pair(names, 0, (0, 0), 0, Figure(), Figure(), Figure())
        sizes, categories = [], []
        for at, versions in enumerate(self.examples):
            a, b = (
                annotators.categories_by_words([m for m in v.marks if WEAK_SLICE not in m.slices])
                for v in versions
            )
            shared, ours, theirs = a.keys() & b.keys(), set().union(*a), set().union(*b)
            words = len(ours & theirs), len(theirs), len(ours), len(versions[0].tokens)
            sizes.append((len(shared), len(b), len(a), *words))
            categories += [(at, a[key], b[key]) for key in shared if a[key] and b[key]]
        same, second, first, both, by_second, by_first, length = np.array(sizes).T
        mwes = np.stack([same, same, second, first], -1)[:, None]
        neither = length - by_first - by_second + both
        inside = np.stack([both, both, by_second, by_first], -1)
        outside = np.stack([neither, neither, length - by_second, length - by_first], -1)
        return Pair(
            names,
            len(self.examples),
            (int(first.sum()), int(second.sum())),
            int(same.sum()),
            self._figure(_f1, mwes) if marks_words else Figure(),
            self._figure(kappa, np.stack([inside, outside], 1)) if marks_words else Figure(),
            self._figure(kappa, self._by_category(categories)) if categories else Figure(),
        )

    def _by_category(self, items: Sequence[tuple[int, str, str]]) -> Ints:
        """The [example, category, tally] counts of each shared item's example and categories."""
        places, *given = zip(*items, strict=True)
        names = sorted({*given[0], *given[1]})
        first, second = (np.searchsorted(names, side) for side in given)
        examples, same, size = np.array(places), first == second, len(self.examples)
        rows = count_events(
            names,
            size,
            correct=Events(first[same], examples[same]),
            predicted=Events(second, examples),
            gold=Events(first, examples),
        )
        return Counts("", size, rows).by_unit(names)

    def _figure(self, measure: Callable[[NDArray[Any]], Floats], by_example: Ints) -> Figure:
        table = np.zeros((self._units.max() + 1, *by_example.shape[1:]), np.int64)
        np.add.at(table, self._units, by_example)
        if np.isnan(value := float(measure(table.sum(0)))):
            return Figure()
        if not (self.resampling.resamples and self.task.metrics.can_resample([len(table)])):
            return Figure(value)
        samples = np.concatenate(list(map(measure, self.resampling.bootstrap(table, "0"))))
        if (undefined := np.isnan(samples)).mean() > _MOST_UNDEFINED:
            return Figure(value)
        return Figure(value, interval(samples[~undefined]))


def _f1(counts: NDArray[Any]) -> Floats:
    """Unlike a system's score, it is 0 whichever side marks nothing, and NaN if both do."""
    tally = counts[..., 0, :]
    marked = tally[..., PREDICTED] + tally[..., GOLD]
    undefined = np.full(np.shape(marked), np.nan)
    f1: Floats = np.divide(2 * tally[..., CORRECT], marked, out=undefined, where=marked > 0)
    return f1
