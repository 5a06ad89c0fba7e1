"""Score an entry's predictions again, and say what moved."""

from dataclasses import replace
from enum import Enum

from mwebench.faults import InputError
from mwebench.report import Score
from mwebench.results import standoff
from mwebench.results.entry import Draft, Entry, keep
from mwebench.results.golds import Golds

_EXACT = 1e-9
# NumPy does not promise the same random draws in every release.
_RESAMPLED = 0.015


def rescored(entry: Entry, golds: Golds) -> Draft:
    """The entry against the gold as it is now."""
    files: dict[str, bytes] = {}
    runs, hashes = [], {}
    for run in entry.runs:
        gold, sources = golds.find(entry, run)
        alignment = standoff.align(gold, run.predictions)
        hashes[run.language] = alignment.gold.hashes
        counts = standoff.write_counts(entry.task, alignment.counts)
        runs.append(replace(run, counts=counts, gold_files=keep(sources, files)))
    return Draft(entry.with_runs(runs, hashes), files)


class Verdict(Enum):
    OK = "ok"
    DRIFT = "drifted"
    UNCHECKED = "not checked"


def verdict_on(entry: Entry, golds: Golds) -> tuple[Verdict, list[str]]:
    """Whether an entry's scores follow from its predictions, and why not."""
    try:
        found = [(run, *golds.find(entry, run)) for run in entry.runs]
    except InputError as error:
        return Verdict.UNCHECKED, str(error).splitlines()
    if not entry.scores:
        return Verdict.UNCHECKED, ["It has no scores; `mwebench results rescore NAME` adds them."]
    for run, gold, sources in found:
        saved = entry.hashes[run.language]
        if run.gold_files and not sources and gold.hashes != saved:
            reason = "It was scored against a user's own files: give them with --gold and --train."
            return Verdict.UNCHECKED, [reason]
        if saved.seen and not gold.hashes.seen:
            return Verdict.UNCHECKED, [f"The seen data of {run.language} is not here."]
    try:
        reasons = drift(entry, rescored(entry, golds).entry)
    except InputError as error:
        reasons = str(error).splitlines()
    return Verdict.DRIFT if reasons else Verdict.OK, reasons


def drift(before: Entry, after: Entry, brief: bool = False) -> list[str]:
    """Each way in which the two differ, in words; if `brief`, on the headline metrics only."""
    found = [
        f"{language}: the {what} has changed"
        for language, hashes in before.hashes.items()
        for what, at in (("gold", 1), ("seen data", 2))
        if hashes[1] and hashes[at] != after.hashes[language][at]
    ]
    for language in sorted({*before.scores, *after.scores}, key=lambda code: code == "ALL"):
        old, new = before.scores.get(language, {}), after.scores.get(language, {})
        for metric in sorted({*old, *new}, key=before.task.order):
            wanted = not brief or metric in before.task.headline
            if wanted and (difference := _difference(old.get(metric), new.get(metric))):
                found.append(f"{language} {metric}: {difference}")
    pairs = zip(before.runs, after.runs, strict=True)
    recounted = [
        f"{a.language} seed {a.seed}: the counts differ" for a, b in pairs if a.counts != b.counts
    ]
    return found or recounted


def _difference(old: Score | None, new: Score | None) -> str | None:
    def shown(value: float | None) -> str:
        return "none" if value is None else f"{value:.4f}"

    def near(a: float | None, b: float | None, tolerance: float) -> bool:
        return a == b if a is None or b is None else abs(a - b) <= tolerance

    old, new = (score or Score(None, None, None) for score in (old, new))
    for name in ("f1", "precision", "recall", "spread"):
        if not near(a := getattr(old, name), b := getattr(new, name), _EXACT):
            return f"{name.replace('f1', 'F1')} was {shown(a)} and is {shown(b)}"
    bounds = zip(old.interval or (None, None), new.interval or (None, None), strict=True)
    if not all(near(a, b, _RESAMPLED) for a, b in bounds):
        return "the interval differs"
    return None if old.counts == new.counts else "the counts differ"
