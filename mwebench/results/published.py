"""Figures that others reported. They have no predictions, so they are never ranked or tested."""

import csv
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from mwebench.benchmarks.declaration import builtin
from mwebench.results.counts_text import parse_tallies
from mwebench.results.entry import Board, Entry
from mwebench.stats.metrics import Metrics
from mwebench.stats.scores import Score
from mwebench.tasks.registry import task_of

_DESCRIBING = ("track", "rank", "regime", "source", "note")


@cache
def reported(folder: Path) -> Sequence[Entry]:
    """The entries of each table that the folder's `sources.toml` names."""
    entries = []
    for stem, source in tomllib.loads((folder / "sources.toml").read_text("utf-8")).items():
        systems: dict[tuple[Board, str], dict[str, str]] = {}
        scores: dict[tuple[Board, str], dict[str, dict[str, Score]]] = {}
        with (folder / f"{stem}.tsv").open(encoding="utf-8", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter="\t"))
        metrics = task_of(builtin()[rows[0]["benchmark"]]).metrics
        for row, score in zip(rows, _scores(metrics, rows), strict=True):
            key = Board(row["benchmark"], row["split"]), row["name"]
            systems[key] = source | {name: row[name] for name in _DESCRIBING if row.get(name)}
            scores.setdefault(key, {}).setdefault(row["language"], {})[row["metric"]] = score
        for (board, name), found in scores.items():
            task = task_of(builtin()[board.benchmark])
            entries.append(
                Entry(name, board, task, systems[board, name], {}, found, origin="reported")
            )
    return entries


def _scores(metrics: Metrics, rows: Sequence[dict[str, str]]) -> list[Score]:
    """A row gives either its counts, or its F1 and perhaps its precision and recall."""
    if "counts" not in rows[0]:
        names = ("precision", "recall", "f1")
        return [Score(**{at: float(row[at]) for at in names if row.get(at)}) for row in rows]  # type: ignore[arg-type]
    tallies = [parse_tallies(row["counts"]) for row in rows]
    figures = metrics.measure(np.array([tallies])).tolist()
    return [
        Score(precision, recall, f1, counts=counts) if counts[0].gold else Score(counts=counts)
        for (precision, recall, f1), counts in zip(figures, tallies, strict=True)
    ]
