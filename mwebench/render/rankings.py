"""Rankings in each output format."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from mwebench.base.faults import listed, printable
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.render.formats import Document
from mwebench.render.scores import score_json
from mwebench.render.table import Cell, Link, Table, interval, percent
from mwebench.results.entry import Entry
from mwebench.results.ranking import Ranking
from mwebench.results.standings import Standing
from mwebench.stats.scores import Score, official_average

Address = Callable[[Entry], str]
"""Gives the address of an entry's page."""

RANGE_NOTE = (
    "A rank range spans the entries whose 95% intervals overlap. That is conservative: a paired "
    "test can tell more of them apart."
)


def rankings_document(rankings: Sequence[Ranking]) -> Document:
    return Document(
        tables=lambda: [table for ranking in rankings for table in ranking_tables(ranking)],
        records=lambda: _long_table(rankings),
        json=lambda: {"rankings": list(map(_json, rankings))},
        official=lambda: "".join(map(_official, rankings)),
    )


def languages_text(codes: Sequence[str]) -> str:
    named = [code for code in codes if code != UNKNOWN_LANGUAGE]
    return " ".join(named) if len(named) <= 5 else f"{len(named)} languages"


def scope(ranking: Ranking) -> str:
    """What is ranked: the board, the languages and the track."""
    track = ranking.track and f"{ranking.track} track"
    return ", ".join(filter(None, [str(ranking.board), languages_text(ranking.languages), track]))


def title(ranking: Ranking) -> str:
    zeros = ", a skipped language counting as 0" if ranking.counts_zeros else ""
    return f"{scope(ranking)}: {ranking.task.metrics.title(ranking.metric)} F1{zeros}"


def rank_range(standing: Standing) -> str:
    best, worst = standing.ranks or ("", "")
    return f"{best}" if best == worst else f"{best}–{worst}"


def language_f1(standing: Standing, language: str, metric: str) -> float | None:
    return standing.entry.scores.get(language, {}).get(metric, Score()).f1


def names_of(standings: Sequence[Standing]) -> list[str]:
    """Their names. An entry that shares its name with a stored one says where it is from."""
    stored = {one.entry.name for one in standings if one.entry.origin == "stored"}
    return [
        f"{entry.name} ({entry.origin})"
        if entry.origin != "stored" and entry.name in stored
        else entry.name
        for entry in (one.entry for one in standings)
    ]


def source_of(entry: Entry) -> str:
    """The authors and year of a reported figure, such as `Ramisch et al. 2020`."""
    cited = re.match(r"(.+?) \((\d{4})\)", str(entry.system.get("citation", "")))
    return " ".join(cited.groups()) if cited else str(entry.system.get("source", ""))


def remarks(standing: Standing) -> str:
    """What a reader must know beside the score: its source, extra data and replaced models."""
    entry, system = standing.entry, standing.entry.system
    parts = [system.get("source"), system.get("note")] if entry.origin == "reported" else []
    parts.append(None if entry.verified else "unverified")
    parts.append(system.get("extra") and f"also trained on {system['extra']}")
    if isinstance(replaced := system.get("substitutions"), dict):
        parts += [f"{name}: {model.rpartition('/')[2]}" for name, model in replaced.items()]
    return "; ".join(filter(None, parts))


def ranking_tables(ranking: Ranking, address: Address | None = None) -> list[Table]:
    """A table for each revision of the gold, for the other languages, and for reported figures.

    With `address`, the names of the scored entries are links in HTML.
    """
    tables = []
    for number, group in enumerate(ranking.groups, 1):
        notes = ["Figures in percent."]
        if len(group) > 1 and group[0].ranks:
            notes.append(RANGE_NOTE)
        if any(one.approximate for one in group):
            notes.append("Intervals on part of an entry's languages are combined from each one's.")
        gold = f" (gold {number} of {len(ranking.groups)})" if len(ranking.groups) > 1 else ""
        if not all(one.current for one in group):
            gold += ", not against the current gold or seen data"
        tables.append(_table(ranking, group, title(ranking) + gold, notes, address))
    if ranking.others:
        name = f"{ranking.board}, other languages: {ranking.task.metrics.title(ranking.metric)} F1"
        notes = ["Each is scored on its own languages, so these are not ranked."]
        tables.append(_table(ranking, ranking.others, name, notes, address))
    if ranking.reported:
        notes = ["Copied from their sources: not scored here, and so neither ranked nor tested."]
        tables.append(_table(ranking, ranking.reported, f"{title(ranking)}, as reported", notes))
    tables = tables or [Table(title(ranking), ["No entry has this score."], [])]
    tables[0] = tables[0]._replace(notes=[*tables[0].notes, *ranking.notes])
    tables[-1] = tables[-1]._replace(notes=[*tables[-1].notes, *left_out_notes(ranking)])
    return tables


