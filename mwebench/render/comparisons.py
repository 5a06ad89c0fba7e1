"""Comparisons in each output format."""

from typing import Any

from mwebench.comparison import LEVEL, Comparison, Pair
from mwebench.metrics import ALL
from mwebench.render.scores import mean_counts, scores_json
from mwebench.render.table import Cell, Percent, Table, interval, json_text, percent, render, shown
from mwebench.report import Score

_NO_SCORE = Score(None, None, None)


def render_comparison(comparison: Comparison, form: str) -> str:
    if form == "json":
        return json_text(**comparison_json(comparison))
    if form == "csv":
        columns = ["a", "b", "metric", "difference", "low", "high", "p", "p_adjusted"]
        rows: list[list[Cell]] = [
            [*p[:4], *(p.interval or (None, None)), *p[5:]] for p in comparison.pairs
        ]
        return render([Table("", columns, rows)], form)
    tables = [systems_table(comparison), pairs_table(comparison), slices_table(comparison)]
    tables[-1] = tables[-1]._replace(
        notes=[*tables[-1].notes, f"Signature: {comparison.signature}"]
    )
    return render(tables, form)


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    def by_slice(pair: Pair) -> dict[str, float]:
        a, b = (comparison.scores[name][ALL] for name in (pair.a, pair.b))
        both = ((metric, score.f1, b.get(metric, _NO_SCORE).f1) for metric, score in a.items())
        return {metric: x - y for metric, x, y in both if x is not None and y is not None}

    return {
        "benchmark": comparison.benchmark,
        "split": comparison.split,
        "languages": list(comparison.languages),
        "signature": comparison.signature,
        "systems": [
            {"name": name, "scores": scores_json(comparison.task, scores[ALL])}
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
    metric, points = comparison.task.title(pair.metric), shown(Percent(abs(pair.difference)), 1)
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
    task, scores = comparison.task, {name: found[ALL] for name, found in comparison.scores.items()}
    names = sorted(scores, key=lambda name: -(scores[name][comparison.metrics[0]].f1 or 0))
    columns = ["System"]
    rows: list[list[Cell]] = [[name] for name in names]
    for metric in comparison.metrics:
        best = max(names, key=lambda name: scores[name][metric].f1 or 0)
        beaten = [
            {p.a, p.b} for p in comparison.pairs if p.metric == metric and p.p_adjusted < LEVEL
        ]
        seeded = any(scores[name][metric].spread is not None for name in names)
        alone = len(comparison.metrics) == 1
        columns += ["P", "R"] * alone + [f"{task.title(metric)} F1"] + ["± seeds"] * seeded
        columns += ["95% interval", ""]
        for row, name in zip(rows, names, strict=True):
            score = scores[name][metric]
            row += [percent(score.precision), percent(score.recall)] * alone + [percent(score.f1)]
            row += [percent(score.spread)] * seeded
            row += [interval(score.interval), "*" if {name, best} in beaten else ""]
    where = " ".join(filter(None, [comparison.benchmark, comparison.split])) or "Scores"
    languages = " ".join(code for code in comparison.languages if code != "und")
    note = (
        f"In percent. * Below the best, by a paired randomisation test (Holm-adjusted p < {LEVEL})."
    )
    return Table(f"{where}, {languages}".rstrip(", "), columns, rows, [note], bold=[0])


def pairs_table(comparison: Comparison) -> Table:
    several = len(comparison.metrics) > 1
    columns = ["A", "B", *["Metric"] * several, "A − B", "95% interval", "p", "Holm p", ""]
    rows: list[list[Cell]] = [
        [
            pair.a,
            pair.b,
            *[comparison.task.title(pair.metric)] * several,
            Percent(pair.difference, signed=True),
            interval(pair.interval, signed=True),
            pair.p,
            pair.p_adjusted,
            "significant" if pair.p_adjusted < LEVEL else "",
        ]
        for pair in comparison.pairs
    ]
    notes = [verdict(comparison, pair) for pair in comparison.pairs if len(comparison.scores) == 2]
    return Table("Paired differences in F1", columns, rows, notes)


def slices_table(comparison: Comparison) -> Table:
    """F1 by slice and language, with the difference if there are two systems."""
    task, systems = comparison.task, list(comparison.scores.values())
    keys = [(task.title(m), ALL, m) for m in systems[0][ALL] if not m.startswith("token:")]
    if len(comparison.languages) > 1:
        keys += [(code, code, comparison.metrics[0]) for code in comparison.languages]
    rows: list[list[Cell]] = []
    for title, language, metric in keys:
        scores = [system[language].get(metric, _NO_SCORE) for system in systems]
        if any(score.f1 is None for score in scores):
            continue
        rows.append([title, mean_counts(scores[0])[2], *(percent(score.f1) for score in scores)])
        if len(scores) == 2:
            a, b = (mean_counts(score)[0] for score in scores)
            rows[-1].append(Percent((scores[0].f1 or 0) - (scores[1].f1 or 0), signed=True))
            rows[-1].append(None if a is None or b is None else a - b)
    columns = [
        "Slice",
        "Gold",
        *comparison.scores,
        *["A − B", "More correct"] * (len(systems) == 2),
    ]
    return Table(
        "F1 by slice", columns, rows, ["Slices are described, not tested; --metric tests one."]
    )
