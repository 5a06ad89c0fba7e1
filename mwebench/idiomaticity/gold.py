"""One language's labelled uses, prepared for counting predictions against."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwebench.arrays import Ints, digest, numbered
from mwebench.counts import Counts, tally
from mwebench.idiomaticity.submission import ids_hash
from mwebench.idiomaticity.uses import Use
from mwebench.metrics import IDIOMATICITY
from mwebench.report import Hashes


class Gold:
    def __init__(self, uses: Sequence[Use]) -> None:
        self.uses = sorted(uses, key=lambda use: (len(use.id), use.id))
        self.labels: Ints = np.array([use.label for use in self.uses])
        self.knows_expressions = all(use.mwe for use in uses)
        expressions, self.expression = numbered(
            [use.mwe if self.knows_expressions else "" for use in self.uses]
        )
        self.units = len(expressions)
        self.hashes = Hashes(ids_hash(use.id for use in uses), digest(self.labels, self.expression))

    def match(self, labels: Mapping[str, int]) -> "Alignment":
        """Line up labels that have been checked against this gold's IDs."""
        return Alignment(self, np.array([labels[use.id] for use in self.uses]))


@dataclass(frozen=True, eq=False)
class Alignment:
    """The predicted label of each of the gold's uses."""

    gold: Gold
    predicted: Ints

    @cached_property
    def counts(self) -> Counts:
        gold = self.gold
        right = self.predicted == gold.labels
        rows = tally(
            IDIOMATICITY.slices("macro"),
            gold.units,
            (gold.labels[right], gold.expression[right], None),
            (self.predicted, gold.expression, None),
            (gold.labels, gold.expression, None),
        )
        return Counts(gold.hashes.words, gold.units, rows)


def by_language(uses: Sequence[Use]) -> dict[str, list[Use]]:
    """The uses of each language, in the order that the file first names them."""
    languages: dict[str, list[Use]] = {}
    for use in uses:
        languages.setdefault(use.language, []).append(use)
    return languages
