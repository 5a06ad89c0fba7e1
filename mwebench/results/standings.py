"""One entry's score on a set of languages, and its place among others."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwebench.base.languages import ALL
from mwebench.results.entry import Entry
from mwebench.stats.counts import GOLD
from mwebench.stats.scores import Score, score_of, with_skipped


class Standing(NamedTuple):
    """`ranks` are the best and worst that the intervals allow; with no intervals there are none.

    `covered` is how many of the ranking's languages it has. It is not `current` if the gold on
    this machine is another than the one that it was scored against.
    """

    entry: Entry
    score: Score
    covered: int
    approximate: bool = False
    rank: int | None = None
    ranks: tuple[int, int] | None = None
    current: bool = True


def standing_of(
    entry: Entry, metric: str, languages: Sequence[str], counting: Sequence[str] = ()
) -> Standing | None:
    """Its score on those of the languages that it has. Any of `counting` that it lacks is a 0."""
    own = entry.languages
    covered = [code for code in languages if code in own]
    score = entry.scores.get(ALL, {}).get(metric) if len(covered) == len(own) else None
    if score is None and len(covered) == 1:
        score = entry.scores.get(covered[0], {}).get(metric)
    approximate = score is None
    score = score or _combined(entry, metric, covered)
    if score is None or score.f1 is None:
        return None
    scored = sum(code in own for code in counting)
    if score := with_skipped(entry.task.metrics, score, scored, len(counting) - scored):
        return Standing(entry, score, len(covered), approximate and bool(score.interval))
    return None


def _combined(entry: Entry, metric: str, languages: Sequence[str]) -> Score | None:
    """The score on some of an entry's languages.

    Resampling every entry afresh would take a minute for a large board, so the interval comes
    from the languages' own, which are independent.
    """
    metrics = entry.task.metrics
    found = [entry.scores.get(code, {}) for code in languages]
    if metric not in metrics.fixed:
        found = [scores for scores in found if metric in scores]
    slices = [
        name
        for name in metrics.slices(metric)
        if all(scores.get(name, Score()).counts for scores in found)
    ]
    if not (found and slices):
        return None
    totals = [np.array([one[name].counts for name in slices]).swapaxes(0, 1) for one in found]
    score = score_of(metrics, totals)
    parts = [
        (scores[metric].interval, metrics.language_weight(int(total[0, :, GOLD].sum())))
        for scores, total in zip(found, totals, strict=True)
        if scores[metric].f1 is not None
    ]
    widths = [(bounds[1] - bounds[0]) * weight for bounds, weight in parts if bounds]
    if score.f1 is None or len(widths) < len(parts):
        return score
    half = math.hypot(*widths) / sum(weight for _, weight in parts) / 2
    return score._replace(interval=(max(score.f1 - half, 0), min(score.f1 + half, 1)))


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """The standings with their ranks and, if every one has an interval, their ranges."""
    rising = sorted(one.score.f1 or 0 for one in standings)
    intervals = [one.score.interval for one in standings if one.score.interval]
    lows, highs = sorted(low for low, _ in intervals), sorted(high for _, high in intervals)
    count, found = len(standings), []
    for one in standings:
        ranks = None
        if one.score.interval and len(intervals) == count:
            low, high = one.score.interval
            ranks = 1 + count - bisect_right(lows, high), count - bisect_left(highs, low)
        rank = 1 + count - bisect_right(rising, one.score.f1 or 0)
        found.append(one._replace(rank=rank, ranks=ranks))
    return found
