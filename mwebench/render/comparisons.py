"""Comparisons in each output format."""

from collections.abc import Sequence
from typing import Any

from mwebench.analysis.comparison import Comparison, Pair
from mwebench.base.languages import ALL, UNKNOWN_LANGUAGE
from mwebench.render.formats import Document
from mwebench.render.scores import mean_counts, scores_json
from mwebench.render.table import Cell, Percent, Table, interval, percent, shown
from mwebench.stats.scores import Score
from mwebench.stats.significance import LEVEL


def comparison_document(comparison: Comparison) -> Document:
    def tables() -> list[Table]:
        slices = slices_table(comparison)
        slices = slices._replace(notes=[*slices.notes, f"Signature: {comparison.signature}"])
        return [systems_table(comparison), pairs_table(comparison), slices]

    def records() -> Table:
        columns = ["a", "b", "metric", "difference", "low", "high", "p", "p_adjusted"]
        rows: list[list[Cell]] = [
            [*p[:4], *(p.interval or (None, None)), *p[5:]] for p in comparison.pairs
        ]
        return Table("", columns, rows)

    return Document(tables, records, lambda: comparison_json(comparison))


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    def by_slice(pair: Pair) -> dict[str, float]:
        a, b = (comparison.scores[name][ALL] for name in (pair.a, pair.b))
        both = ((metric, score.f1, b.get(metric, Score()).f1) for metric, score in a.items())
        return {metric: x - y for metric, x, y in both if x is not None and y is not None}

    return {
        "benchmark": comparison.benchmark,
        "split": comparison.split,
        "languages": list(comparison.languages),
        "signature": comparison.signature,
        "systems": [
            {"name": name, "scores": scores_json(comparison.task.metrics, scores[ALL])}
            for name, scores in comparison.scores.items()
        ],
        "pairs": [
            pair._asdict()
            | {"interval": pair.interval and list(pair.interval), "slices": by_slice(pair)}
            for pair in comparison.pairs
        ],
        "notes": list(comparison.notes),
    }


def verdict(comparison: Comparison, pair: Pair) -> str:
    """The test of one pair in plain words."""
    metric, points = (
        comparison.task.metrics.title(pair.metric),
        shown(Percent(abs(pair.difference)), 1),
    )
    ahead, behind = (pair.a, pair.b) if pair.difference > 0 else (pair.b, pair.a)
    chance = f"p = {pair.p_adjusted:.3f}" if pair.p_adjusted >= 0.001 else "p < 0.001"
    if not pair.difference:
        return f"{pair.a} and {pair.b} have the same {metric} F1."
    lead = f"{ahead} is {points} points ahead of {behind} on {metric} F1"
    if pair.p_adjusted < LEVEL:
        return f"{lead}, which is more than chance explains ({chance})."
    return f"{lead}, but chance alone could give a gap that large ({chance})."


def systems_table(comparison: Comparison) -> Table:
    """The table for a paper: each system's scores, marked where the best is truly better."""
    overall = {name: found[ALL] for name, found in comparison.scores.items()}
    names = sorted(overall, key=lambda name: -(overall[name][comparison.metrics[0]].f1 or 0))
    columns: list[tuple[str, Sequence[Cell]]] = [("System", names)]
    for metric in comparison.metrics:
        scores = [overall[name][metric] for name in names]
        best = max(names, key=lambda name: overall[name][metric].f1 or 0)
        tested = (pair for pair in comparison.pairs if pair.metric == metric)
        apart = [{pair.a, pair.b} for pair in tested if pair.p_adjusted < LEVEL]
        if len(comparison.metrics) == 1:
            columns.append(("P", [percent(score.precision) for score in scores]))
            columns.append(("R", [percent(score.recall) for score in scores]))
        columns += [
            (f"{comparison.task.metrics.title(metric)} F1", [percent(one.f1) for one in scores]),
            ("± seeds", [percent(score.spread) for score in scores]),
            ("95% interval", [interval(score.interval) for score in scores]),
            ("", ["*" if {name, best} in apart else "" for name in names]),
        ]
    where = " ".join(filter(None, [comparison.benchmark, comparison.split])) or "Scores"
    languages = " ".join(code for code in comparison.languages if code != UNKNOWN_LANGUAGE)
    note = (
        f"In percent. * Below the best, by a paired randomisation test (Holm-adjusted p < {LEVEL})."
    )
    return Table.of_columns(f"{where}, {languages}".rstrip(", "), columns, [note])._replace(
        bold=[0]
    )


def pairs_table(comparison: Comparison) -> Table:
    pairs, title = comparison.pairs, comparison.task.metrics.title
    columns: list[tuple[str, Sequence[Cell]]] = [
        ("A", [pair.a for pair in pairs]),
        ("B", [pair.b for pair in pairs]),
        ("Metric", [title(pair.metric) if len(comparison.metrics) > 1 else "" for pair in pairs]),
        ("A − B", [Percent(pair.difference, signed=True) for pair in pairs]),
        ("95% interval", [interval(pair.interval, signed=True) for pair in pairs]),
        ("p", [pair.p for pair in pairs]),
        ("Holm p", [pair.p_adjusted for pair in pairs]),
        ("", ["significant" if pair.p_adjusted < LEVEL else "" for pair in pairs]),
    ]
    notes = [verdict(comparison, pair) for pair in pairs if len(comparison.scores) == 2]
    return Table.of_columns("Paired differences in F1", columns, notes)


def slices_table(comparison: Comparison) -> Table:
    """F1 by slice and language, with the difference if there are two systems."""
    title, systems = comparison.task.metrics.title, list(comparison.scores.values())
    keys = [(title(m), ALL, m) for m in systems[0][ALL] if not m.startswith("token:")]
    if len(comparison.languages) > 1:
        keys += [(code, code, comparison.metrics[0]) for code in comparison.languages]
    rows: list[list[Cell]] = []
    for name, language, metric in keys:
        scores = [system[language].get(metric, Score()) for system in systems]
        if any(score.f1 is None for score in scores):
            continue
        rows.append(
            [name, mean_counts(scores[0]).get("gold"), *(percent(one.f1) for one in scores)]
        )
        if len(scores) == 2:
            a, b = (mean_counts(score).get("correct") for score in scores)
            rows[-1].append(Percent((scores[0].f1 or 0) - (scores[1].f1 or 0), signed=True))
            rows[-1].append(None if a is None or b is None else a - b)
    columns = ["Slice", "Gold", *comparison.scores]
    if len(systems) == 2:
        columns += ["A − B", "More correct"]
    note = "Slices are described, not tested; --metric tests one."
    return Table("F1 by slice", columns, rows, [note])
