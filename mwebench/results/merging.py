"""What becomes of a stored entry when more is saved under its name."""

from dataclasses import replace

from mwebench.base.faults import listed, quoted, refusal
from mwebench.results.entry import MAX_NAME, Entry

_OVERWRITE = "Add --replace to overwrite it, or choose another name."


def merged(old: Entry, new: Entry, overwrite: bool, as_seed: bool = True) -> Entry:
    """The stored entry with new seeds or languages; `old` itself if they add nothing.

    Runs given `as_seed` can `overwrite` only those of their own language and seed. Otherwise
    they add only languages, or overwrite the whole entry.
    """
    taken = f"{quoted(old.name, MAX_NAME)} is already saved for {old.board}"
    keys = {(run.language, run.seed) for run in new.runs}
    others = [run for run in old.runs if (run.language, run.seed) not in keys]
    if overwrite and not (as_seed and others):
        if as_seed and not _changed(old, new):
            new = replace(new, system={**old.system, **new.system})
        return old if _same(old, new) else new
    if conflict := _conflict(old, new, overwrite):
        if not (as_seed and others and _conflict(old, new, overwrite=True)):
            raise refusal(f"{taken}, {conflict}", _OVERWRITE)
        seeds = listed(dict.fromkeys(f"{run.language} seed {run.seed}" for run in others), 6)
        remedy = f"It also holds {seeds}. Choose another name, or first delete it with `mwebench results remove`."
        raise refusal(f"{taken}, {conflict}", remedy)
    runs = {(run.language, run.seed): run for run in old.runs}
    for run in new.runs:
        before = runs.get((run.language, run.seed))
        if before and before.predictions == run.predictions:
            # Counts that were made here, from the gold, come before any that were imported.
            if before.counts != run.counts and not new.verified:
                raise refusal(f"{taken}, with other counts of the same predictions", _OVERWRITE)
            runs[run.language, run.seed] = replace(before, counts=run.counts)
            continue
        if not overwrite and (before or (run.language in old.hashes and not as_seed)):
            cause = f"{taken}, with other predictions for {run.language}"
            if as_seed:
                raise refusal(f"{cause} and seed {run.seed}", _OVERWRITE)
            raise refusal(cause, f"{_OVERWRITE} To add a seed to it, give --system-seed.")
        runs[run.language, run.seed] = run
    is_counted_here = new.verified and (old.verified or not others)
    described = replace(old, system={**old.system, **new.system})
    if list(runs.values()) == list(old.runs):
        result = replace(described, verified=old.verified or is_counted_here)
        return old if result == old else result
    notes = list(dict.fromkeys([*old.notes, *new.notes]))
    described = replace(described, notes=notes, verified=is_counted_here)
    return described.with_runs(runs.values(), {**old.hashes, **new.hashes})


def with_languages_replaced(old: Entry, new: Entry) -> Entry:
    """The stored entry with `new` in the place of all its runs in those languages, and no others."""
    others = [run for run in old.runs if run.language not in new.hashes]
    if not others:
        return merged(old, new, overwrite=True, as_seed=False)
    hashes = {run.language: old.hashes[run.language] for run in others}
    result = merged(replace(old, runs=others, hashes=hashes), new, overwrite=True)
    return old if _same(old, result) else result


def _same(old: Entry, new: Entry) -> bool:
    return replace(new, signature=old.signature) == old


def _changed(old: Entry, new: Entry) -> list[str]:
    """The keys of the description that both have, with different values."""
    return [key for key, value in new.system.items() if _differs(old.system.get(key, value), value)]


def _differs(old: object, new: object) -> bool:
    """A setting that only one version of a system has does not set two runs apart."""
    if isinstance(old, dict) and isinstance(new, dict) and old and new:
        return any(old[key] != new[key] for key in old.keys() & new.keys())
    return old != new


def _conflict(old: Entry, new: Entry, overwrite: bool) -> str | None:
    """Why the two cannot be runs of one system against one gold."""
    shared = [code for code in new.hashes if code in old.hashes]
    if codes := [code for code in shared if not old.hashes[code].same_gold(new.hashes[code])]:
        return (
            f"against other gold or seen data for {listed(codes)} "
            "(if its benchmark's data was revised, `mwebench results rescore` follows that)"
        )
    added = [] if overwrite else [key for key in new.system if key not in old.system]
    if keys := _changed(old, new) + added:
        return f"with another {listed(keys)}"
    for code in shared:
        before, now = _training(old, code), _training(new, code)
        if before and now and before != now:
            return "trained on other data"
    return None


def _training(entry: Entry, language: str) -> set[str]:
    """The hashes of the corpora that one language's runs were trained on."""
    runs = (run for run in entry.runs if run.language == language)
    return {str(corpus.get("hash")) for run in runs for corpus in run.training}
