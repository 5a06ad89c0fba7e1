"""Rankings in each output format."""

from collections.abc import Sequence
from typing import Any

from mwebench.faults import printable
from mwebench.render.scores import score_json
from mwebench.render.table import Cell, Table, interval, json_text, percent, render
from mwebench.results.ranking import Ranking, Standing

RANGE_NOTE = (
    "A rank range spans the entries whose 95% intervals overlap. That is conservative: "
    "`mwebench compare` gives the paired test."
)


def render_rankings(rankings: Sequence[Ranking], form: str) -> str:
    if form == "json":
        return json_text(rankings=[_json(ranking) for ranking in rankings])
    if form == "csv":
        return render([_long_table(rankings)], form)
    if form == "official":
        return "".join(map(_official, rankings))
    return render([table for ranking in rankings for table in ranking_tables(ranking)], form)


def title(ranking: Ranking) -> str:
    codes = ranking.languages
    languages = " ".join(codes) if len(codes) <= 5 else f"{len(codes)} languages"
    where = f"{ranking.board}" + ("" if list(codes) in (["und"], []) else f", {languages}")
    return f"{where}: {ranking.task.title(ranking.metric)} F1"


def rank_range(standing: Standing) -> str:
    best, worst = standing.ranks or ("", "")
    return f"{best}" if best == worst else f"{best}–{worst}"


def remarks(standing: Standing) -> str:
    """What a reader must know beside the score: its source, extra data and replaced models."""
    system = standing.entry.system
    parts = [system.get("source") if standing.entry.origin == "reported" else None]
    parts.append(system.get("extra") and f"also trained on {system['extra']}")
    if isinstance(replaced := system.get("substitutions"), dict):
        parts += [f"{name}: {model.rpartition('/')[2]}" for name, model in replaced.items()]
    return "; ".join(filter(None, parts))


def ranking_tables(ranking: Ranking) -> list[Table]:
    tables = []
    for number, group in enumerate(ranking.groups, 1):
        notes = ["Figures in percent."] + [RANGE_NOTE] * (len(group) > 1)
        if any(one.covered < len(ranking.languages) for one in group):
            notes.append(
                "A language that a system skipped counts as 0, unless fewer languages are chosen."
            )
        if any(one.approximate for one in group):
            notes.append("Intervals on part of an entry's languages are combined from each one's.")
        gold = f" (gold {number} of {len(ranking.groups)})" if len(ranking.groups) > 1 else ""
        tables.append(_table(ranking, group, title(ranking) + gold, notes))
    if ranking.reported:
        notes = ["Copied from their sources: not scored here, and so neither ranked nor tested."]
        tables.append(_table(ranking, ranking.reported, f"{title(ranking)}, as reported", notes))
    if not tables:
        return [Table(title(ranking), ["No entry has this score."], [], ranking.notes)]
    tables[0] = tables[0]._replace(notes=[*tables[0].notes, *ranking.notes])
    return tables


def _table(ranking: Ranking, standings: Sequence[Standing], name: str, notes: list[str]) -> Table:
    total = len(ranking.languages)
    origins = {one.entry.origin for one in standings}
    columns: dict[str, list[Cell]] = {
        "Rank": [one.rank for one in standings],
        "Range": [rank_range(one) for one in standings],
        "System": [one.entry.name for one in standings],
        "Track": [one.entry.track or "" for one in standings],
        "P": [percent(one.score.precision) for one in standings],
        "R": [percent(one.score.recall) for one in standings],
        "F1": [percent(one.score.f1) for one in standings],
        "± seeds": [percent(one.score.spread) for one in standings],
        "95% interval": [interval(one.score.interval) for one in standings],
        "Languages": [f"{one.covered}/{total}" if total > 1 else "" for one in standings],
        "Official rank": [one.entry.system.get("rank", "") for one in standings],
        "From": [one.entry.origin if len(origins) > 1 else "" for one in standings],
        "Notes": [remarks(one) for one in standings],
    }
    kept = {key: cells for key, cells in columns.items() if any(c not in {None, ""} for c in cells)}
    return Table(name, list(kept), list(zip(*kept.values(), strict=True)), notes)


def _long_table(rankings: Sequence[Ranking]) -> Table:
    columns = "benchmark split metric languages gold rank best_rank worst_rank name origin track"
    columns += " precision recall f1 low high spread covered notes"
    rows: list[list[Cell]] = [
        [
            *(*ranking.board, ranking.metric, " ".join(ranking.languages), gold, one.rank),
            *(one.ranks or (None, None)),
            *(one.entry.name, one.entry.origin, one.entry.track, *one.score[:3]),
            *(one.score.interval or (None, None)),
            *(one.score.spread, one.covered, remarks(one)),
        ]
        for ranking in rankings
        for gold, group in [*enumerate(ranking.groups, 1), (None, ranking.reported)]
        for one in group
    ]
    return Table("", columns.split(), rows)


def _json(ranking: Ranking) -> dict[str, Any]:
    return {
        **ranking.board._asdict(),
        "metric": ranking.metric,
        "languages": list(ranking.languages),
        "entries": [
            {
                "name": one.entry.name,
                "origin": one.entry.origin,
                "gold": gold,
                "rank": one.rank,
                "rank_range": one.ranks,
                "track": one.entry.track,
                **score_json(one.score._replace(counts=())),
                "approximate_interval": one.approximate,
                "covered": one.covered,
                "system": one.entry.system,
                "signature": one.entry.signature or None,
            }
            for gold, group in [*enumerate(ranking.groups, 1), (None, ranking.reported)]
            for one in group
        ],
        "notes": list(ranking.notes),
    }


def _official(ranking: Ranking) -> str:
    """A line for each system, in the style of `ave-results.txt`."""
    lines = []
    sections = [(title(ranking), group) for group in ranking.groups]
    for name, group in [*sections, (f"{title(ranking)}, as reported", ranking.reported)]:
        lines += [f"## {name}"] * bool(group)
        for one in group:
            figures = zip("PRF", one.score[:3], strict=True)
            scores = " ".join(f"{key}={value:.4f}" for key, value in figures if value is not None)
            lines.append(f"* {one.entry.name}: {scores}  @({one.covered}/{len(ranking.languages)})")
        lines += [""] * bool(group)
    return "".join(f"{printable(line)}\n" for line in lines)
