"""Predicted labels as Python objects: a mapping, a Series, a DataFrame or a model's output."""

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from mwebench.base.arrays import Ints
from mwebench.base.faults import listed, refusal
from mwebench.base.sources import Source
from mwebench.tasks.frames import is_frame, is_series, with_id_column
from mwebench.tasks.idiomaticity.csv_table import plain_number
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.labels import CLASSES, checked_labels
from mwebench.tasks.idiomaticity.submission import Submission, read_submissions
from mwebench.tasks.interface import IN_MEMORY, Decoded


def submissions_in(given: Any) -> list[Submission]:
    """A mapping or a Series has labels by ID, and a DataFrame is read as its CSV would be."""
    if is_frame(given):
        if not any(str(name).casefold() == "label" for name in given.columns):
            return []
        content = with_id_column(given).to_csv(index=False).encode()
        return read_submissions(Source.from_bytes(IN_MEMORY, content))
    if isinstance(given, Mapping) or (is_series(given) and all(map(np.isscalar, given))):
        pairs = list(given.items())
        ids, cells = [plain_number(str(key)) for key, _ in pairs], [str(one) for _, one in pairs]
        return [Submission(checked_labels(IN_MEMORY, ids, cells, [None] * len(ids)), None)]
    is_list = isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim == 1)
    if is_list and len(given) and isinstance(given[0], Number):
        remedy = "Give them by ID: {use.id: label for use, label in zip(uses, labels)}."
        raise refusal("a list of labels does not say which uses they are for", remedy, IN_MEMORY)
    return []


def decode_labels(
    uses: Sequence[Use], labels: Sequence[str], predicted: Ints, given: Ints | None
) -> Decoded:
    """Labels by ID, from a number for each use. `given` are those that the model was shown."""
    if sorted(labels) != sorted(CLASSES):
        cause = f"the labels are {listed(labels)}"
        raise refusal(cause, f"Give {list(CLASSES)}, in the model's order, or leave out labels=.")
    if predicted.ndim != 1 or (given is not None and given.shape != predicted.shape):
        raise refusal("the output has not one label for each use", "Use a sequence classifier.")
    classes = [CLASSES.index(name) for name in labels]
    for use, number in zip(uses, [] if given is None else given.tolist(), strict=False):
        if use.label not in {None, classes[number]}:
            cause = f"the model was shown ID {use.id} as {labels[number]}, which it is not"
            raise refusal(cause, "Keep the uses in order, each with its own label.")
    return Decoded({use.id: classes[at] for use, at in zip(uses, predicted.tolist(), strict=True)})
