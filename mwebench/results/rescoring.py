"""Score an entry's predictions again, and say what moved."""

from dataclasses import replace

from mwebench.base.languages import ALL
from mwebench.base.sources import Source
from mwebench.results.counts_text import write_counts
from mwebench.results.drafts import keep
from mwebench.results.entry import Draft, Entry
from mwebench.results.saved_golds import SavedGolds
from mwebench.stats.scores import Score

_EXACT = 1e-9
# NumPy does not promise the same random draws in every release.
_RESAMPLED = 0.015


def rescored(entry: Entry, golds: SavedGolds) -> Draft:
    """The entry with counts made here, from its predictions and the gold that `golds` finds."""
    files: dict[str, Source] = {}
    runs, hashes, metric = [], {}, entry.declared_metric
    for run in entry.runs:
        gold, is_own = golds.find(entry, run)
        hashes[run.language], metric = gold.hashes, gold.main_metric
        counts = write_counts(entry.task.metrics, gold.align_standoff(run.predictions).counts)
        runs.append(
            replace(run, counts=counts, gold_files=keep(gold.files, files) if is_own else [])
        )
    return Draft(
        replace(entry, verified=True, declared_metric=metric).with_runs(runs, hashes), files
    )


def drift(before: Entry, after: Entry, brief: bool = False) -> list[str]:
    """Each way in which the two differ, in words; if `brief`, on the headline metrics only."""
    found = [
        f"{language}: the {what} has changed"
        for language, hashes in before.hashes.items()
        for what, field in (("gold", "annotations"), ("seen data", "seen"))
        if hashes.annotations and getattr(hashes, field) != getattr(after.hashes[language], field)
    ]
    for language in sorted({*before.scores, *after.scores}, key=lambda code: code == ALL):
        old, new = before.scores.get(language, {}), after.scores.get(language, {})
        for metric in sorted({*old, *new}, key=before.task.metrics.order):
            wanted = not brief or metric in before.task.metrics.headline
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

    old, new = (score or Score() for score in (old, new))
    for name in ("f1", "precision", "recall", "spread"):
        if not near(a := getattr(old, name), b := getattr(new, name), _EXACT):
            return f"{name.replace('f1', 'F1')} was {shown(a)} and is {shown(b)}"
    bounds = zip(old.interval or (None, None), new.interval or (None, None), strict=True)
    if not all(near(a, b, _RESAMPLED) for a, b in bounds):
        return "the interval differs"
    return None if old.counts == new.counts else "the counts differ"
