"""Who leads each ranking, and the highest published figure beside it."""

from collections.abc import Sequence

from mwebench.base.faults import counted, listed
from mwebench.render.rankings import languages_text, names_of, source_of
from mwebench.render.table import Cell, Table, for_readers, percent, shown
from mwebench.results.ranking import Ranking
from mwebench.results.standings import Standing

OVERVIEW_NOTE = (
    "F1 in percent, on the languages named. A published figure is the highest of those collected "
    "here for the same languages; other papers may report more."
)


def _leaders(standings: Sequence[Standing]) -> str:
    """The names of all that share the top score, each with any reason to doubt it."""

    def label(one: Standing, name: str) -> str:
        system, is_reported = one.entry.system, one.entry.origin == "reported"
        doubts = [
            f"in {source_of(one.entry)}" if is_reported else "",
            system.get("note") if is_reported else "",
            system.get("extra") and f"also trained on {system['extra']}",
            "" if one.entry.verified else "unverified",
            "" if one.current else "not against the current gold or seen data",
        ]
        return f"{name} ({'; '.join(filter(None, doubts))})" if any(doubts) else name

    named = zip(standings, names_of(standings), strict=True)
    return listed((label(*pair) for pair in named if pair[0].score.f1 == standings[0].score.f1), 3)


def _ours(ranking: Ranking) -> Sequence[Standing]:
    return ranking.groups[0] if ranking.groups else ()


def caveats(ranking: Ranking) -> list[str]:
    """What the leaders were not compared with, and what else qualifies their figures."""
    found = []
    if apart := len(ranking.others) + sum(map(len, ranking.groups[1:])):
        found.append(f"{counted(apart, 'result')} on other languages or other gold")
    if ranking.left_out:
        systems = counted(len(ranking.left_out), "published system")
        found.append(f"{systems} with no figure for this metric and these languages")
    sentences = [f"Not compared: {', and '.join(found)}."] if found else []
    if ranking.counts_zeros:
        sentences.append("A skipped language counts as 0.")
    return sentences + for_readers(note for one in _ours(ranking)[:1] for note in one.entry.notes)


def headline(ranking: Ranking, places: int = 2) -> list[str]:
    """Sentences on the best system and the highest published figure. `caveats` go with them."""
    found = []
    if ours := _ours(ranking):
        score = ours[0].score
        bounds = " to ".join(shown(percent(bound), places) for bound in score.interval or ())
        figure = shown(percent(score.f1), places) + (f" (95% interval {bounds})" if bounds else "")
        found.append(f"Best scored here: {figure}, by {_leaders(ours)}.")
    if reported := ranking.reported:
        figure = shown(percent(reported[0].score.f1), places)
        found.append(f"Highest published figure listed: {figure}, by {_leaders(reported)}.")
    return found or ["No entry has this score."]


def overview_table(rankings: Sequence[Ranking]) -> Table:
    """A row for each ranking, such as those that `rank_boards(catalogue)` gives."""
    columns: list[tuple[str, Sequence[Cell]]] = [
        ("Benchmark", [str(one.board) for one in rankings]),
        ("Track", [one.track or "" for one in rankings]),
        ("Languages", [languages_text(one.languages) for one in rankings]),
        ("Metric", [one.task.metrics.title(one.metric) for one in rankings]),
    ]
    for who, figure, groups in (
        ("Best scored here", "F1", list(map(_ours, rankings))),
        ("Highest published", "Published F1", [one.reported for one in rankings]),
    ):
        columns.append((who, [_leaders(group) for group in groups]))
        columns.append((figure, [percent(at[0].score.f1) if at else None for at in groups]))
    columns.append(("Notes", [" ".join(caveats(one)) for one in rankings]))
    return Table.of_columns("Overview", columns, [OVERVIEW_NOTE])
