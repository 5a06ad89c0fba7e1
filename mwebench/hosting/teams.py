"""Teams and their tokens, of which only a hash is kept."""

import hashlib
import re
import secrets
from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from mwebench.base.faults import quoted, refusal
from mwebench.base.sources import Source
from mwebench.hosting.competition import Competition
from mwebench.results.database import transaction
from mwebench.results.entry import checked_name
from mwebench.results.schema import teams

BASELINE = " (baseline)"
"""Ends the name of a team that stands for the organisers' own system, and has no token."""

_ONE_CELL = re.compile(r'"((?:[^"]|"")*)"|([^,;\t]*)')
_HEADERS = {"team", "teams", "name", "names", "team name"}


def add(competition: Competition, names: Sequence[str]) -> dict[str, str]:
    """Add all the teams or none, and give their tokens. A revoked team gets a new one."""
    reserved = (BASELINE, *(f" ({track})" for track in competition.rules.tracks))
    tokens = {}
    with transaction(competition.store.path, writing=True) as connection:
        for name in map(checked_name, names):
            if name.endswith(reserved):
                raise refusal(f"{name} reads as a baseline or a track", "Leave out the brackets.")
            for team in connection.execute(sa.select(teams)).all():
                is_returning = team.revoked and team.name == name
                if team.name.casefold() == name.casefold() and not is_returning:
                    remedy = "No team was added. For a new token, revoke the old one first."
                    raise refusal(f"there is already a team {team.name}", remedy)
            # With a letter first, no spreadsheet takes a token for a formula.
            tokens[name] = "t" + secrets.token_urlsafe(24)
            put(connection, name, _hash(tokens[name]), revoked=False)
    return tokens


def baseline_name(system: str) -> str:
    return checked_name(checked_name(system) + BASELINE)


def put(connection: sa.Connection, name: str, token_sha256: str, revoked: bool) -> None:
    """Set a team's token, whether or not the team is there yet."""
    values = {"token_sha256": token_sha256, "revoked": revoked}
    row = insert(teams).values(name=name, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["name"], set_=values))


def names_in(source: Source) -> list[str]:
    """A file's names, one a line. It may be a spreadsheet's one column, with a header."""
    names = []
    for number, line in enumerate(source.text().split("\n"), 1):
        if not (row := _ONE_CELL.fullmatch(line.strip(" ,;\t"))):
            remedy = "Keep only the names, and put one that has a comma in double quotes."
            raise refusal("there is more than a name here", remedy, source.name, number)
        if name := (row[1] or row[2] or "").replace('""', '"').strip():
            names.append(name)
    if names and names[0].casefold() in _HEADERS:
        del names[0]
    if not names:
        raise refusal("there are no names in it", "Write one on each line.", source.name)
    return names


def revoke(competition: Competition, name: str) -> None:
    with transaction(competition.store.path, writing=True) as connection:
        change = teams.update().filter_by(name=known(connection, name))
        connection.execute(change.values(revoked=True))


def known(connection: sa.Connection, name: str) -> str:
    """The name, or a refusal if no team has it."""
    if not connection.execute(sa.select(teams).filter_by(name=name)).first():
        raise refusal(f"there is no team {quoted(name)}", "`mwebench host teams` lists them.")
    return name


def token_states(competition: Competition) -> dict[str, str]:
    """For each team, `valid`, `revoked` or, for a baseline, `none`."""
    with transaction(competition.store.path) as connection:
        return {
            team.name: "none" if not team.token_sha256 else "revoked" if team.revoked else "valid"
            for team in connection.execute(sa.select(teams))
        }


def sign_in(competition: Competition, token: str) -> str:
    """The team that a token belongs to."""
    with transaction(competition.store.path) as connection:
        return holder(connection, token)


def holder(connection: sa.Connection, token: str) -> str:
    """As `sign_in`, within the caller's transaction."""
    team = connection.execute(sa.select(teams).filter_by(token_sha256=_hash(token))).first()
    if not team or team.revoked:
        cause = "this token has been revoked" if team else "this is no team's token"
        raise refusal(cause, "Ask the organisers for one.")
    return str(team.name)


def _hash(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.strip().encode()).hexdigest()
