"""Rank a board's entries on one metric and one set of languages."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mwebench.benchmarks.declaration import builtin
from mwebench.faults import InputError, listed
from mwebench.metrics import ALL, SEEN_METRICS, Task, metric_named
from mwebench.report import Score, score_of
from mwebench.results.catalogue import Catalogue, boards_of
from mwebench.results.entry import Board, Entry
from mwebench.results.published import languages_of


class Standing(NamedTuple):
    """`ranks` are the best and worst that the intervals allow. A reported entry has no rank."""

    entry: Entry
    score: Score
    covered: int
    approximate: bool = False
    rank: int | None = None
    ranks: tuple[int, int] | None = None


@dataclass(frozen=True)
class Ranking:
    """`groups` has a ranked list for each revision of the gold, the commonest first."""

    board: Board
    task: Task
    metric: str
    languages: Sequence[str]
    groups: Sequence[Sequence[Standing]]
    reported: Sequence[Standing]
    notes: Sequence[str]

    @property
    def standings(self) -> list[Standing]:
        return [*(one for group in self.groups for one in group), *self.reported]


def rank_boards(
    catalogue: Catalogue,
    benchmark: str | None = None,
    split: str | None = None,
    metric: str | None = None,
    languages: Sequence[str] = (),
    track: str | None = None,
) -> list[Ranking]:
    """A ranking for each board that fits and has something to show.

    By default it is on the main metric, and on every language that any of its entries covers.
    """
    rankings, refusals = [], []
    for board in boards_of(catalogue.index(benchmark, split)):
        declared = builtin().get(board.benchmark)
        task = declared.task if declared else catalogue.listing(board, ())[0].task
        try:
            name = metric_named(task, metric or (declared.main_metric if declared else None))
            if declared and benchmark:
                languages = [declared.language(code) for code in languages]
        except InputError as error:
            refusals.append(error)
            continue
        entries = catalogue.listing(board, {name, *task.slices(name)})
        if (
            set(languages) <= {code for entry in entries for code in languages_of(entry)}
            or benchmark
        ):
            rankings.append(rank_entries(board, task, entries, name, languages, track))
    if refusals and not rankings:
        raise refusals[0]
    return [ranking for ranking in rankings if ranking.standings or ranking.notes]


def rank_entries(
    board: Board,
    task: Task,
    entries: Sequence[Entry],
    metric: str,
    languages: Sequence[str] = (),
    track: str | None = None,
) -> Ranking:
    languages = list(languages) or sorted(
        {code for e in entries for code in (*languages_of(e), *e.due_languages)}
    )
    # A skipped language counts as 0 unless some entry shows that its gold has none of the slice.
    known = [
        (code, found[metric])
        for e in entries
        for code, found in e.scores.items()
        if metric in found
    ]
    with_gold = {code for code, score in known if score.f1 is not None}
    scored = {code for e in entries for code in e.scores if e.scores[code]}
    without = {code for code, _ in known} | (scored if ":" in metric else set())
    counting = [code for code in languages if code in with_gold or code not in without]
    chosen = [
        entry
        for entry in entries
        if entry.task is task
        and (not track or (entry.track or "").lower() == track.lower())
        and not set(languages).isdisjoint(languages_of(entry))
    ]
    found = [(entry, _standing(entry, metric, languages, counting)) for entry in chosen]
    standings = sorted(
        (one for _, one in found if one), key=lambda one: (-(one.score.f1 or 0), one.entry.name)
    )
    ours = [one for one in standings if one.entry.origin != "reported"]
    groups = [_ranked(group) for group in _by_gold(ours, metric, languages)]
    notes = list(dict.fromkeys(note for one in standings for note in one.entry.notes))
    if unscored := [e.name for e, one in found if not one and e.origin != "reported"]:
        why = "no score on this metric and these languages"
        if not any(entry.scores for entry in chosen if entry.origin != "reported"):
            why = "predictions but no gold to score them against"
        notes.append(f"With {why}: {listed(unscored, 8)}.")
    if len(groups) > 1:
        notes.append(
            "The entries differ in their gold or seen data, and are ranked apart. Where the words "
            "are the same, `mwebench results rescore` scores them all against the benchmark's."
        )
    reported = [one for one in standings if one.entry.origin == "reported"]
    return Ranking(board, task, metric, languages, groups, reported, notes)


def _standing(
    entry: Entry, metric: str, languages: Sequence[str], counting: Sequence[str]
) -> Standing | None:
    own = languages_of(entry)
    covered = [code for code in languages if code in own]
    skipped = sum(code not in own for code in counting)
    whole = entry.scores.get(ALL, {}).get(metric) if len(covered) == len(own) else None
    score = whole or (entry.scores.get(covered[0], {}).get(metric) if len(covered) == 1 else None)
    approximate = score is None
    score = score or _combined(entry, metric, covered)
    if score is None or score.f1 is None or (skipped and entry.task.pooled):
        return None
    if skipped:
        # Zeros for the skipped languages scale precision, recall, F1 and each resample alike.
        averaged = sum(code in own for code in counting)
        share = averaged / (averaged + skipped)
        p, r, f1, spread = (value and value * share for value in (*score[:3], score.spread))
        bounds = score.interval and (score.interval[0] * share, score.interval[1] * share)
        score = Score(p, r, f1, bounds, spread, score.counts)
    return Standing(entry, score, len(covered), approximate and bool(score.interval))


def _combined(entry: Entry, metric: str, languages: Sequence[str]) -> Score | None:
    """The score on some of an entry's languages.

    Resampling every entry afresh would take a minute for a large board, so the interval comes
    from the languages' own, which are independent.
    """
    task = entry.task
    found = [entry.scores.get(code, {}) for code in languages]
    if ":" in metric:
        found = [scores for scores in found if metric in scores]
    slices = task.slices(metric)
    if not found or not all(name in s and s[name].counts for s in found for name in slices):
        return None
    totals = [np.array([s[name].counts for name in slices]).swapaxes(0, 1) for s in found]
    score = score_of(totals, task.pooled)
    parts = [
        (s[metric].interval, t[0, :, 2].sum())
        for s, t in zip(found, totals, strict=True)
        if s[metric].f1 is not None
    ]
    if score.f1 is None or not all(bounds for bounds, _ in parts):
        return score
    weights = [rows if task.pooled else 1 for _, rows in parts]
    widths = [bounds[1] - bounds[0] for bounds, _ in parts if bounds]
    half = math.hypot(*(a * b for a, b in zip(weights, widths, strict=True))) / sum(weights) / 2
    return score._replace(interval=(max(score.f1 - half, 0), min(score.f1 + half, 1)))


def _by_gold(
    standings: Sequence[Standing], metric: str, languages: Sequence[str]
) -> list[list[Standing]]:
    """Entries that agree on the gold of every language that they share."""
    depth = 3 if metric in SEEN_METRICS else 2
    groups: list[tuple[dict[str, object], list[Standing]]] = []
    for standing in standings:
        hashes = standing.entry.hashes
        own: dict[str, object] = {
            code: hashes[code][:depth] for code in languages if code in hashes
        }
        for gold, members in groups:
            if all(gold.get(code, found) == found for code, found in own.items()):
                gold.update(own)
                members.append(standing)
                break
        else:
            groups.append((own, [standing]))
    return sorted((members for _, members in groups), key=len, reverse=True)


def _ranked(standings: Sequence[Standing]) -> list[Standing]:
    points = [one.score.f1 or 0 for one in standings]
    bounds = [one.score.interval or (f1, f1) for one, f1 in zip(standings, points, strict=True)]
    rising = sorted(points)
    lows, highs = (sorted(side) for side in zip(*bounds, strict=True))
    count = len(standings)
    return [
        one._replace(
            rank=1 + count - bisect_right(rising, f1),
            ranks=(1 + count - bisect_right(lows, high), count - bisect_left(highs, low)),
        )
        for one, f1, (low, high) in zip(standings, points, bounds, strict=True)
    ]