def left_out_notes(ranking: Ranking) -> list[str]:
    names = listed((entry.name for entry in ranking.left_out), 6)
    return [f"Reported, but not on this metric and these languages: {names}."] if names else []


def _table(
    ranking: Ranking,
    standings: Sequence[Standing],
    name: str,
    notes: list[str],
    address: Address | None = None,
) -> Table:
    """What matters most comes first, since a phone shows only the first few columns."""
    entries = [one.entry for one in standings]
    codes = ranking.languages
    if standings is ranking.others:
        codes = sorted({code for entry in entries for code in entry.languages})
        covered = [
            languages_text(one.entry.languages) + ("" if one.current else ", other gold")
            for one in standings
        ]
    else:
        is_partial = any(one.covered < len(codes) for one in standings)
        covered = [f"{one.covered}/{len(codes)}" if is_partial else "" for one in standings]
    origins = {entry.origin for entry in entries}
    columns: list[tuple[str, Sequence[Cell]]] = [
        ("Rank", [one.rank for one in standings]),
        ("System", [Link(e.name, address(e)) if address else e.name for e in entries]),
        ("F1", [percent(one.score.f1) for one in standings]),
        ("± seeds", [percent(one.score.spread) for one in standings]),
        ("95% interval", [interval(one.score.interval) for one in standings]),
        ("Range", [rank_range(one) for one in standings]),
        ("Languages", covered),
        ("P", [percent(one.score.precision) for one in standings]),
        ("R", [percent(one.score.recall) for one in standings]),
        *(
            (code, [percent(language_f1(one, code, ranking.metric)) for one in standings])
            for code in codes
            if len(codes) > 1
        ),
        ("Track", [entry.track or "" for entry in entries]),
        ("Official rank", [str(entry.system.get("rank", "")) for entry in entries]),
        ("From", [entry.origin if len(origins) > 1 else "" for entry in entries]),
        ("Notes", [remarks(one) for one in standings]),
    ]
    table = Table.of_columns(name, columns, notes)
    seam = next((at for at, heading in enumerate(table.columns) if heading in codes), None)
    return table._replace(lead=table.columns.index("System") + 1, seam=seam)


def _numbered(ranking: Ranking) -> list[tuple[int | None, Sequence[str], Standing]]:
    """Every standing, with the number of its gold and the languages that its score is on."""
    return [
        *(
            (gold, ranking.languages, one)
            for gold, group in enumerate(ranking.groups, 1)
            for one in group
        ),
        *((None, one.entry.languages, one) for one in ranking.others),
        *((None, ranking.languages, one) for one in ranking.reported),
    ]


def _long_table(rankings: Sequence[Ranking]) -> Table:
    columns = "benchmark split metric languages gold rank best_rank worst_rank name origin track"
    columns += " precision recall f1 low high spread covered notes current"
    rows: list[list[Cell]] = [
        [
            *(*ranking.board, ranking.metric, " ".join(languages), gold, one.rank),
            *(one.ranks or (None, None)),
            *(one.entry.name, one.entry.origin, one.entry.track, *one.score[:3]),
            *(one.score.interval or (None, None)),
            *(one.score.spread, one.covered, remarks(one), int(one.current)),
        ]
        for ranking in rankings
        for gold, languages, one in _numbered(ranking)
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
                "languages": list(languages),
                "covered": one.covered,
                "current": one.current,
                "verified": one.entry.verified and one.entry.origin != "reported",
                "system": one.entry.system,
                "signature": one.entry.signature or None,
                "f1_by_language": {
                    code: language_f1(one, code, ranking.metric) for code in languages
                },
            }
            for gold, languages, one in _numbered(ranking)
        ],
        "notes": [*ranking.notes, *left_out_notes(ranking)],
    }


def _as_official(ranking: Ranking, standing: Standing) -> Score:
    """An average of one seed's languages, rounded at each step as the official script rounds."""
    scores = standing.entry.scores
    found = [scores.get(code, {}).get(ranking.metric, Score()) for code in ranking.counting]
    has_figures = any(score.precision is not None for score in found)
    is_average = ranking.task.metrics.is_average(len(found)) and standing.score.spread is None
    return (
        official_average(found)
        if is_average and has_figures and standing.score.counts
        else standing.score
    )


def _official(ranking: Ranking) -> str:
    """A line for each system, in the style of `ave-results.txt`."""
    lines = []
    sections = [(title(ranking), group) for group in ranking.groups]
    sections.append((f"{title(ranking)}, as reported", ranking.reported))
    for name, group in sections:
        if not group:
            continue
        lines.append(f"## {name}")
        for one in group:
            figures = zip("PRF", _as_official(ranking, one)[:3], strict=True)
            scores = " ".join(f"{key}={value:.4f}" for key, value in figures if value is not None)
            lines.append(f"* {one.entry.name}: {scores}  @({one.covered}/{len(ranking.languages)})")
        lines.append("")
    return "".join(f"{printable(line)}\n" for line in lines)
