"""Chosen entries of one board side by side, for a paper's table or figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from mwebench.analysis.comparison import compare_outputs
from mwebench.analysis.outputs import SystemOutput
from mwebench.base.faults import InputError, listed, quoted, refusal
from mwebench.base.languages import ALL
from mwebench.results.catalogue import SHIPPED_PREFIX, Catalogue, Key, boards_of, key_of
from mwebench.results.entry import MAX_NAME, Board, Entry
from mwebench.results.ranking import rank_boards
from mwebench.results.same_language import common_names
from mwebench.results.saved_golds import SavedGolds
from mwebench.results.standings import Standing, standing_of
from mwebench.stats.metrics import SEEN_METRICS
from mwebench.stats.resampling import Resampling

PUBLISHED_PREFIX = "published:"


@dataclass(frozen=True)
class Selection:
    """`entries` are by the names that the user gave: those scored here, then the reported ones.

    `caveats` are for whoever reads the figures, and `notes` for whoever chose them.
    """

    board: Board
    entries: Mapping[str, Entry]
    languages: Sequence[str]
    metrics: Sequence[str]
    caveats: Sequence[str]
    notes: Sequence[str]

    @property
    def columns(self) -> dict[str, Sequence[str]]:
        """Each language alone and then, if there are several, `ALL` of them."""
        alone: dict[str, Sequence[str]] = {code: [code] for code in self.languages}
        return alone | ({ALL: self.languages} if len(alone) > 1 else {})

    def standings(self, metric: str, languages: Sequence[str]) -> dict[str, Standing]:
        """Of the entries with a score on all these languages: none is counted as 0."""
        found = {name: standing_of(one, metric, languages) for name, one in self.entries.items()}
        return {name: one for name, one in found.items() if one and one.covered == len(languages)}


class Tests(NamedTuple):
    """`p[metric, column, name]` is against the column's best scored system, adjusted by Holm.

    `untested` says, by metric, why it has no tests.
    """

    p: Mapping[tuple[str, str, str], float]
    untested: Mapping[str, str]


def select(
    catalogue: Catalogue,
    names: Sequence[str],
    benchmark: str | None = None,
    split: str | None = None,
    languages: Sequence[str] = (),
    metrics: Sequence[str] = (),
) -> Selection:
    """By default on the main metric, and on the languages that the scored entries share."""
    found = {name: _named(catalogue, name, benchmark, split) for name in names}
    board = _shared_board(catalogue, found, languages)
    notes = [
        f"{name} is the one in your store; {SHIPPED_PREFIX}{name} names the shipped one."
        for name, keys in found.items()
        if {"stored", "shipped"} <= {key.origin for key in keys if key.board == board}
    ]
    chosen = {
        name: catalogue.entry(next(key for key in keys if key.board == board))
        for name, keys in found.items()
    }
    ours = {name: one for name, one in chosen.items() if one.origin != "reported"}
    if unscored := [name for name, one in ours.items() if not one.scores]:
        cause = f"there are predictions but no scores for {listed(unscored)} on {board}"
        raise refusal(cause, "Choose a split whose gold is published.")
    renamed = zip(ours.items(), common_names([one.hashes for one in ours.values()]), strict=True)
    ours = {name: one.with_languages_as(codes) for (name, one), codes in renamed}
    languages = list(languages) or _shared_languages(list((ours or chosen).values()), notes)
    if absent := [
        c for c in languages if all(c not in e.languages for e in (chosen | ours).values())
    ]:
        raise refusal(f"none of these systems has {listed(absent)}", "Leave it out of --lang.")
    first = next(iter(chosen.values()))
    metrics = list(dict.fromkeys(map(first.task.metrics.named, metrics or [first.main_metric])))
    caveats = _check_gold(ours, languages, metrics) + _doubts(catalogue, ours, languages, metrics)
    entries = {name: _narrowed(one, languages) for name, one in ours.items()}
    entries |= {name: one for name, one in chosen.items() if name not in ours}
    selection = Selection(board, entries, languages, metrics, caveats, notes)
    for metric in metrics:
        if not any(selection.standings(metric, codes) for codes in selection.columns.values()):
            raise refusal(f"none of these systems has a score on {metric}", "Give another metric.")
    return selection


def _named(catalogue: Catalogue, name: str, benchmark: str | None, split: str | None) -> list[Key]:
    """The entries that a name may mean: stored ones, then shipped ones, then reported ones."""
    keys = catalogue.index(benchmark, split)
    if name.startswith(PUBLISHED_PREFIX):
        keys = [key for key in keys if key.origin == "reported"]
    if found := [key for key in keys if key.name == name.removeprefix(PUBLISHED_PREFIX).strip()]:
        return found
    if name.startswith(SHIPPED_PREFIX):
        return catalogue.all_named(name, benchmark, split)
    import difflib

    near = difflib.get_close_matches(name, {key.name for key in keys})
    remedy = (
        f"Did you mean {' or '.join(map(repr, near))}?"
        if near
        else "`mwebench results` lists them."
    )
    where = f" for {' '.join(filter(None, [benchmark, split]))}" if benchmark or split else ""
    raise refusal(f"there is no saved or published entry {quoted(name, MAX_NAME)}{where}", remedy)


def _shared_board(
    catalogue: Catalogue, found: Mapping[str, Sequence[Key]], languages: Sequence[str]
) -> Board:
    first, *others = found.values()
    boards = [at for at in boards_of(first) if all(at in boards_of(keys) for keys in others)]
    if not boards:
        each = "; ".join(
            f"{name} is on {listed(boards_of(keys), 3)}" for name, keys in found.items()
        )
        raise refusal(f"the systems have no split in common ({each})", "Choose those of one split.")
    if len(boards) > 1 and languages:
        fitting = {k.board for k in first if set(languages) <= set(catalogue.entry(k).languages)}
        boards = [board for board in boards if board in fitting] or boards
    if len(boards) > 1:
        cause = f"this could be on {listed(boards)}"
        raise refusal(cause, "Choose one with --benchmark and --split.")
    return boards[0]


def _shared_languages(entries: Sequence[Entry], notes: list[str]) -> list[str]:
    shared = [c for c in entries[0].languages if all(c in one.languages for one in entries)]
    if not shared:
        each = "; ".join(f"{one.name} has {listed(one.languages)}" for one in entries)
        raise refusal(f"the systems have no language in common ({each})", "Choose with --lang.")
    if any(len(one.languages) > len(shared) for one in entries):
        notes.append(f"Shown on {listed(shared)}, which all cover; --lang chooses others.")
    return sorted(shared)


def _check_gold(
    entries: Mapping[str, Entry], languages: Sequence[str], metrics: Sequence[str]
) -> list[str]:
    """Refuse figures that cannot be compared. Other seen data only matters to the seen slices."""
    differing = set()
    for (a, one), (b, other) in combinations(entries.items(), 2):
        if one.task is not other.task:
            raise refusal(f"{a} and {b} are for different tasks", "Choose those of one task.")
        for code in (code for code in languages if code in one.hashes and code in other.hashes):
            x, y = one.hashes[code], other.hashes[code]
            if not x.same_gold(y, with_seen=False):
                cause = f"{a} and {b} were scored against different {code} gold"
                raise refusal(cause, "Leave one out, or run `mwebench results rescore` first.")
            if x.seen != y.seen and not set(metrics).isdisjoint(SEEN_METRICS):
                cause = f"{a} and {b} have different {code} seen data, and so other unseen MWEs"
                raise refusal(cause, "Leave out one of them, that language or that metric.")
            if x.seen and y.seen and x.seen != y.seen:
                differing.add(code)
    return [f"The systems' seen data differs for {listed(sorted(differing))}."] if differing else []


def _doubts(
    catalogue: Catalogue,
    entries: Mapping[str, Entry],
    languages: Sequence[str],
    metrics: Sequence[str],
) -> list[str]:
    """Which entries are unverified, and which are not on the gold that is on this machine."""
    outdated = {
        key_of(one.entry)
        for board in {entry.board for entry in entries.values()}
        for metric in metrics
        for ranking in rank_boards(catalogue, *board, metric, languages)
        for one in ranking.standings
        if not one.current
    }
    doubts = {
        "Scored against other gold or seen data than the benchmark's": [
            name for name, entry in entries.items() if key_of(entry) in outdated
        ],
        "Not verified against the gold": [name for name, e in entries.items() if not e.verified],
    }
    return [f"{doubt}: {listed(names)}." for doubt, names in doubts.items() if names]


def _narrowed(entry: Entry, languages: Sequence[str]) -> Entry:
    """The entry on only these languages, so that their interval is resampled, not estimated."""
    hashes = {code: found for code, found in entry.hashes.items() if code in languages}
    if not 1 < len(hashes) < len(entry.hashes):
        return entry
    return entry.with_runs((run for run in entry.runs if run.language in hashes), hashes)


def paired_with_best(selection: Selection, golds: SavedGolds, resampling: Resampling) -> Tests:
    """In each column, the tests that `compare` makes of the systems scored there."""
    outputs = {
        name: SystemOutput.of_entry(entry, golds)
        for name, entry in selection.entries.items()
        if entry.origin != "reported"
    }

    def tested(metric: str) -> dict[tuple[str, str, str], float]:
        found = {}
        for column, languages in selection.columns.items():
            standings = selection.standings(metric, languages)
            f1 = {name: one.score.f1 or 0 for name, one in standings.items() if name in outputs}
            if len(f1) > 1:
                best, systems = max(f1, key=f1.__getitem__), [outputs[name] for name in f1]
                comparison = compare_outputs(systems, list(f1), [metric], languages, resampling)
                for pair in (pair for pair in comparison.pairs if best in {pair.a, pair.b}):
                    found[metric, column, pair.b if pair.a == best else pair.a] = pair.p_adjusted
        return found

    p: dict[tuple[str, str, str], float] = {}
    untested = {}
    for metric in selection.metrics:
        try:
            p |= tested(metric)
        except InputError as error:
            untested[metric] = str(error)
    return Tests(p, untested)
