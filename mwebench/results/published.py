"""Figures that others reported. They have no predictions, so they are never ranked or tested."""

import csv
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from mwebench.benchmarks.declaration import builtin
from mwebench.counts import GOLD
from mwebench.metrics import ALL, measure
from mwebench.report import Score
from mwebench.results.entry import Board, Entry
from mwebench.results.standoff import parse_counts


@cache
def reported(folder: Path) -> Sequence[Entry]:
    """The entries of each table that the folder's `sources.toml` names."""
    sources = tomllib.loads((folder / "sources.toml").read_text(encoding="utf-8"))
    entries = []
    for stem, source in sources.items():
        systems: dict[tuple[Board, str], dict[str, str]] = {}
        scores: dict[tuple[Board, str], dict[str, dict[str, Score]]] = {}
        with (folder / f"{stem}.tsv").open(encoding="utf-8", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter="\t"))
        for row, score in zip(rows, _scores(rows), strict=True):
            key = Board(row["benchmark"], row["split"]), row["name"]
            own = {name: row[name] for name in ("track", "rank", "regime") if row.get(name)}
            systems[key] = source | own
            scores.setdefault(key, {}).setdefault(row["language"], {})[row["metric"]] = score
        for (board, name), found_scores in scores.items():
            task = builtin()[board.benchmark].task
            entries.append(
                Entry(name, board, task, systems[board, name], {}, found_scores, origin="reported")
            )
    return entries


def _scores(rows: Sequence[dict[str, str]]) -> list[Score]:
    """A row gives either its counts or its F1."""
    if "counts" not in rows[0]:
        return [Score(None, None, float(row["f1"])) for row in rows]
    counts = [parse_counts(row["counts"]) for row in rows]
    figures = measure(np.array([counts]), pooled=False).tolist()
    return [
        Score(*(figure if found[0][GOLD] else [None] * 3), counts=found)  # type: ignore[misc]
        for figure, found in zip(figures, counts, strict=True)
    ]


def languages_of(entry: Entry) -> list[str]:
    """A figure that was reported only as a total covers all the languages of its split."""
    if entry.origin == "reported" and list(entry.scores) == [ALL]:
        return list(builtin()[entry.board.benchmark].splits[entry.board.split].languages)
    return entry.languages
