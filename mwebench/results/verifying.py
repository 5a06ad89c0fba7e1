"""Check that an entry's scores follow from its counts, and its counts from its predictions."""

from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from mwebench.base.faults import InputError, listed, refusal
from mwebench.benchmarks.declaration import builtin
from mwebench.results.entry import Draft, Entry
from mwebench.results.folders import read_entry
from mwebench.results.rescoring import drift, rescored
from mwebench.results.saved_golds import SavedGolds
from mwebench.stats.metrics import SEEN_METRICS


class Status(Enum):
    OK = "ok"
    DRIFT = "drifted"
    UNCHECKED = "not checked"


class Verdict(NamedTuple):
    """`is_false` says that the entry is at odds with itself, or with the very gold that it names.

    An entry that is ok comes with the draft that it was `rescored` to.
    """

    status: Status
    reasons: list[str]
    is_false: bool = False
    rescored: Draft | None = None


def verdict_on(entry: Entry, golds: SavedGolds) -> Verdict:
    return _verdict(entry, entry.with_runs(entry.runs, entry.hashes), golds)


def _verdict(entry: Entry, recomputed: Entry, golds: SavedGolds) -> Verdict:
    """`recomputed` is the entry with the scores that its own counts give."""
    if reasons := drift(entry, recomputed):
        return Verdict(Status.DRIFT, reasons, is_false=True)
    try:
        found = [(run, *golds.find(entry, run)) for run in entry.runs]
    except InputError as error:
        return Verdict(Status.UNCHECKED, str(error).splitlines())
    if not entry.scores:
        return Verdict(
            Status.UNCHECKED, ["It has no scores; `mwebench results rescore NAME` adds them."]
        )
    try:
        again = rescored(entry, golds)
    except InputError as error:
        return Verdict(Status.DRIFT, str(error).splitlines(), is_false=True)
    reasons = drift(entry, again.entry)
    if any(_is_miscounted(entry, again.entry, language) for language in entry.hashes):
        return Verdict(Status.DRIFT, reasons, is_false=True)
    for run, gold, is_own in found:
        saved = entry.hashes[run.language]
        if run.gold_files and not is_own and not gold.hashes.same_gold(saved):
            reason = "It was scored against a user's own files: give them with --gold and --train."
            return Verdict(Status.UNCHECKED, [reason])
        if saved.seen and not gold.hashes.seen:
            return Verdict(Status.UNCHECKED, [f"The seen data of {run.language} is not here."])
    return Verdict(Status.DRIFT, reasons) if reasons else Verdict(Status.OK, [], rescored=again)


def _is_miscounted(entry: Entry, after: Entry, language: str) -> bool:
    """Whether one gold gives other counts. With other seen data, the seen slices may differ."""
    saved, now = entry.hashes[language], after.hashes[language]
    if not saved.same_gold(now, with_seen=False):
        return False
    free = () if saved.seen == now.seen else tuple(f"{name}\t" for name in SEEN_METRICS)
    claimed, counted = (
        [
            line
            for run in one.runs
            if run.language == language
            for line in run.counts.split("\n")
            if not line.startswith(free)
        ]
        for one in (entry, after)
    )
    return claimed != counted


def read_checked(folder: Path, golds: SavedGolds) -> Draft:
    """An exported entry: refused if it is false, and not `verified` if that cannot be told."""
    entry = read_entry(folder)
    if bundled := builtin().get(entry.board.benchmark):
        languages = (
            bundled.splits[entry.board.split].languages
            if entry.board.split in bundled.splits
            else ()
        )
        if bundled.task != entry.task.name or not set(entry.languages) <= set(languages):
            cause = f"{entry.board} has no {entry.task.name} gold for {listed(entry.languages)}"
            raise refusal(cause, "Score the predictions again, and export that.", str(folder))
    recomputed = entry.with_runs(entry.runs, entry.hashes)
    status, reasons, is_false, again = _verdict(entry, recomputed, golds)
    if is_false:
        cause = (
            f"its scores do not follow from its counts and predictions ({'; '.join(reasons[:2])})"
        )
        raise refusal(cause, "Export the entry again, and do not edit its files.", str(folder))
    files = again.files if again else {}
    # Intervals may differ a little and pass, so those made here are the ones kept.
    scores = recomputed.scores
    return Draft(replace(entry, scores=scores, verified=status is Status.OK or not scores), files)
