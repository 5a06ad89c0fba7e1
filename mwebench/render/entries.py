"""One entry as tables: its scores, and how each of its runs was made."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mwebench.base.languages import ALL
from mwebench.render.scores import COUNTS, mean_counts
from mwebench.render.table import Cell, Table, interval, percent
from mwebench.results.entry import Entry, Run
from mwebench.stats.scores import Score

_NOT_SETTINGS = {"configuration", "command", "features", "job", "training", "task_languages"}


def score_tables(entry: Entry) -> list[Table]:
    """Its scores by slice and, if it has several, by language."""
    metrics, overall = entry.task.metrics, entry.scores.get(ALL, {})
    names = sorted((m for m in overall if not m.startswith("token:")), key=metrics.order)
    notes = ["Figures in percent."]
    if metrics.is_average(len(entry.languages)):
        notes.append("P and R are means of the languages, and the counts are their sums.")
    if any(score.spread is not None for score in overall.values()):
        notes.append("Figures and counts are means over seeds.")
    slices = {metrics.title(metric): overall[metric] for metric in names}
    tables = [_scores_table("Scores by slice", "Slice", slices, notes)]
    if len(entry.languages) > 1:
        main = entry.main_metric
        scores = {code: entry.scores.get(code, {}).get(main, Score()) for code in entry.languages}
        tables.append(
            _scores_table(f"{metrics.title(main)} scores by language", "Language", scores)
        )
    return tables if overall else []


def _scores_table(
    title: str, heading: str, named: Mapping[str, Score], notes: Sequence[str] = ()
) -> Table:
    scores = named.values()
    columns: list[tuple[str, Sequence[Cell]]] = [
        (heading, list(named)),
        ("F1", [percent(score.f1) for score in scores]),
        ("P", [percent(score.precision) for score in scores]),
        ("R", [percent(score.recall) for score in scores]),
        ("± seeds", [percent(score.spread) for score in scores]),
        ("95% interval", [interval(score.interval) for score in scores]),
        *((name.title(), [mean_counts(score).get(name) for score in scores]) for name in COUNTS),
    ]
    return Table.of_columns(title, columns, notes)


def making_tables(entry: Entry) -> list[Table]:
    """The settings that all its runs share, those that differ, its training data and commands."""
    runs = entry.runs
    by_run = [_settings(entry.system, run.details) for run in runs] or [_settings(entry.system)]
    names = dict.fromkeys(name for settings in by_run for name in settings)
    differing = [name for name in names if len({one.get(name) for one in by_run}) > 1]
    shared: list[list[Cell]] = [[name, by_run[0][name]] for name in names if name not in differing]
    signature = [f"Signature: {entry.signature}"] if entry.signature else []
    own: list[list[Cell]] = [
        [run.language, str(run.seed), *map(settings.get, differing)]
        for run, settings in zip(runs, by_run, strict=False)
    ]
    corpora = _runs_of(
        ((_text(one.get("data")), _size(one.get("size"))), run)
        for run in runs
        for one in run.training
    )
    commands = _runs_of(
        ((_text(run.details["command"]),), run) for run in runs if run.details.get("command")
    )
    tables = [
        Table("Settings", ["Setting", "Value"], shared, signature),
        Table("Runs", ["Language", "Seed", *differing], own),
        Table("Training data", ["Data", "Size", "For", "Seeds"], corpora),
        Table("Commands", ["Command", "For", "Seeds"], commands),
    ]
    return [table for table in tables if table.rows or table.notes]


def _settings(*layers: Mapping[str, Any]) -> dict[str, str]:
    """Those with a value. What a run really used takes the place of what was configured."""
    found: dict[str, str] = {}
    for layer in layers:
        configuration = layer.get("configuration")
        nested = configuration if isinstance(configuration, dict) else {}
        for name, value in (*layer.items(), *nested.items()):
            if name not in _NOT_SETTINGS and value not in (None, "", [], {}):
                found[name] = _text(value)
    return found


def _text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _size(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _runs_of(pairs: Iterable[tuple[tuple[Cell, ...], Run]]) -> list[list[Cell]]:
    """A row for each distinct set of cells, with the languages and seeds of the runs that had it."""
    runs: dict[tuple[Cell, ...], list[Run]] = {}
    for cells, run in pairs:
        runs.setdefault(cells, []).append(run)
    return [
        [
            *cells,
            " ".join(sorted({run.language for run in found})),
            " ".join(map(str, sorted({run.seed for run in found}))),
        ]
        for cells, found in runs.items()
    ]
