"""The two tasks, their metrics, and how counts become precision, recall and F1."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.arrays import Floats
from mwebench.counts import CORRECT, GOLD, PREDICTED
from mwebench.faults import listed, quoted, refusal

BY_CATEGORY = "mwe:"
ALL = "ALL"
UNKNOWN_LANGUAGE = "und"
LANGUAGE_CODE = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,15}")


class Metric(NamedTuple):
    title: str
    meaning: str


@dataclass(frozen=True, eq=False)
class Task:
    """What the statistics need to know of a task.

    A metric is one slice of the counts unless `composites` makes it the mean of several.
    The headline metrics get intervals; the first is the default for rankings and tests.
    """

    name: str
    unit: str
    pooled: bool
    headline: tuple[str, ...]
    metrics: Mapping[str, Metric] = field(repr=False)
    composites: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def slices(self, metric: str) -> tuple[str, ...]:
        return self.composites.get(metric, (metric,))

    def title(self, metric: str) -> str:
        if metric in self.metrics:
            return self.metrics[metric].title
        level, _, category = metric.partition(":")
        return category if level == "mwe" else f"{category} ({level})"

    def order(self, metric: str) -> tuple[int, str, str]:
        """A sort key: the fixed metrics as declared, then the categories by name."""
        if metric in self.metrics:
            return list(self.metrics).index(metric), "", ""
        level, _, category = metric.partition(":")
        # The official report sorts a missing category as if it were spelt "None".
        return len(self.metrics), "None" if category == UNLABELED else category, level


UNLABELED = "<unlabeled>"
SEEN_METRICS = ("unseen", "seen", "identical", "variant")

IDENTIFICATION = Task(
    name="identification",
    unit="sentence",
    pooled=False,
    headline=("mwe", "token", "unseen"),
    metrics={
        "mwe": Metric("MWE-based", "An MWE counts if all its words are right, in any category."),
        "token": Metric("Token-based", "Partial credit for words shared with the paired gold MWE."),
        "unseen": Metric("Unseen", "MWEs whose lemmas are those of no MWE in the seen data."),
        "seen": Metric("Seen", "MWEs whose lemmas are those of an MWE in the seen data."),
        "identical": Metric("Identical", "Seen MWEs spelt as in the seen data, gaps included."),
        "variant": Metric("Variant", "Seen MWEs that are inflected, ordered or split otherwise."),
        "continuous": Metric("Continuous", "MWEs with no gap."),
        "discontinuous": Metric("Discontinuous", "MWEs with other words between theirs."),
        "multi_token": Metric("Multi-token", "MWEs of two or more words."),
        "single_token": Metric("Single-token", "MWEs written as one word."),
    },
)

IDIOMATICITY = Task(
    name="idiomaticity",
    unit="expression",
    pooled=True,
    headline=("macro",),
    metrics={
        "macro": Metric("Macro", "The unweighted mean of the two classes' scores."),
        "idiomatic": Metric("Idiomatic", "Uses labelled 0."),
        "literal": Metric("Literal", "Uses labelled 1, names included."),
    },
    composites={"macro": ("idiomatic", "literal")},
)

TASKS = {task.name: task for task in (IDENTIFICATION, IDIOMATICITY)}


def metric_named(task: Task, name: str | None) -> str:
    """A metric from its key, or from a category's name: `VID` is `mwe:VID`."""
    if not name:
        return task.headline[0]
    if (key := name.lower().replace("-", "_").removesuffix("_based")) in task.metrics:
        return key
    level, colon, category = name.partition(":")
    if task is IDENTIFICATION and colon and level.lower() in {"mwe", "token"}:
        return f"{level.lower()}:{category}"
    if task is IDENTIFICATION and name[:2].isupper():
        return BY_CATEGORY + name
    more = "" if task.pooled else ", or a category as it is spelt, such as VID or token:VID"
    raise refusal(
        f"there is no metric {quoted(name)}", f"Give one of {listed(task.metrics)}{more}."
    )


def measure(counts: NDArray[Any], pooled: bool) -> Floats:
    """Turn [language, ..., slice, 3] counts into [..., 3] precision, recall and F1.

    Unless pooled, precision and recall are averaged over the languages that have gold in the
    slice, and F1 is that of the two averages. The slices that occur are then averaged.
    """
    if pooled:
        counts = counts.sum(0, keepdims=True)
    correct, predicted, gold = (counts[..., column] for column in (CORRECT, PREDICTED, GOLD))
    languages = (gold > 0).sum(0)
    precision = _ratio(_ratio(correct, predicted).sum(0), languages)
    recall = _ratio(_ratio(correct, gold).sum(0), languages)
    f1 = _ratio(2 * precision * recall, precision + recall)
    occurring = (predicted + gold > 0).any(0).sum(-1, keepdims=True)
    return _ratio(np.stack([precision, recall, f1], -1).sum(-2), occurring)


def _ratio(above: NDArray[Any], below: NDArray[Any]) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros(above.shape), where=below > 0)
    return ratio
