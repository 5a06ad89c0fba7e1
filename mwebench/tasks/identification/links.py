"""The link score of DiMSUM and STREUSLE.

An MWE of n words has n - 1 links, each from a word to the MWE's next. A link is matched if one
MWE of the other side holds both its words.
"""

import numpy as np

from mwebench.base.arrays import Ints, among
from mwebench.stats.counts import Events, count_events
from mwebench.tasks.identification.corpus import Mwes
from mwebench.tasks.identification.pairing import equal_pairs


def count_links(name: str, units: int, gold: Mwes, predicted: Mwes) -> dict[str, Ints]:
    """The rows of `Counts` for one slice of links."""
    gold, predicted = gold.without_duplicates(), predicted.without_duplicates()
    gold_links, found = _links(gold, predicted)
    predicted_links, correct = _links(predicted, gold)
    return count_events([name], units, correct, predicted_links, gold_links, found)


def with_weak_made_strong(mwes: Mwes) -> Mwes:
    """Each weak MWE takes in the strong ones that it shares a word with."""
    tokens, owners = mwes.members(np.arange(len(mwes)))
    weak = mwes.is_weak[owners]
    in_weak, in_strong = equal_pairs(tokens[weak], tokens[~weak])
    group = np.arange(len(mwes))
    group[owners[~weak][in_strong]] = owners[weak][in_weak]
    unlabeled = np.zeros_like(tokens)
    return Mwes.grouped(mwes.sentence[owners], group[owners], tokens, unlabeled, mwes.categories)


def _links(mwes: Mwes, other: Mwes) -> tuple[Events, Events]:
    """All the links of these MWEs, and those that the other side matches."""
    tokens, owners = mwes.members(np.arange(len(mwes)))
    starts = np.flatnonzero(owners[1:] == owners[:-1])
    other_tokens, other_owners = other.members(np.arange(len(other)))
    link, member = equal_pairs(tokens[starts], other_tokens)
    ends = (other_owners[member] << 32) + tokens[starts + 1][link]
    holds_both = among(ends, (other_owners << 32) + other_tokens)
    matched = np.bincount(link[holds_both], minlength=len(starts)) > 0
    units = mwes.sentence[owners[starts]]
    slices = np.zeros_like(units)
    return Events(slices, units), Events(slices[matched], units[matched])
