"""Teams and their submissions. A task has a store of its own, beside its file.

Each accepted upload is kept, and is an entry there named by its id. Only the organiser's
commands read those entries whole; everyone else gets them through `public`.
"""

import hashlib
import secrets
import zlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from mwebench.base import limits
from mwebench.base.faults import InputError, listed, quoted, refusal
from mwebench.base.home import tell
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.report import Evaluation
from mwebench.evaluation.resolver import GoldResolver
from mwebench.hosting.rules import Phase, read_rules
from mwebench.results.database import transaction
from mwebench.results.drafts import draft
from mwebench.results.entry import Board, Draft, Entry, checked_name
from mwebench.results.rescoring import drift
from mwebench.results.schema import submissions, teams
from mwebench.results.store import Store, write_entry
from mwebench.stats.resampling import Resampling
from mwebench.tasks.registry import task_of

_RECEIVED = sa.select(
    *submissions.c["id", "team", "phase", "track", "received_at"],
    # Each team's are numbered apart, so that none learns how often the others submit.
    sa.func.row_number()
    .over(partition_by=submissions.c.team, order_by=submissions.c.id)
    .label("number"),
).subquery()


class Competition:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.benchmark = find_benchmark(str(path))
        self.task = task_of(self.benchmark)
        self.rules = read_rules(path, self.benchmark)
        self.store = Store(path.with_suffix(".sqlite"))
        self._scorers: dict[str, GoldResolver] = {}

    def now(self) -> datetime:
        return datetime.now(UTC)

    def board(self, phase: str) -> Board:
        return Board(self.benchmark.name, phase)

    def add_team(self, name: str) -> str:
        """A new token, which is not kept. A revoked team gets a new one too."""
        name, token = checked_name(name), secrets.token_urlsafe(24)
        with transaction(self.store.path, writing=True) as connection:
            known = connection.execute(sa.select(teams).where(teams.c.name == name)).first()
            if known and not known.revoked:
                raise refusal(
                    f"there is already a team {name}", "For a new token, revoke it first."
                )
            change = teams.update().where(teams.c.name == name) if known else teams.insert()
            connection.execute(change.values(name=name, token_sha256=_hash(token), revoked=False))
        return token

    def revoke(self, name: str) -> None:
        with transaction(self.store.path, writing=True) as connection:
            if not connection.execute(
                teams.update().where(teams.c.name == name).values(revoked=True)
            ).rowcount:
                raise refusal(
                    f"there is no team {quoted(name)}", "`mwebench host teams` lists them."
                )

    def teams(self) -> dict[str, bool]:
        """Whether each is revoked."""
        with transaction(self.store.path) as connection:
            return {row.name: row.revoked for row in connection.execute(sa.select(teams))}

    def team_of(self, token: str) -> str:
        with transaction(self.store.path) as connection:
            return _team(connection, token)

    def received(self) -> list[Any]:
        """Every submission's id, team, phase, track, received_at and number, oldest first."""
        with transaction(self.store.path) as connection:
            return list(connection.execute(sa.select(_RECEIVED).order_by(_RECEIVED.c.id)))

    def remaining(self, token: str, phase: str) -> tuple[int, int]:
        """How many more submissions the team has today, and in all."""
        with transaction(self.store.path) as connection:
            return self._remaining(
                connection, _team(connection, token), self.rules.phase(phase), self.now()
            )

    def submit(self, token: str, phase_name: str, track: str, upload: Source) -> int:
        """Accept an upload and give its number, or refuse it at no cost to the team."""
        now, phase = self.now(), self.rules.phase(phase_name)
        self.team_of(token)
        if not phase.is_open(now):
            when = f"opens at {phase.opens}" if now < phase.opens else f"closed at {phase.closes}"
            raise refusal(f"the {phase.name} phase {when}")
        if track not in self.rules.tracks:
            raise refusal(
                f"there is no track {quoted(track)}", f"There are {listed(self.rules.tracks)}."
            )
        content = upload.read(self.rules.max_upload_mib * limits.MIB)
        try:
            self._scorer(phase)
        except InputError as error:
            # The fault may quote the gold, so it goes to the server's log alone.
            tell(f"The gold cannot be used: {error}")
            raise refusal("the task's data cannot be read", "Tell the organisers.") from None
        entry, packed = self._entry(phase, upload), zlib.compress(content)
        with transaction(self.store.path, writing=True) as connection:
            team = _team(connection, token)
            row = {"team": team, "phase": phase.name, "track": track}
            latest = connection.execute(
                sa.select(submissions).filter_by(**row).order_by(submissions.c.id.desc())
            ).first()
            if latest and latest.content == packed:
                return _number(connection, latest.id)
            today, in_all = self._remaining(connection, team, phase, now)
            if not today:
                quota = f"{self.rules.per_day} a day" if in_all else f"{self.rules.in_all} in all"
                raise refusal(f"your team has used its submissions for this phase ({quota})")
            kept = {"received_at": now.isoformat(), "file_name": upload.name, "content": packed}
            key = int(connection.execute(submissions.insert(), row | kept).lastrowid)
            write_entry(connection, Draft(replace(entry, name=str(key)), {}))
            return _number(connection, key)

    def check_gold(self) -> None:
        for phase in self.rules.phases:
            self._scorer(phase)

    def upload(self, number: int) -> Source:
        with transaction(self.store.path) as connection:
            row = connection.execute(sa.select(submissions).filter_by(id=number)).one()
        return Source.from_bytes(row.file_name, zlib.decompress(row.content))

    def rescore(self) -> list[str]:
        """Score every kept upload against the gold as it is now, all or nothing. Says what moved."""
        changes, lines = [], []
        for row in self.received():
            before = self.store.entry(self.board(row.phase), str(row.id))
            after = replace(
                self._entry(self.rules.phase(row.phase), self.upload(row.id)), name=str(row.id)
            )
            if before and after != before:
                changes.append((before, Draft(after, {})))
                lines += [
                    f"{row.team}, submission {row.number}: {line}"
                    for line in drift(before, after, brief=True)
                ]
        self.store.update(changes)
        return lines

    def evaluate(self, phase: Phase, upload: Source) -> Evaluation:
        try:
            evaluation, *others = self._scorer(phase).evaluate(upload)
        except InputError as error:
            # A team has no options to give.
            remedy = f"Check that the file is for the {phase.name} phase."
            faults = (f._replace(remedy=remedy) if "--" in f.remedy else f for f in error.faults)
            raise InputError(*faults) from None
        if others:
            raise refusal("it holds predictions for two settings", "Submit one.", upload.name)
        return evaluation

    def _entry(self, phase: Phase, upload: Source) -> Entry:
        entry = draft("submission", self.evaluate(phase, upload), Resampling()).entry
        return replace(entry, board=self.board(phase.name))

    def _scorer(self, phase: Phase) -> GoldResolver:
        if phase.split not in self._scorers:
            scorer = GoldResolver(
                GoldSpec(benchmark=self.benchmark, split=phase.split), download=False
            )
            scorer.read_gold(everything=True)
            self._scorers[phase.split] = scorer
        return self._scorers[phase.split]

    def _remaining(
        self, connection: sa.Connection, team: str, phase: Phase, now: datetime
    ) -> tuple[int, int]:
        """A day starts at midnight in the time zone of the phase's closing date."""
        query = sa.select(submissions.c.received_at).filter_by(team=team, phase=phase.name)
        times = [now, *map(datetime.fromisoformat, connection.scalars(query))]
        today, *days = (time.astimezone(phase.closes.tzinfo).date() for time in times)
        in_all = max(self.rules.in_all - len(days), 0)
        return max(min(self.rules.per_day - days.count(today), in_all), 0), in_all


def _number(connection: sa.Connection, key: int) -> int:
    return int(connection.execute(sa.select(_RECEIVED.c.number).filter_by(id=key)).scalar_one())


def _hash(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.strip().encode()).hexdigest()


def _team(connection: sa.Connection, token: str) -> str:
    row = connection.execute(sa.select(teams).filter_by(token_sha256=_hash(token))).first()
    if not row or row.revoked:
        cause = "this token has been revoked" if row else "this is no team's token"
        raise refusal(cause, "Ask the organisers for one.")
    return str(row.name)
