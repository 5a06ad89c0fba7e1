"""Keep the stored scores true to the gold: tell which are outdated, and score those again.

Predictions are always carried over from the text that they were received on, so a correction
that is undone loses nothing.
"""

import zlib
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from mwebench.base.faults import Fault, InputError, counted, listed, refusal
from mwebench.base.sources import Source, members
from mwebench.data.loading import gold_from_files
from mwebench.evaluation.report import Evaluation
from mwebench.hosting.checking import Golds, checked_golds
from mwebench.hosting.competition import Competition, Submission
from mwebench.hosting.hidden_gold import HiddenGold
from mwebench.results import schema
from mwebench.results.database import transaction
from mwebench.results.drafts import draft
from mwebench.results.entry import Draft, Entry, Run
from mwebench.results.rescoring import drift
from mwebench.results.store import write_entry
from mwebench.stats.resampling import Resampling
from mwebench.tasks.gold import Dataset

_AS_RECEIVED = "{} as received"


class Rescored(NamedTuple):
    """What moved, in words, and why each submission that cannot be scored cannot."""

    moved: list[str]
    faults: list[Fault]


def stored_draft(evaluation: Evaluation) -> Draft:
    """A submission's entry. It keeps the files of its text, but not the training data."""
    entry, files = draft("submission", evaluation, Resampling())
    sources = {code: len(one.gold.dataset.sources) for code, one in evaluation.alignments.items()}
    runs = [replace(run, gold_files=run.gold_files[: sources[run.language]]) for run in entry.runs]
    kept = {key: files[key] for run in runs for key in run.gold_files}
    return Draft(replace(entry, runs=runs, declaration=None), kept)


def is_current(entry: Entry, hidden: HiddenGold) -> bool:
    """Whether the entry was scored on the gold and languages as they are, and on their metric."""
    skipped = len(hidden.golds) - len(entry.hashes)
    return hidden.task.metrics.share_left(len(entry.hashes), max(skipped, 0)) is not None and all(
        (gold := hidden.golds.get(code))
        and hashes.same_gold(gold.hashes)
        and gold.main_metric in entry.scores[code]
        for code, hashes in entry.hashes.items()
    )


def outdated(competition: Competition, golds: Golds) -> list[Submission]:
    """The submissions whose scores may not be shown until they are made again."""
    return [
        one
        for one, entry in competition.scored_submissions().items()
        if not (one.set_aside or is_current(entry, golds[one.phase]))
    ]


def require_current(competition: Competition) -> Golds:
    """The checked gold, or a refusal for the organiser if some score was made on another."""
    golds = checked_golds(competition)
    if found := outdated(competition, golds):
        cause = f"the gold or its languages changed after {counted(len(found), 'submission')}"
        raise refusal(cause, f"Run `mwebench host rescore {competition.path}`.")
    return golds


def rescore(competition: Competition, set_aside: bool = False) -> Rescored:
    """Score every submission on the gold as it is now. With `set_aside`, give up on the rest."""
    golds, found = checked_golds(competition), Rescored([], [])
    for submission, listing in competition.scored_submissions().items():
        whose = f"{submission.team}, submission {submission.number}"
        hidden = golds[submission.phase]
        before = competition.store.entry(listing.board, listing.name) or listing
        try:
            after, files = stored_draft(evaluate_again(competition, listing, hidden))
        except InputError as error:
            if set_aside or submission.set_aside:
                found.moved.append(f"{whose}: set aside, since {error.faults[0].cause}")
                with transaction(competition.store.path, writing=True) as connection:
                    _mark(connection, submission, set_aside=True)
            else:
                found.faults.append(Fault(error.faults[0].cause, file=whose))
            continue
        after = replace(after, name=before.name, board=before.board)
        first = _as_received(competition, before)
        with transaction(competition.store.path, writing=True) as connection:
            if after.hashes != first.hashes:
                name = _AS_RECEIVED.format(submission.id)
                write_entry(connection, Draft(replace(first, name=name), {}))
            write_entry(connection, Draft(after, files))
            _mark(connection, submission, set_aside=False)
        found.moved.extend(f"{whose}: {line}" for line in _changes(before, after))
    return found


def evaluate_again(competition: Competition, stored: Entry, hidden: HiddenGold) -> Evaluation:
    """The predictions of a submission's entry beside the gold as that is now."""
    entry, alignments = _as_received(competition, stored), {}
    for run in (run for run in entry.runs if run.language in hidden.golds):
        gold, rows = hidden.golds[run.language], run.predictions
        if not entry.hashes[run.language].same_text(gold.hashes):
            rows = gold.dataset.carried_over(rows, _earlier_text(competition, entry, run))
        alignments[run.language] = gold.align_standoff(rows)
        alignments[run.language].aligner = entry.system.get("aligner")
    missing = [code for code in hidden.golds if code not in alignments]
    if not hidden.task.metrics.share_left(len(alignments), len(missing)):
        raise refusal(f"it has no predictions for {listed(missing)}")
    return Evaluation(hidden.task, hidden.benchmark, hidden.split, alignments)


def _as_received(competition: Competition, entry: Entry) -> Entry:
    """The whole entry that a submission first had, under its usual name."""
    store = competition.store
    first = store.entry(entry.board, _AS_RECEIVED.format(entry.name))
    return replace(first or store.entry(entry.board, entry.name) or entry, name=entry.name)


def _earlier_text(competition: Competition, entry: Entry, run: Run) -> Dataset | None:
    """The text that a run was made on. A store of 0.2.0 has it only if the upload repeats it."""
    if files := competition.store.gold_files(run.gold_files):
        return gold_from_files(entry.task, files, run.language, False, "").dataset
    with transaction(competition.store.path) as connection:
        row = connection.execute(sa.select(schema.submissions).filter_by(id=int(entry.name))).one()
    for source in members(Source.from_bytes(row.file_name, zlib.decompress(row.content)))[0]:
        with suppress(InputError):
            dataset = entry.task.read_dataset(source, run.language).only(run.language)
            dataset.require_text()
            if dataset.hashes.words == entry.hashes[run.language].words:
                return dataset
    return None


def _mark(connection: sa.Connection, submission: Submission, set_aside: bool) -> None:
    change = schema.submissions.update().filter_by(id=submission.id)
    connection.execute(change.values(set_aside=set_aside))


def _changes(before: Entry, after: Entry) -> list[str]:
    if before.languages == after.languages:
        return drift(before, after, brief=True)
    return [f"it is now scored on {listed(after.languages)}"]
