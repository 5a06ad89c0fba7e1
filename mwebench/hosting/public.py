"""All that anyone but the organiser can learn of the submissions: scores, once their phase shows them.

Nothing here loads a run, so no prediction, per-sentence count or annotation can get out.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mwebench.base.faults import InputError, refusal
from mwebench.base.home import tell
from mwebench.hosting.checking import Golds, checked_golds
from mwebench.hosting.competition import Competition, Submission
from mwebench.hosting.rules import Phase, time_text
from mwebench.hosting.scoring import outdated
from mwebench.render.table import Table, percent
from mwebench.results.catalogue import Catalogue, Key, key_of
from mwebench.results.entry import Board, Entry
from mwebench.results.standings import standing_of


@contextmanager
def _discreetly() -> Iterator[None]:
    """A fault in the task may quote its gold, so it goes to the server's log alone."""
    try:
        yield
    except InputError as error:
        tell(f"The task is paused: {error}")
        cause = "the task is paused, because something is wrong with its files"
        raise refusal(cause, "Tell the organisers. No submission is lost.") from None


def open_for_visitors(path: Path) -> Competition:
    """The task, if it passes its check."""
    with _discreetly():
        competition = Competition(path)
        checked_golds(competition)
    return competition


def golds_for_visitors(competition: Competition) -> Golds:
    with _discreetly():
        return checked_golds(competition)


class PhaseResults:
    """One phase's submissions. `f1` is by the main metric, and empty while scores are withheld.

    They are withheld while the phase hides them, and while any `is_outdated`.
    """

    def __init__(self, competition: Competition, phase: Phase) -> None:
        self.competition, self.phase = competition, phase
        scored, golds = competition.scored_submissions(), golds_for_visitors(competition)
        self.entries = {one: entry for one, entry in scored.items() if one.phase == phase.name}
        self.is_hidden = not phase.shows_scores(competition.now())
        self.is_outdated = any(one.phase == phase.name for one in outdated(competition, golds))
        self.f1: dict[Submission, float] = {}
        metric, metrics = competition.main_metric, golds[phase.name].metrics
        counting = [code for code in metrics if metric in metrics[code]]
        for one, entry in () if self.is_hidden or self.is_outdated else self.entries.items():
            if not one.set_aside:
                standing = standing_of(entry, metric, list(metrics), counting)
                self.f1[one] = (standing and standing.score.f1) or 0

    def counting(self) -> list[Submission]:
        """The one that counts for each team and track. The best is withheld with the scores."""
        if self.competition.rules.counts == "best":
            candidates = sorted(self.f1, key=self.f1.__getitem__)
        else:
            candidates = [one for one in self.entries if not one.set_aside]
        return list({(one.team, one.track): one for one in candidates}.values())

    def public_entries(self) -> Mapping[Submission, Entry]:
        """The scores of the submissions that count, under their teams' names."""
        competition, phase = self.competition, self.phase
        shown = [one for one in self.counting() if one in self.f1]
        tracks = Counter(one.team for one in shown)
        return {
            one: replace(
                self.entries[one],
                name=f"{one.team} ({one.track})" if tracks[one.team] > 1 else one.team,
                board=competition.board(phase),
                system={"track": one.track, "task_languages": competition.languages(phase)},
                signature="",
                declaration=None,
                declared_metric=competition.main_metric,
            )
            for one in shown
        }

    def status(self, submission: Submission) -> str:
        """Whether a submission counts, as its team is told."""
        if submission.set_aside:
            return "no: it does not fit the corrected data"
        if self.competition.rules.counts == "best" and not self.f1:
            return "if it is your best"
        return "yes" if submission in self.counting() else "no"


class PublicCatalogue(Catalogue):
    """A board for each phase that shows its scores."""

    def __init__(self, competition: Competition) -> None:
        self._entries: dict[Key, Entry] = {}
        for phase in competition.rules.phases:
            results = PhaseResults(competition, phase)
            if results.is_outdated and not results.is_hidden:
                cause = f"the data of the {phase.name} phase has been corrected"
                raise refusal(cause, "Scores will be back once the organisers have rescored.")
            self._entries |= {key_of(one): one for one in results.public_entries().values()}

    def index(self, benchmark: str | None = None, split: str | None = None) -> list[Key]:
        return [key for key in self._entries if split in {None, key.board.split}]

    def listing(self, board: Board, metrics: Collection[str] | None) -> list[Entry]:
        return [entry for key, entry in self._entries.items() if key.board == board]

    def categories(self, board: Board) -> set[str]:
        return set()

    def entry(self, key: Key) -> Entry:
        raise refusal("predictions are not public")


def history_table(competition: Competition, team: str, phase: Phase) -> Table:
    """A team's own submissions to a phase, the newest first."""
    results = PhaseResults(competition, phase)
    own = [one for one in reversed(results.entries) if one.team == team]
    notes = []
    if results.is_hidden:
        notes.append(f"Scores are hidden until {time_text(phase.closes)}.")
    elif results.is_outdated:
        notes.append("The data has been corrected. Scores will be back once they are made again.")
    times = (one.received_at.astimezone(phase.closes.tzinfo) for one in own)
    return Table.of_columns(
        f"Your submissions: {phase.name}",
        [
            ("No.", [one.number for one in own]),
            ("Counts", list(map(results.status, own))),
            ("F1", [percent(results.f1.get(one)) for one in own]),
            ("Track", [one.track for one in own]),
            ("File", [one.file_name for one in own]),
            ("Languages", [" ".join(results.entries[one].languages) for one in own]),
            ("Received", list(map(time_text, times))),
            ("Entered by", ["the organisers" if one.by_organisers else "" for one in own]),
        ],
        notes,
    )
