"""Pair gold and predicted MWEs one to one so that they share the most words."""

import numpy as np

from mwebench.base import limits
from mwebench.base.arrays import Ints, distinct, ranges, run_starts
from mwebench.base.faults import refusal
from mwebench.tasks.identification.corpus import Mwes


def pair(
    gold: Mwes, predicted: Mwes, golds: Ints, predictions: Ints, labels: tuple[Ints, Ints]
) -> tuple[Ints, Ints, Ints]:
    """The best pairing of the chosen MWEs within each sentence and label.

    Returns the gold MWEs, the predicted MWEs paired with them and how many words they share.
    """
    gold_tokens, gold_owners = gold.members(golds)
    tokens, owners = predicted.members(predictions)
    gold_places = (labels[0][golds][gold_owners] << 32) + gold_tokens
    places = (labels[1][predictions][owners] << 32) + tokens
    in_gold, in_predicted = equal_pairs(gold_places, places)
    left, right = golds[gold_owners[in_gold]], predictions[owners[in_predicted]]
    first, ranks = distinct((left << 32) + right)
    left, right, shared = left[first], right[first], np.bincount(ranks)
    _, group = distinct((labels[0][left] << 32) + gold.sentence[left])
    chosen = _best_edges(left, right, shared, group)
    return left[chosen], right[chosen], shared[chosen]


def equal_pairs(these: Ints, those: Ints) -> tuple[Ints, Ints]:
    """The indices on each side of every pair of equal tokens."""
    order = np.argsort(those, kind="stable")
    low = np.searchsorted(those[order], these)
    sizes = np.searchsorted(those[order], these, "right") - low
    if sizes.sum() > limits.OVERLAPS + 4 * (len(these) + len(those)):
        cause = (
            f"the gold and predicted MWEs overlap more than the limit of {limits.OVERLAPS:,} times"
        )
        raise refusal(cause, "Keep the likeliest MWEs of each sentence.")
    return np.repeat(np.arange(len(these)), sizes), order[ranges(low, sizes)]


def _best_edges(left: Ints, right: Ints, weight: Ints, group: Ints) -> Ints:
    """The edges of a heaviest matching in each group."""
    chosen = []
    undecided = np.ones(len(weight), bool)
    # Where every MWE of one side can have its best partner, nothing is better. That settles
    # nearly all real sentences, and only the rest need the solver.
    for side, other in ((left, right), (right, left)):
        edges = np.flatnonzero(undecided)
        edges = edges[np.lexsort((-weight[edges], side[edges]))]
        best = edges[run_starts(side[edges])]
        contested = np.zeros(len(weight), bool)
        contested[group[best[np.bincount(other[best])[other[best]] > 1]]] = True
        chosen.append(best[~contested[group[best]]])
        undecided = contested[group]
    edges = np.flatnonzero(undecided)
    if len(edges):
        import lap

        edges = edges[np.argsort(group[edges], kind="stable")]
        for part in np.split(edges, np.flatnonzero(run_starts(group[edges]))[1:]):
            (_, rows), (_, columns) = distinct(left[part]), distinct(right[part])
            costs = np.zeros((rows.max() + 1, columns.max() + 1))
            costs[rows, columns] = -weight[part]
            partners = lap.lapjv(costs, extend_cost=True)[1]
            chosen.append(part[partners[rows] == columns])
    return np.concatenate(chosen)
