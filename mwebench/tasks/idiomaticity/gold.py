"""One language's labelled uses, and the counts of predicted labels beside them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from mwebench.base.arrays import Ints, digest, numbered
from mwebench.base.faults import refuse_any
from mwebench.stats.counts import Counts, Events, count_events
from mwebench.tasks.gold import Alignment, Dataset, Gold, Hashes
from mwebench.tasks.idiomaticity import labels
from mwebench.tasks.outcomes import CORRECT, Mark, Outcome


class UseGold(Gold):
    """Its rows are in the order of their IDs. `order` has the place of each in the dataset."""

    def __init__(
        self,
        dataset: Dataset,
        ids: Sequence[str],
        mwes: Sequence[str],
        gold_labels: Sequence[int],
        main_metric: str,
    ) -> None:
        self.dataset, self.files, self.main_metric = dataset, dataset.sources, main_metric
        self.order = labels.in_id_order(ids)
        self.ids = [ids[at] for at in self.order]
        self.labels: Ints = np.array(gold_labels)[self.order]
        self.notes = []
        if not all(mwes):
            mwes = [""] * len(ids)
            self.notes.append("The gold has no MWE or DataID column to tell its expressions apart.")
        expressions, self.expression = numbered([mwes[at] for at in self.order])
        self.units = len(expressions)

    @cached_property
    def hashes(self) -> Hashes:
        return self.dataset.hashes._replace(annotations=digest(self.labels, self.expression))

    def align_standoff(self, rows: str) -> "LabelAlignment":
        given = labels.from_standoff(rows)
        refuse_any(given.faults_against(self.ids))
        return LabelAlignment(self, given.by_id)

    def align_itself(self) -> "LabelAlignment":
        return LabelAlignment(self, dict(zip(self.ids, self.labels.tolist(), strict=True)))


class LabelAlignment(Alignment):
    """The predicted label of each of the gold's uses."""

    gold: UseGold

    def __init__(self, gold: UseGold, by_id: Mapping[str, int]) -> None:
        self.gold = gold
        self.predicted: Ints = np.array([by_id[key] for key in gold.ids])

    @cached_property
    def counts(self) -> Counts:
        gold = self.gold
        right = self.predicted == gold.labels
        rows = count_events(
            labels.CLASSES,
            gold.units,
            correct=Events(gold.labels[right], gold.expression[right]),
            predicted=Events(self.predicted, gold.expression),
            gold=Events(gold.labels, gold.expression),
        )
        return Counts(gold.hashes.words, gold.units, rows)

    def standoff(self) -> str:
        return labels.to_standoff(self.gold.ids, self.predicted.tolist())

    def outcomes(self, language: str) -> Iterator[Outcome]:
        uses = self.gold.dataset.examples()
        for at, label in zip(self.gold.order, self.predicted.tolist(), strict=True):
            use = uses[at]
            gold, predicted = (
                Mark(name, use.mwe, slices=frozenset([name]))
                for name in (labels.CLASSES[use.label], labels.CLASSES[label])
            )
            kind = CORRECT if gold == predicted else f"false-{predicted.category}"
            yield Outcome(kind, language, use.id, [use.target], gold, predicted)
