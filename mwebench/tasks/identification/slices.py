"""Which slices each MWE is in, and which MWEs of a slice are on both sides."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwebench.base.arrays import Bools, Ints, among, distinct, numbered
from mwebench.tasks.identification.corpus import NOWHERE, Corpus, Mwes
from mwebench.tasks.identification.pairing import pair
from mwebench.tasks.identification.seen import Seen, multisets

PARTITIONS = {
    "continuity": ("continuous", "discontinuous"),
    "size": ("multi_token", "single_token"),
    "seen": ("seen", "unseen"),
    "spelling": ("variant", "identical"),
}
"""Besides these, `all` has one slice, and `category` one for each category."""


@dataclass(frozen=True, eq=False)
class Side:
    """The gold's or the prediction's MWEs, with the slice (or -1) of each in each partition.

    `lemmas` has the gold's lemma for each of their tokens, and `multisets` a key for each MWE's.
    """

    mwes: Mwes
    lemmas: list[bytes]
    multisets: list[bytes]
    labels: Mapping[str, Ints]

    @staticmethod
    def of(mwes: Mwes, gold: Corpus, seen: Seen | None) -> "Side":
        lemmas = gold.lemmas.select(mwes.tokens.clip(max=len(gold.ids) - 1)).cells()
        for at in np.flatnonzero(mwes.tokens >= len(gold.ids)).tolist():
            lemmas[at] = NOWHERE.encode()
        first, last, keys = mwes.first, mwes.last, multisets(lemmas, mwes)
        labels = {
            "all": np.zeros(len(mwes), np.int64),
            "category": mwes.category,
            "continuity": (last - first >= mwes.sizes).astype(np.int64),
            "size": (mwes.sizes == 1).astype(np.int64),
        }
        if seen:
            known = map(seen.lemmas.__contains__, keys)
            is_seen = np.fromiter(known, bool, len(mwes)) & (last < len(gold.ids))
            spans = gold.forms.spans(first[is_seen], last[is_seen])
            labels["seen"] = (~is_seen).astype(np.int64)
            labels["spelling"] = np.full(len(mwes), -1)
            labels["spelling"][is_seen] = [span in seen.spans for span in spans]
        return Side(mwes, lemmas, keys, labels)


@dataclass(frozen=True, eq=False)
class Matches:
    """Each side's MWEs in one partition, less duplicates, and which are on both sides."""

    golds: Ints
    predictions: Ints
    found: Bools
    correct: Bools


@dataclass(frozen=True, eq=False)
class Sides:
    """The two sides together."""

    gold: Side
    predicted: Side

    @cached_property
    def word_sets(self) -> list[Ints]:
        """For the gold and for the prediction, a number for each MWE that its words decide."""
        _, numbers = numbered(self.gold.mwes.word_sets + self.predicted.mwes.word_sets)
        return np.split(numbers, [len(self.gold.mwes)])

    def matches(self, partition: str) -> Matches:
        golds, gold_keys = _distinct_sets(self.gold.labels[partition], self.word_sets[0])
        predictions, keys = _distinct_sets(self.predicted.labels[partition], self.word_sets[1])
        return Matches(golds, predictions, among(gold_keys, keys), among(keys, gold_keys))

    def partial_pairs(self, partition: str, matches: Matches) -> tuple[Ints, Ints, Ints]:
        """The best pairing of what is left: pairing equal word sets first never loses."""
        return pair(
            self.gold.mwes,
            self.predicted.mwes,
            matches.golds[~matches.found],
            matches.predictions[~matches.correct],
            (self.gold.labels[partition], self.predicted.labels[partition]),
        )


def _distinct_sets(labels: Ints, sets: Ints) -> tuple[Ints, Ints]:
    """One MWE for each word set in each slice, and their rising keys."""
    members = np.flatnonzero(labels >= 0)
    keys = (labels[members] << 32) + sets[members]
    first, _ = distinct(keys)
    return members[first], keys[first]
