"""A classifier's output, as the transformers Trainer hands it over."""

from typing import Any

import numpy as np

from mwebench.base.arrays import Ints
from mwebench.base.faults import refusal
from mwebench.tasks.interface import IGNORED


def label_numbers(output: Any, labels: int) -> tuple[Ints, Ints | None]:
    """The numbers of the predicted labels, and of those that the model was shown, if it was.

    `output` starts with logits or numbers, and then the labels shown. The model has so many `labels`.
    """
    try:
        first, second = output[0], output[1]
        # A model that returns more than its logits has them first.
        predicted = np.asarray(first[0] if isinstance(first, tuple) else first)
        given = None if second is None else np.asarray(second)
    except (TypeError, LookupError, ValueError) as error:
        raise _not_an_output(output) from error
    if predicted.dtype.kind == "f" and predicted.ndim > 1:
        if predicted.shape[-1] != labels:
            cause = f"the model has {predicted.shape[-1]} labels, but {labels} are named"
            raise refusal(cause, "Give the model's as labels=, such as labels=train.labels.")
        predicted = predicted.argmax(-1)
    for numbers in [predicted] if given is None else [predicted, given]:
        if numbers.dtype.kind not in "iu" or not numbers.ndim:
            raise _not_an_output(output)
    # Only what stands for no word, in a token classifier's output, may be out of range.
    has_words = given is not None and given.shape == predicted.shape and given.ndim > 1
    counts = given != IGNORED if has_words else Ellipsis
    for numbers in [predicted] if given is None else [predicted, given]:
        if len(wrong := np.setdiff1d(numbers[counts], np.arange(labels))):
            cause = f"the output has the label number {wrong[0]}, but {labels} labels are named"
            raise refusal(cause, "Give the model's as labels=, such as labels=train.labels.")
    return predicted, given


def _not_an_output(output: object) -> Exception:
    remedy = "Give what Trainer.predict returns, or a pair of arrays: the logits and the labels."
    return refusal(f"this {type(output).__name__} is not a model's output", remedy)
