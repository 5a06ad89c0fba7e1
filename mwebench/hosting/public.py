"""All that anyone but the organiser can learn of a hosted task: scores, once their phase shows them.

Nothing here loads a run, so no prediction, per-sentence count or annotation can get out.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from mwebench.base.faults import refusal
from mwebench.hosting.competition import Competition
from mwebench.render.table import Cell, Table, percent
from mwebench.results.catalogue import Catalogue, Key, key_of
from mwebench.results.entry import Board, Entry
from mwebench.results.ranking import rank_entries
from mwebench.tasks.registry import main_metric_of


def visible(desk: Competition, phase: str) -> dict[int, Entry]:
    """The scores of a phase's submissions by number; none while the phase hides them."""
    if not desk.rules.phase(phase).shows_scores(desk.now()):
        return {}
    entries = desk.store.listing(desk.board(phase), desk.task.metrics.fixed)
    system = {
        "task_languages": list(desk.benchmark.splits[desk.rules.phase(phase).split].languages)
    }
    return {int(entry.name): replace(entry, signature="", system=system) for entry in entries}


def _merits(desk: Competition, phase: str, entries: Mapping[int, Entry]) -> dict[int, float]:
    """The main metric's F1 over all the phase's languages."""
    task, metric = desk.task, main_metric_of(desk.benchmark)
    ranking = rank_entries(desk.board(phase), task, list(entries.values()), metric)
    return {int(one.entry.name): one.score.f1 or 0 for one in ranking.standings}


def counted(desk: Competition, phase: str) -> dict[int, Entry]:
    """The submission that counts for each team and track, under the team's name."""
    entries = visible(desk, phase)
    rows = [row for row in desk.received() if row.id in entries]
    if desk.rules.counts == "best":
        merit = _merits(desk, phase, entries)
        rows.sort(key=lambda row: merit.get(row.id, 0))
    chosen = {(row.team, row.track): row.id for row in rows}
    several = [team for team, _ in chosen]
    return {
        number: replace(
            entries[number],
            name=f"{team} ({track})" if several.count(team) > 1 else team,
            system={**entries[number].system, "track": track},
        )
        for (team, track), number in chosen.items()
    }


class PublicCatalogue(Catalogue):
    """A board for each phase that shows its scores."""

    def __init__(self, desk: Competition) -> None:
        self._entries = {
            key_of(entry): entry
            for phase in desk.rules.phases
            for entry in counted(desk, phase.name).values()
        }

    def index(self, benchmark: str | None = None, split: str | None = None) -> list[Key]:
        return [key for key in self._entries if split in {None, key.board.split}]

    def listing(self, board: Board, metrics: Collection[str] | None) -> list[Entry]:
        return [entry for key, entry in self._entries.items() if key.board == board]

    def categories(self, board: Board) -> set[str]:
        return set()

    def entry(self, key: Key) -> Entry:
        raise refusal("predictions are not public")


def history_table(desk: Competition, token: str) -> Table:
    """A team's own submissions. Which is its best stays hidden with the scores."""
    team = desk.team_of(token)
    merit = {
        number: f1
        for phase in desk.rules.phases
        for number, f1 in _merits(desk, phase.name, visible(desk, phase.name)).items()
    }
    rows: list[list[Cell]] = [
        [
            row.number,
            row.phase,
            row.track,
            row.received_at[:19].replace("T", " "),
            percent(merit.get(row.id)),
            "" if row.id in merit else "hidden until the phase ends",
        ]
        for row in reversed(desk.received())
        if row.team == team
    ]
    return Table("", ["Number", "Phase", "Track", "Received (UTC)", "F1", "Note"], rows)
