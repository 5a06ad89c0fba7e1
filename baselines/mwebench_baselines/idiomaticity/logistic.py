"""Logistic regression that is kept as plain numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwebench.base.arrays import Floats, Ints
from mwebench.base.faults import refusal
from mwebench.tasks.idiomaticity.dataset import Use


def labels_of(uses: Sequence[Use]) -> Ints:
    if len({use.label for use in uses}) < 2:
        raise refusal("the training data has only one label", "Give examples of both.")
    return np.array([use.label for use in uses])


class Logistic(NamedTuple):
    """`means` stand in for missing inputs."""

    weights: list[float]
    intercept: float
    means: list[float]

    @staticmethod
    def fit(inputs: Floats, uses: Sequence[Use]) -> "Logistic":
        # scikit-learn takes a second to import, and prediction does without it.
        from sklearn.linear_model import LogisticRegression

        labels = labels_of(uses)
        known = ~np.isnan(inputs)
        means = np.nansum(inputs, 0) / known.sum(0).clip(min=1)
        model = LogisticRegression(C=1, max_iter=1000).fit(np.where(known, inputs, means), labels)
        return Logistic(model.coef_[0].tolist(), float(model.intercept_[0]), means.tolist())

    def pulls(self, inputs: Floats) -> Floats:
        """What each input adds to the log-odds of literal, beyond an average use's."""
        return np.nan_to_num(inputs - self.means) * self.weights  # type: ignore[no-any-return]

    def probabilities(self, inputs: Floats) -> Floats:
        odds = self.pulls(inputs).sum(1) + np.dot(self.weights, self.means) + self.intercept
        return 0.5 + np.tanh(odds / 2) / 2  # type: ignore[no-any-return]
