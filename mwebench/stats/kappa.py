"""Cohen's kappa, from the same tallies as precision and recall."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Floats
from mwebench.stats.counts import CORRECT, GOLD, PREDICTED


def kappa(counts: NDArray[Any]) -> Floats:
    """Turn [..., class, tally] counts, in which one annotator stands as the gold, into kappa.

    It is NaN where chance explains everything: with no items, or one class for all of them.
    """
    tallies = counts.astype(float)
    items = tallies[..., GOLD].sum(-1)
    observed = tallies[..., CORRECT].sum(-1) * items
    expected = (tallies[..., GOLD] * tallies[..., PREDICTED]).sum(-1)
    possible = items * items - expected
    undefined = np.full(np.shape(items), np.nan)
    found: Floats = np.divide(observed - expected, possible, out=undefined, where=possible > 0)
    return found
