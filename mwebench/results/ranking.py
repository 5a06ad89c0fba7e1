"""Rank a board's entries on one metric and one set of languages."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mwebench.base.faults import InputError, listed
from mwebench.benchmarks.declaration import Benchmark, builtin, find_benchmark, is_declared
from mwebench.data.current import current_hashes
from mwebench.results.catalogue import Catalogue, boards_of
from mwebench.results.entry import Board, Entry
from mwebench.results.saved_golds import benchmark_of
from mwebench.results.standings import Standing, ranked, standing_of
from mwebench.stats.metrics import SEEN_METRICS
from mwebench.tasks.gold import Hashes
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import main_metric_of, task_of


@dataclass(frozen=True)
class Ranking:
    """`groups` has a ranked list for each revision of the gold, the current one first.

    `counting` are the `languages` that have gold in the metric's slice, and so are averaged.
    `others` lack some of the languages, and have their scores on their own instead. `reported`
    are figures from papers, which are never ranked; `left_out` are those that lack this score.
    """

    board: Board
    task: Task
    metric: str
    languages: Sequence[str]
    counting: Sequence[str]
    groups: Sequence[Sequence[Standing]]
    others: Sequence[Standing]
    reported: Sequence[Standing]
    left_out: Sequence[Entry]
    notes: Sequence[str]
    track: str | None = None

    @property
    def standings(self) -> list[Standing]:
        return [*(one for group in self.groups for one in group), *self.others, *self.reported]

    @property
    def counts_zeros(self) -> bool:
        """Whether some score here has a 0 for a language that the system skipped."""
        scored = (one for group in (*self.groups, self.reported) for one in group)
        return any(one.covered < len(self.languages) for one in scored)


def rank_boards(
    catalogue: Catalogue,
    benchmark: str | None = None,
    split: str | None = None,
    metric: str | None = None,
    languages: Sequence[str] = (),
    track: str | None = None,
) -> list[Ranking]:
    """A ranking for each board that fits and has something to show, by default on its main metric."""
    named = find_benchmark(benchmark) if benchmark and is_declared(benchmark) else None
    if named:
        languages = [named.language(code) for code in languages]
    rankings, refusals = [], []
    for board in boards_of(catalogue.index(benchmark, split)):
        declared = builtin().get(board.benchmark) or named
        if declared:
            task, main_metric = task_of(declared), main_metric_of(declared)
        else:
            newest = catalogue.listing(board, ())[-1]
            declared = benchmark_of(newest)
            task = newest.task
            main_metric = main_metric_of(declared) if declared else newest.main_metric
        try:
            name = task.metrics.named(metric or main_metric)
        except InputError as error:
            refusals.append(error)
            continue
        entries = catalogue.listing(board, {name, *task.metrics.slices(name)})
        if benchmark or set(languages) <= {code for entry in entries for code in entry.languages}:
            current = _current_golds(declared, board, entries)
            rankings.append(rank_entries(board, task, entries, name, languages, track, current))
    if refusals and not rankings:
        raise refusals[0]
    return [ranking for ranking in rankings if ranking.standings or ranking.notes]


def _current_golds(
    benchmark: Benchmark | None, board: Board, entries: Sequence[Entry]
) -> dict[str, Hashes]:
    scored = {code for entry in entries if entry.scores for code in entry.hashes}
    parts = (
        [part for part in benchmark.parts() if part.split.name == board.split] if benchmark else []
    )
    found = ((part.language, current_hashes(part)) for part in parts if part.language in scored)
    return {language: hashes for language, hashes in found if hashes}


def usual_languages(entries: Sequence[Entry]) -> list[str]:
    """The set of languages that most scored entries have; of two such, the one that more cover."""
    scored = [entry for entry in entries if entry.scores and entry.origin != "reported"]
    sets = Counter(frozenset(entry.languages) for entry in scored or entries)

    def support(codes: frozenset[str]) -> tuple[int, int, int]:
        return sets[codes], sum(n for other, n in sets.items() if codes <= other), len(codes)

    return sorted(max(sorted(sets, key=sorted), key=support, default=()))


def rank_entries(
    board: Board,
    task: Task,
    entries: Sequence[Entry],
    metric: str,
    languages: Sequence[str] = (),
    track: str | None = None,
    current: Mapping[str, Hashes] | None = None,
) -> Ranking:
    """A skipped language counts as 0 only if it is among `languages`, or a hosted task's.

    `current` has the hashes of the gold as it is on this machine.
    """
    entries = [entry for entry in entries if entry.task is task]
    demanded = list(languages) or sorted({code for e in entries for code in e.due_languages})
    languages = demanded or usual_languages(entries)
    counting = _with_gold(entries, metric, languages)
    ours: list[Standing] = []
    reported: list[Standing] = []
    others, left_out, unscored = [], [], []
    for entry in entries:
        if track and (entry.track or "").lower() != track.lower():
            continue
        has = set(entry.languages) & set(languages)
        is_reported = entry.origin == "reported"
        # A paper that gives no figure for a language may well have run on it; an entrant did not.
        may_skip = bool(demanded) and (not is_reported or bool(entry.track))
        is_comparable = len(has) == len(languages) or (may_skip and bool(has))
        found = standing_of(entry, metric, languages, counting) if is_comparable else None
        if found:
            (reported if is_reported else ours).append(found)
        elif is_reported:
            left_out.append(entry)
        elif not (is_comparable or demanded) and (
            own := standing_of(entry, metric, entry.languages)
        ):
            others.append(own)
        elif has or not demanded:
            unscored.append(entry)
    groups = list(map(ranked, _by_gold(_best_first(ours), metric, languages, current or {})))
    others = [one._replace(current=_agrees(one.entry, current or {}, metric)) for one in others]
    shown = [*ours, *others, *reported]
    notes = list(dict.fromkeys(note for one in shown for note in one.entry.notes))
    if uneven := [one.entry.name for one in ours if _is_uneven(one.entry, languages)]:
        notes.append(
            "With more seeds in some languages than in others, so that the ± is approximate: "
            f"{listed(uneven, 8)}."
        )
    if unscored:
        why = "no score on this metric and these languages"
        if not any(entry.scores for entry in unscored):
            why = "predictions but no gold to score them against, or none on this metric"
        notes.append(f"With {why}: {listed((entry.name for entry in unscored), 8)}.")
    if len(groups) > 1 or not all(one.current for group in (*groups, others) for one in group):
        notes.append(
            "Entries that were scored against other gold or seen data are ranked apart. Where the "
            "words are the same, `mwebench results rescore` scores them against the benchmark's."
        )
    others, reported = _best_first(others), _best_first(reported)
    return Ranking(
        board, task, metric, languages, counting, groups, others, reported, left_out, notes, track
    )


def _is_uneven(entry: Entry, languages: Sequence[str]) -> bool:
    """Whether these languages differ in their number of seeds. A score has a tally for each."""
    found = [entry.scores[code] for code in languages if entry.scores.get(code)]
    return len({max(len(score.counts) for score in scores.values()) for scores in found}) > 1


def _best_first(standings: Iterable[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda one: (-(one.score.f1 or 0), one.entry.name))


def _with_gold(entries: Sequence[Entry], metric: str, languages: Sequence[str]) -> list[str]:
    """The languages, less those for which some entry shows that the gold has none of the slice."""
    with_gold, without = set(), set()
    for entry in entries:
        for code, scores in entry.scores.items():
            if metric in scores and scores[metric].f1 is not None:
                with_gold.add(code)
            elif metric in scores or metric not in entry.task.metrics.fixed:
                without.add(code)
    return [code for code in languages if code in with_gold or code not in without]


def _agrees(entry: Entry, gold: Mapping[str, Hashes], metric: str) -> bool:
    """Whether the entry has this gold in every language that both have."""
    return all(
        found.same_gold(gold[code], with_seen=metric in SEEN_METRICS and bool(gold[code].seen))
        for code, found in entry.hashes.items()
        if code in gold and found != gold[code]
    )


def _by_gold(
    standings: Sequence[Standing],
    metric: str,
    languages: Sequence[str],
    current: Mapping[str, Hashes],
) -> list[list[Standing]]:
    """Groups that agree on the gold and seen data, those with the current annotations first.

    Among them, the user's own current entries lead, then the best shipped ones.
    """
    current = {code: current[code] for code in languages if code in current}
    groups: list[tuple[dict[str, Hashes], list[Standing]]] = [(dict(current), [])]
    for standing in standings:
        group = next((one for one in groups if _agrees(standing.entry, one[0], metric)), None)
        if group is None:
            groups.append(group := ({}, []))
        hashes = standing.entry.hashes
        group[0].update({code: hashes[code] for code in languages if code in hashes})
        group[1].append(standing._replace(current=_agrees(standing.entry, current, metric)))

    def weight(members: list[Standing]) -> tuple[bool, bool, float, bool, int]:
        is_current = all(one.current for one in members)
        shipped = [one.score.f1 or 0 for one in members if one.entry.origin == "shipped"]
        return (
            all(_agrees(one.entry, current, "") for one in members),
            is_current and bool(current) and len(shipped) < len(members),
            max(shipped, default=-1),
            is_current,
            len(members),
        )

    return sorted((members for _, members in groups if members), key=weight, reverse=True)
