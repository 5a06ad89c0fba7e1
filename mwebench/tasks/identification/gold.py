"""One language's gold, and the counts of a prediction beside it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mwebench.base.arrays import Ints, digest
from mwebench.base.faults import counted
from mwebench.base.sources import Source
from mwebench.stats.counts import Counts, Events, count_events
from mwebench.tasks.gold import Alignment, Dataset, Diversity, Gold, Hashes
from mwebench.tasks.identification import placing
from mwebench.tasks.identification.corpus import NODE, Corpus, Mwes
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.links import count_links, with_weak_made_strong
from mwebench.tasks.identification.mistakes import outcomes_of
from mwebench.tasks.identification.seen import Seen
from mwebench.tasks.identification.slices import PARTITIONS, Side, Sides
from mwebench.tasks.outcomes import Outcome


class CorpusGold(Gold):
    """The gold decides which link scores there are: by its format, its MWEs or its benchmark."""

    def __init__(
        self,
        dataset: Dataset,
        corpus: Corpus,
        form: CorpusFormat,
        seen: Seen | None,
        files: Sequence[Source],
        main_metric: str,
    ) -> None:
        self.dataset = dataset
        self.corpus = corpus
        self.seen = seen
        self.files = tuple(files)
        self.main_metric = main_metric or form.main_metric
        self.notes = list(corpus.notes)
        self.side = Side.of(corpus.mwes.strong(), corpus, seen)
        self.has_weak_links = form.has_weak_links or bool(corpus.mwes.is_weak.any())
        self.has_links = form.has_links or self.main_metric == "link"

    @cached_property
    def hashes(self) -> Hashes:
        corpus, mwes = self.corpus, self.corpus.mwes
        names = [name.encode() for name in mwes.categories]
        described = zip(mwes.word_sets, mwes.category.tolist(), strict=True)
        records = {len(words).to_bytes(4) + words + names[at] for words, at in described}
        nodes = np.flatnonzero(corpus.ids % NODE)
        lemmas = corpus.columns.get("LEMMA", corpus.forms)
        annotations = digest(b"\n".join(sorted(records)), lemmas.data, nodes)
        return Hashes(corpus.words.hash, annotations, self.seen.hash if self.seen else None)

    def align_standoff(self, rows: str) -> "CorpusAlignment":
        return CorpusAlignment(self, placing.from_standoff(self.corpus, rows))

    def align_itself(self) -> "CorpusAlignment":
        return CorpusAlignment(self, self.corpus.mwes)


class CorpusAlignment(Alignment):
    """`mwes` are the predicted ones, on the gold's tokens."""

    gold: CorpusGold

    def __init__(
        self, gold: CorpusGold, mwes: Mwes, notes: Sequence[str] = (), aligner: str | None = None
    ) -> None:
        self.gold = gold
        self.mwes = _in_gold_categories(gold.corpus.mwes, mwes)
        self.sides = Sides(gold.side, Side.of(self.mwes.strong(), gold.corpus, gold.seen))
        self.aligner = aligner
        self.notes = list(notes)
        if not gold.has_weak_links and (weak := int(mwes.is_weak.sum())):
            self.notes.append(f"The gold has no weak MWEs: {counted(weak, 'weak MWE')} ignored.")

    @cached_property
    def counts(self) -> Counts:
        rows = self._link_rows()
        for partition in self.gold.side.labels:
            rows |= self._partition_rows(partition)
        kept = {name: table for name, table in rows.items() if len(table) or ":" not in name}
        return Counts(self.gold.hashes.words, len(self.gold.corpus), kept)

    def _partition_rows(self, partition: str) -> dict[str, Ints]:
        """MWE-based counts and, for all MWEs and for each category, token-based ones."""
        gold, predicted, units = self.sides.gold, self.sides.predicted, len(self.gold.corpus)

        def events(side: Side, chosen: Ints, weights: Ints | None = None) -> Events:
            return Events(side.labels[partition][chosen], side.mwes.sentence[chosen], weights)

        def slices(level: str) -> Sequence[str]:
            if partition == "category":
                return [f"{level}:{name}" for name in self.mwes.categories]
            return PARTITIONS.get(partition, [level])

        matches = self.sides.matches(partition)
        golds, predictions, exact = matches.golds, matches.predictions, matches.golds[matches.found]
        rows = count_events(
            slices("mwe"),
            units,
            correct=events(gold, exact),
            predicted=events(predicted, predictions),
            gold=events(gold, golds),
        )
        if partition in PARTITIONS:
            return rows
        partial, _, shared = self.sides.partial_pairs(partition, matches)
        sizes = gold.mwes.sizes
        return rows | count_events(
            slices("token"),
            units,
            correct=events(gold, np.append(exact, partial), np.append(sizes[exact], shared)),
            predicted=events(predicted, predictions, predicted.mwes.sizes[predictions]),
            gold=events(gold, golds, sizes[golds]),
        )

    def _link_rows(self) -> dict[str, Ints]:
        units, strong = len(self.gold.corpus), (self.sides.gold.mwes, self.sides.predicted.mwes)
        if self.gold.has_weak_links:
            merged = map(with_weak_made_strong, (self.gold.corpus.mwes, self.mwes))
            rows = count_links("link_strong", units, *strong)
            return rows | count_links("link_weak", units, *merged)
        return count_links("link", units, *strong) if self.gold.has_links else {}

    @property
    def diversity(self) -> Diversity:
        matches, lemmas = self.sides.matches("all"), self.sides.gold.multisets
        sizes = Counter(lemmas[at] for at in matches.golds[matches.found].tolist()).values()
        total = sum(sizes)
        entropy = math.fsum(size / total * math.log(total / size) for size in sizes)
        evenness = entropy / math.log(len(sizes)) if len(sizes) > 1 else None
        return Diversity(len(sizes), entropy, evenness)

    def standoff(self) -> str:
        return placing.to_standoff(self.gold.corpus, self.mwes)

    def outcomes(self, language: str) -> list[Outcome]:
        return outcomes_of(language, self.gold.corpus, self.sides)


def _in_gold_categories(gold: Mwes, mwes: Mwes) -> Mwes:
    """Number the categories as the gold does; one that differs only in case is the gold's."""
    places = {name: place for place, name in enumerate(gold.categories)}
    folded = {name.casefold(): places[name] for name in sorted(gold.used_categories())}
    used = set(folded.values())
    renumbered = [
        places[name]
        if places.get(name) in used
        else folded.get(name.casefold()) or places.setdefault(name, len(places))
        for name in mwes.categories
    ]
    return replace(mwes, category=np.array(renumbered)[mwes.category], categories=tuple(places))
