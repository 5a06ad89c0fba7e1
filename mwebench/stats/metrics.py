"""A task's metrics, how its languages combine, and how counts become precision, recall and F1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Floats
from mwebench.base.faults import listed, quoted, refusal
from mwebench.stats.counts import CORRECT, FOUND, GOLD, PREDICTED

BY_CATEGORY = "mwe:"
UNLABELED = "<unlabeled>"
SEEN_METRICS = ("unseen", "seen", "identical", "variant")
MIN_UNITS = 10


class Metric(NamedTuple):
    """By default the slice of its own name; with `slices`, the mean of those that occur."""

    title: str
    meaning: str
    slices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Metrics:
    """What the statistics need to know of a task.

    `unit` is what is resampled. The `headline` metrics get intervals. Besides the `fixed`
    ones, a task may have a metric for each category, such as `mwe:VID` and `token:VID`.
    Languages are averaged, unless their counts are `pooled`.
    """

    unit: str
    headline: tuple[str, ...]
    fixed: Mapping[str, Metric] = field(repr=False)
    has_categories: bool = False
    pooled: bool = False

    def slices(self, metric: str) -> tuple[str, ...]:
        return (self.fixed[metric].slices if metric in self.fixed else ()) or (metric,)

    @property
    def headline_slices(self) -> set[str]:
        return {name for metric in self.headline for name in self.slices(metric)}

    def title(self, metric: str) -> str:
        if metric in self.fixed:
            return self.fixed[metric].title
        level, _, category = metric.partition(":")
        return category if level == "mwe" else f"{category} ({level})"

    def order(self, metric: str) -> tuple[int, str, str]:
        """A sort key: the fixed metrics as declared, then the categories by name."""
        if metric in self.fixed:
            return list(self.fixed).index(metric), "", ""
        level, _, category = metric.partition(":")
        # The official report sorts a missing category as if it were spelt "None".
        return len(self.fixed), "None" if category == UNLABELED else category, level

    def named(self, name: str) -> str:
        """A metric's key from how a user spells it: `MWE-based` is `mwe`, and `VID` `mwe:VID`."""
        if (key := name.lower().replace("-", "_").removesuffix("_based")) in self.fixed:
            return key
        remedy = f"Give one of {listed(self.fixed)}"
        if self.has_categories:
            level, colon, category = name.partition(":")
            if colon and level.lower() in {"mwe", "token"}:
                return f"{level.lower()}:{category}"
            if name[:2].isupper():
                return BY_CATEGORY + name
            remedy += ", or a category as it is spelt, such as VID or token:VID"
        raise refusal(f"there is no metric {quoted(name)}", f"{remedy}.")

    def measure(self, counts: NDArray[Any]) -> Floats:
        """Turn [language, ..., slice, tally] counts into [..., 3] precision, recall and F1.

        Precision and recall are averaged over the languages that have gold in the slice, and F1
        is that of the two averages. The slices that occur are then averaged.
        """
        if self.pooled:
            counts = counts.sum(0, keepdims=True)
        predicted, gold = counts[..., PREDICTED], counts[..., GOLD]
        languages = (gold > 0).sum(0)
        precision = _ratio(_ratio(counts[..., CORRECT], predicted).sum(0), languages)
        recall = _ratio(_ratio(counts[..., FOUND], gold).sum(0), languages)
        f1 = _ratio(2 * precision * recall, precision + recall)
        occurring = (predicted + gold > 0).any(0).sum(-1, keepdims=True)
        return _ratio(np.stack([precision, recall, f1], -1).sum(-2), occurring)

    def can_resample(self, units: Sequence[int]) -> bool:
        """Whether languages with these numbers of units give one score an interval."""
        return min(units) > 0 and (sum(units) if self.pooled else min(units)) >= MIN_UNITS

    def share_left(self, scored: int, skipped: int) -> float | None:
        """What a score is multiplied by when skipped languages count as 0. None if they cannot."""
        return None if self.pooled and skipped else scored / (scored + skipped)

    def language_weight(self, gold: int) -> int:
        """How much a language with this many gold items counts in the overall score."""
        return gold if self.pooled else 1

    def is_average(self, languages: int) -> bool:
        """Whether a score over this many languages is an average, and so no ratio of counts."""
        return languages > 1 and not self.pooled


def _ratio(above: NDArray[Any], below: NDArray[Any]) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros(above.shape), where=below > 0)
    return ratio
