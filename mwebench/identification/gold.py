"""One language's gold, prepared for counting predictions against."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwebench.arrays import Bools, Ints, digest, distinct, numbered
from mwebench.counts import Counts, Events, tally
from mwebench.faults import Fault, counted, refuse_any
from mwebench.identification.corpus import NODE, Corpus, Mwes
from mwebench.identification.pairing import pair
from mwebench.identification.seen import Seen, lemma_multisets
from mwebench.report import Diversity, Hashes

PARTITIONS = {
    "continuity": ("continuous", "discontinuous"),
    "size": ("multi_token", "single_token"),
    "seen": ("seen", "unseen"),
    "spelling": ("variant", "identical"),
}


@dataclass(frozen=True, eq=False)
class Side:
    """The gold's or the prediction's MWEs, with the slice (or -1) of each in each partition."""

    mwes: Mwes
    lemmas: list[bytes]
    labels: Mapping[str, Ints]


class Gold:
    def __init__(self, corpus: Corpus, seen: Seen | None = None, partial: bool = False) -> None:
        """With `partial`, words that are not annotated are allowed, as in training data."""
        faults = list(corpus.faults)
        if corpus.is_blind:
            cause = "this is a blind file, with no annotations to score against"
            faults.append(Fault(cause, "Give the annotated file as the gold.", corpus.name))
        elif len(corpus.blank_lines) and not partial:
            cause = (
                f'the gold has "_" (not annotated) on {counted(len(corpus.blank_lines), "word")}'
            )
            remedy = 'Write "*" on words that are in no MWE.'
            faults.append(Fault(cause, remedy, corpus.name, int(corpus.blank_lines[0])))
        refuse_any(faults)
        self.corpus = corpus
        self.seen = seen
        self.side = self.sliced(corpus.mwes)

    @cached_property
    def hashes(self) -> Hashes:
        corpus, mwes = self.corpus, self.corpus.mwes
        names = [name.encode() for name in mwes.categories]
        described = zip(mwes.word_sets, mwes.category.tolist(), strict=True)
        records = {len(words).to_bytes(4) + words + names[at] for words, at in described}
        nodes = np.flatnonzero(corpus.ids % NODE)
        annotations = digest(b"\n".join(sorted(records)), corpus.lemmas.data, nodes)
        return Hashes(corpus.words.hash, annotations, self.seen.hash if self.seen else None)

    def sliced(self, mwes: Mwes) -> Side:
        lemmas = lemma_multisets(self.corpus, mwes)
        first, last = mwes.first, mwes.last
        labels = {
            "all": np.zeros(len(mwes), np.int64),
            "category": mwes.category,
            "continuity": (last - first >= mwes.sizes).astype(np.int64),
            "size": (mwes.sizes == 1).astype(np.int64),
        }
        if self.seen:
            is_seen = np.fromiter(map(self.seen.lemmas.__contains__, lemmas), bool, len(mwes))
            spans = self.corpus.forms.spans(first[is_seen], last[is_seen])
            labels["seen"] = (~is_seen).astype(np.int64)
            labels["spelling"] = np.full(len(mwes), -1)
            labels["spelling"][is_seen] = [span in self.seen.spans for span in spans]
        return Side(mwes, lemmas, labels)

    def match(self, predicted: Mwes) -> "Alignment":
        """Line up predictions that are on this gold's tokens."""
        _, sets = numbered(self.corpus.mwes.word_sets + predicted.word_sets)
        cut = len(self.corpus.mwes)
        return Alignment(self, self.sliced(predicted), sets[:cut], sets[cut:])


@dataclass(frozen=True, eq=False)
class Matches:
    """Each side's MWEs in one partition, less duplicates, and which are on both sides."""

    golds: Ints
    predictions: Ints
    found: Bools
    correct: Bools


@dataclass(frozen=True, eq=False)
class Alignment:
    """A prediction beside its gold: the source of counts, diversity and lists of errors."""

    gold: Gold
    predicted: Side
    gold_sets: Ints
    predicted_sets: Ints

    def matches(self, partition: str) -> Matches:
        golds, gold_keys = _distinct_sets(self.gold.side.labels[partition], self.gold_sets)
        predictions, keys = _distinct_sets(self.predicted.labels[partition], self.predicted_sets)
        return Matches(golds, predictions, _among(gold_keys, keys), _among(keys, gold_keys))

    def partial_pairs(self, partition: str, matches: Matches) -> tuple[Ints, Ints, Ints]:
        """The best pairing of what is left: pairing equal word sets first never loses."""
        return pair(
            self.gold.side.mwes,
            self.predicted.mwes,
            matches.golds[~matches.found],
            matches.predictions[~matches.correct],
            (self.gold.side.labels[partition], self.predicted.labels[partition]),
        )

    @cached_property
    def counts(self) -> Counts:
        units = len(self.gold.corpus)
        gold, predicted = self.gold.side, self.predicted
        rows: dict[str, Ints] = {}
        for partition in gold.labels:

            def events(side: Side, chosen: Ints, weights: Ints | None = None) -> Events:
                return side.labels[partition][chosen], side.mwes.sentence[chosen], weights  # noqa: B023

            matches = self.matches(partition)
            golds, predictions = matches.golds, matches.predictions
            exact = golds[matches.found]
            rows |= tally(
                self._slices(partition, "mwe"),
                units,
                events(gold, exact),
                events(predicted, predictions),
                events(gold, golds),
            )
            if partition not in PARTITIONS:
                partial, _, shared = self.partial_pairs(partition, matches)
                sizes = gold.mwes.sizes
                rows |= tally(
                    self._slices(partition, "token"),
                    units,
                    events(gold, np.append(exact, partial), np.append(sizes[exact], shared)),
                    events(predicted, predictions, predicted.mwes.sizes[predictions]),
                    events(gold, golds, sizes[golds]),
                )
        kept = {name: table for name, table in rows.items() if len(table) or ":" not in name}
        return Counts(self.gold.hashes.words, units, kept)

    def _slices(self, partition: str, level: str) -> tuple[str, ...]:
        if partition == "category":
            return tuple(f"{level}:{name}" for name in self.predicted.mwes.categories)
        return PARTITIONS.get(partition, (level,))

    @property
    def diversity(self) -> Diversity:
        matches = self.matches("all")
        lemmas = self.gold.side.lemmas
        sizes = Counter(lemmas[at] for at in matches.golds[matches.found].tolist()).values()
        total = sum(sizes)
        entropy = math.fsum(size / total * math.log(total / size) for size in sizes)
        evenness = entropy / math.log(len(sizes)) if len(sizes) > 1 else None
        return Diversity(len(sizes), entropy, evenness)


def _distinct_sets(labels: Ints, sets: Ints) -> tuple[Ints, Ints]:
    """One MWE for each word set in each slice, and their rising keys."""
    members = np.flatnonzero(labels >= 0)
    keys = (labels[members] << 32) + sets[members]
    first, _ = distinct(keys)
    return members[first], keys[first]


def _among(keys: Ints, rising: Ints) -> Bools:
    found: Bools = np.append(rising, -1)[np.searchsorted(rising, keys)] == keys
    return found
