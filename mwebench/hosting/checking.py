"""Find whatever would make a hosted task fail, lose submissions or leak its gold.

Every page view and every command that scores or publishes passes through `checked_golds`.
The data is read again only when it or the task file has changed.
"""

import threading
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations

from mwebench.base import files, limits
from mwebench.base.faults import Fault, InputError, collecting, listed, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.hosting.backups import stores_left_behind
from mwebench.hosting.competition import Competition, stamp
from mwebench.hosting.hidden_gold import HiddenGold
from mwebench.hosting.rules import Phase
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Submitted

Golds = Mapping[str, HiddenGold]
"""By the name of the phase."""

_lock = threading.Lock()
_last_check: dict[object, tuple[Golds, list[Fault]]] = {}


def checked_golds(competition: Competition) -> Golds:
    """Each phase's gold, or a refusal for the organiser if the task cannot work as it stands."""
    state = (repr(competition.benchmark), *map(stamp, competition.data_files))
    with _lock:
        if state not in _last_check:
            _last_check.clear()
            _last_check[state] = _check_data(competition)
        golds, faults = _last_check[state]
    refuse_any([*faults, *_lost_submissions(competition)])
    return golds


def _check_data(competition: Competition) -> tuple[Golds, list[Fault]]:
    faults = [
        Fault(
            f"the split {split.name} has {listed(sorted(unknown))}, which the task has not",
            "Correct one of the two lists of languages.",
            str(competition.path),
        )
        for split in competition.benchmark.splits.values()
        if (unknown := set(split.languages) - set(competition.benchmark.languages))
    ]
    golds: dict[str, HiddenGold] = {}
    for phase in competition.rules.phases:
        with collecting(faults):
            same = (gold for gold in golds.values() if gold.split == phase.split.lower())
            golds[phase.name] = next(same, None) or _read(competition, phase)
    if not faults:
        faults += _leaks(competition, golds)
    return golds, list(dict.fromkeys(faults))


def _read(competition: Competition, phase: Phase) -> HiddenGold:
    """A phase's gold, once everything that the phase needs has been tried."""
    gold = HiddenGold(competition.benchmark, phase.split)
    for part in competition.parts(phase):
        for used in (part, *gold.training(part)):
            dataset = gold.loader.dataset(used)
            dataset.require_text()
            dataset.gold(partial=True)
    metric = competition.main_metric
    if not any(metric in metrics for metrics in gold.metrics.values()):
        cause = f"the split {gold.split} gives no {metric} score, so it would rank nobody"
        remedy = "Check its annotations and what it has `seen`, or choose another main_metric."
        raise refusal(cause, remedy, str(competition.path))
    _rehearse(competition, gold)
    return gold


def _rehearse(competition: Competition, hidden: HiddenGold) -> None:
    """Upload the gold itself, as a team with a perfect system would."""
    setting, outputs = competition.benchmark.setting, []
    for code, gold in hidden.golds.items():
        dataset = partial(hidden.loader.dataset, hidden.benchmark.part(hidden.split, code))
        outputs.append(Submitted(None, setting, code, gold.align_itself().standoff(), dataset))
    upload = Source.from_bytes("upload.zip", files.zipped(hidden.task.official_files(outputs)))
    try:
        upload.read(competition.rules.max_upload_mib * limits.MIB)
        hidden.evaluate(upload)
    except InputError as error:
        cause = f"even a perfect upload for {hidden.split} is refused: {error.faults[0].cause}"
        remedy = "Check max_upload_mib, and that no two languages share their text or an ID."
        raise refusal(cause, remedy, str(competition.path)) from error


def _leaks(competition: Competition, golds: Golds) -> Iterator[Fault]:
    """Ways to learn a phase's gold, or scores on it, before the phase closes."""
    file = str(competition.path)
    for hidden, other in permutations(competition.rules.phases, 2):
        shown_from = other.closes if other.hide_scores else other.opens
        ours, theirs = (golds[phase.name].golds.values() for phase in (hidden, other))
        repeats = (_is_within(a.dataset, b.dataset) for a in ours for b in theirs)
        if hidden.hide_scores and shown_from < hidden.closes and any(repeats):
            cause = f"the {other.name} phase shows scores on data that {hidden.name} still hides"
            yield Fault(cause, "Give each a split with text of its own.", file)
    for phase in competition.rules.phases:
        gold = golds[phase.name]
        for part in competition.parts(phase):
            for seen in gold.training(part):
                if _is_within(gold.loader.dataset(part), gold.loader.dataset(seen)):
                    cause = f"all of {part} is in its training data, {seen.split.name}"
                    yield Fault(cause, "Give each split text of its own.", file)


def _is_within(one: Dataset, other: Dataset) -> bool:
    """Whether `other` has all the text of `one`, whatever its order, IDs and tokens."""
    return set(one.texts()) <= set(other.texts())


def _lost_submissions(competition: Competition) -> Iterator[Fault]:
    """Submissions that the task file, as it is now, would leave out of the results."""
    rules, file, submissions = competition.rules, str(competition.path), competition.submissions()
    gone = {
        "phase": {one.phase for one in submissions} - {phase.name for phase in rules.phases},
        "track": {one.track for one in submissions} - set(rules.tracks),
    }
    for kind, names in gone.items():
        for name in sorted(names):
            cause = f"there are submissions to the {kind} {quoted(name, 100)}, which is not here"
            remedy = "Put it back, or move them to its new name with `mwebench host rename`."
            yield Fault(cause, remedy, file)
    for path in () if submissions else stores_left_behind(competition):
        cause = f"{competition.store.path} has no submissions, but this has some for the task"
        remedy = "Bring them in with `mwebench host restore`, or move it to another folder."
        yield Fault(cause, remedy, str(path))
