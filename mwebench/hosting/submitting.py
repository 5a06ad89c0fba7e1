"""Accept an upload, from a team or from the organisers, or refuse it at no cost."""

import zlib
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath

import sqlalchemy as sa

from mwebench.base import limits
from mwebench.base.faults import Fault, InputError, listed, refusal
from mwebench.base.sources import Source
from mwebench.hosting import teams
from mwebench.hosting.checking import checked_golds
from mwebench.hosting.competition import Competition, Submission, submissions_in
from mwebench.hosting.hidden_gold import HiddenGold
from mwebench.hosting.public import golds_for_visitors
from mwebench.hosting.rules import Phase, time_text
from mwebench.hosting.scoring import stored_draft
from mwebench.results import schema
from mwebench.results.database import transaction
from mwebench.results.entry import Draft
from mwebench.results.store import write_entry


class LanguagesMissing(InputError):
    """The upload is valid but lacks languages. It is accepted if sent again as `partial`."""


def submit(
    competition: Competition,
    token: str,
    phase_name: str,
    track: str,
    upload: Source,
    partial: bool = False,
) -> int:
    """A team's own upload, within the phase's dates and the quotas. Gives its number."""
    now, rules = competition.now(), competition.rules
    teams.sign_in(competition, token)
    phase = rules.phase(phase_name)
    if not phase.is_open(now):
        verb, time = ("opens", phase.opens) if now < phase.opens else ("closed", phase.closes)
        cause = f"the {phase.name} phase {verb} at {time_text(time)}"
        raise refusal(cause, "The file was not submitted.")
    content = upload.read(rules.max_upload_mib * limits.MIB)
    scored = _scored(competition, golds_for_visitors(competition)[phase.name], upload, partial)
    row = _row(competition, phase, track, now, upload.name, content)
    others = _on_other_languages(competition, scored)
    with transaction(competition.store.path, writing=True) as connection:
        row["team"] = team = teams.holder(connection, token)
        if same := _repeated(connection, row, others):
            return same.number
        today, in_all = _remaining(competition, submissions_in(connection), team, phase, now)
        if not today:
            quota = f"{rules.per_day} a day" if in_all else f"{rules.in_all} in all"
            raise refusal(f"your team has used its submissions for this phase ({quota})")
        return _keep(connection, row, scored)


def enter(
    competition: Competition,
    team: str,
    phase: Phase,
    track: str,
    upload: Source,
    received_at: datetime | None = None,
    partial: bool = False,
) -> int:
    """An upload that the organisers enter for a team or a baseline, whatever the date or quota.

    Entering again the latest one that they entered, with another `received_at`, corrects its time.
    """
    if received_at and received_at > competition.now():
        raise refusal(f"{time_text(received_at)} is in the future", "Give the time that it came.")
    scored = _scored(competition, checked_golds(competition)[phase.name], upload, partial)
    time, name = received_at or competition.now(), PurePath(upload.name).name
    row = _row(competition, phase, track, time, name, upload.read())
    others = _on_other_languages(competition, scored)
    with transaction(competition.store.path, writing=True) as connection:
        if team.endswith(teams.BASELINE):
            teams.put(connection, team, token_sha256="", revoked=True)
        row |= {"team": teams.known(connection, team), "by_organisers": True}
        if same := _repeated(connection, row, others, received_at):
            return same.number
        if (latest := _repeated(connection, row, others)) and latest.by_organisers:
            change = schema.submissions.update().filter_by(id=latest.id)
            connection.execute(change.values(received_at=row["received_at"]))
            return latest.number
        return _keep(connection, row, scored)


def remaining(competition: Competition, team: str, phase: Phase) -> tuple[int, int]:
    """How many more submissions the team has in a phase today, and in all."""
    return _remaining(competition, competition.submissions(), team, phase, competition.now())


def _remaining(
    competition: Competition, submissions: list[Submission], team: str, phase: Phase, now: datetime
) -> tuple[int, int]:
    """A day starts at midnight in the time zone of the phase's closing date."""
    times = [one.received_at for one in submissions if (one.team, one.phase) == (team, phase.name)]
    today, *days = (time.astimezone(phase.closes.tzinfo).date() for time in (now, *times))
    in_all = max(competition.rules.in_all - len(days), 0)
    return max(min(competition.rules.per_day - days.count(today), in_all), 0), in_all


def _scored(competition: Competition, gold: HiddenGold, upload: Source, partial: bool) -> Draft:
    evaluation = gold.evaluate(upload)
    missing = [code for code in gold.golds if code not in evaluation.alignments]
    if missing and not partial:
        cause = (
            f"it has predictions for {listed(evaluation.alignments, 50)} but none for "
            f"{listed(missing, 50)}, which would count as 0. Submissions are never combined"
        )
        if competition.rules.counts == "last":
            cause += ": this one would replace the team's earlier one in this track"
        raise LanguagesMissing(Fault(cause, file=upload.name))
    return stored_draft(evaluation)


def _row(
    competition: Competition, phase: Phase, track: str, time: datetime, name: str, content: bytes
) -> dict[str, object]:
    return {
        "phase": phase.name,
        "track": competition.rules.track(track),
        "received_at": time.isoformat(),
        "file_name": name,
        "content": zlib.compress(content),
    }


def _on_other_languages(competition: Competition, scored: Draft) -> set[int]:
    """The submissions that this upload cannot repeat: the task has gained a language since, say."""
    stored, ours = competition.scored_submissions().items(), set(scored.entry.languages)
    return {one.id for one, entry in stored if set(entry.languages) != ours}


def _repeated(
    connection: sa.Connection,
    row: dict[str, object],
    others: set[int],
    time: datetime | None = None,
) -> Submission | None:
    """The team's submission to this phase and track at `time`, or its latest, if it is this file."""
    place = (row["team"], row["phase"], row["track"])
    own = [
        one
        for one in submissions_in(connection)
        if (one.team, one.phase, one.track) == place and time in {None, one.received_at}
    ]
    if not own or own[-1].set_aside or own[-1].id in others:
        return None
    content = connection.scalar(sa.select(schema.submissions.c.content).filter_by(id=own[-1].id))
    return own[-1] if content == row["content"] else None


def _keep(connection: sa.Connection, row: dict[str, object], scored: Draft) -> int:
    """Store an upload and its scores together, and give its number."""
    key = connection.execute(schema.submissions.insert(), row).lastrowid
    write_entry(connection, scored._replace(entry=replace(scored.entry, name=str(key))))
    return next(one.number for one in submissions_in(connection) if one.id == key)
