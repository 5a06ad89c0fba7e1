"""Rankings from Python."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mwebench.api import arguments
from mwebench.api.arguments import speaking_python
from mwebench.api.display import Result
from mwebench.base.faults import refusal
from mwebench.base.languages import language_codes
from mwebench.render.formats import Document
from mwebench.render.rankings import rankings_document
from mwebench.results import ranking
from mwebench.results.catalogue import SHIPPED, Catalogue
from mwebench.stats.scores import Score


class Row(NamedTuple):
    """An entry's score on one metric. `origin` is "stored", "shipped" or "reported".

    Reported figures, and entries with other languages than most, have no `rank`.
    """

    benchmark: str
    split: str
    metric: str
    rank: int | None
    name: str
    origin: str
    score: Score


class Ranking(Result):
    """Its `Row`s come split by split and metric by metric, the best first."""

    def __init__(self, rankings: Sequence[ranking.Ranking]) -> None:
        self._rankings = rankings
        self._rows = [
            Row(*board.board, board.metric, one.rank, one.entry.name, one.entry.origin, one.score)
            for board in rankings
            for one in board.standings
        ]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __getitem__(self, at: int) -> Row:
        return self._rows[at]

    def __repr__(self) -> str:
        return self.to_text()

    def _document(self) -> Document:
        return rankings_document(self._rankings)


def rank(
    benchmark: str | Path | None = None,
    *,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    metric: str | Iterable[str] = (),
    track: str | None = None,
    mine: bool = False,
) -> Ranking:
    """Rank the stored and shipped entries beside the published figures, as `mwebench results` does.

    With `mine`, only the stored ones. A language in `lang` that an entry skipped counts as 0.
    """
    with speaking_python():
        named = arguments.text("benchmark", benchmark, paths=True)
        split, track = arguments.text("split", split), arguments.text("track", track)
        languages = language_codes(arguments.texts("lang", lang))
        catalogue = Catalogue(shipped=None if arguments.flag("mine", mine) else SHIPPED)
        rankings = [
            found
            for name in dict.fromkeys(arguments.texts("metric", metric) or [""])
            for found in ranking.rank_boards(
                catalogue, named and str(named), split, name, languages, track
            )
        ]
    if not rankings:
        remedy = "Check split=, lang= and track=, or store one with mwebench.save."
        raise refusal("there are no such entries", remedy)
    return Ranking(rankings)
