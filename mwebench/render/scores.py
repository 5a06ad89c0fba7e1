"""Reports in each output format."""

from collections.abc import Mapping, Sequence
from typing import Any

from mwebench.metrics import ALL, Task
from mwebench.render.table import Cell, Table, interval, json_text, percent, render
from mwebench.report import Diversity, Report, Score

COUNTS = ("correct", "predicted", "gold")


def render_reports(reports: Sequence[Report], form: str) -> str:
    if form == "json":
        return json_text(results=[result_json(report) for report in reports])
    if form == "official":
        from mwebench.render.official import official_text

        return official_text(reports)
    if form == "csv":
        return render([_long_table(reports)], form)
    return render([table for report in reports for table in report_tables(report)], form)


def mean_counts(score: Score) -> Sequence[int | float | None]:
    """Correct, predicted and gold: with several seeds, their means."""
    if len(score.counts) < 2:
        return score.counts[0] if score.counts else [None] * 3
    return [round(sum(column) / len(column)) for column in zip(*score.counts, strict=True)]


def score_json(score: Score) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if score.counts:
        found |= zip(COUNTS, mean_counts(score), strict=True)
    found |= {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    if score.interval:
        found["interval"] = list(score.interval)
    if score.spread is not None:
        found["spread"] = score.spread
    return found


def scores_json(task: Task, scores: Mapping[str, Score]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for metric, score in scores.items():
        level, _, category = metric.partition(":")
        if category:
            found.setdefault("categories", {}).setdefault(category, {})[level] = score_json(score)
        else:
            headline = {"interval": None} if metric in task.headline else {}
            found[metric] = score_json(score) | (headline if not score.interval else {})
    return found if task.pooled else {**found, "categories": found.get("categories", {})}


def result_json(report: Report) -> dict[str, Any]:
    task = report.task
    scores = scores_json(task, _overall(report))
    languages = {code: scores_json(task, found) for code, found in report.languages.items()}
    for code, diversity in report.diversity.items():
        languages[code]["diversity"] = diversity._asdict()
    if report.diversity:
        scores["diversity"] = _mean_diversity(report)._asdict()
    return {
        "benchmark": report.benchmark,
        "split": report.split,
        "task": task.name,
        **({"setting": report.setting} if task.pooled else {}),
        "signature": report.signature,
        "coverage": {"scored": len(languages), "of": report.benchmark_languages},
        "scores": scores,
        "languages": languages,
        "notes": list(report.notes),
    }


def _overall(report: Report) -> Mapping[str, Score]:
    """An average over languages is not the ratio of any counts, so it shows none."""
    if report.task.pooled or len(report.languages) == 1:
        return report.scores
    return {metric: score._replace(counts=()) for metric, score in report.scores.items()}


def _mean_diversity(report: Report) -> Diversity:
    if len(report.diversity) == 1:
        return next(iter(report.diversity.values()))
    columns = (
        [v for v in column if v is not None]
        for column in zip(*report.diversity.values(), strict=True)
    )
    return Diversity(*(sum(column) / len(column) if column else None for column in columns))  # type: ignore[arg-type]


def report_title(report: Report) -> str:
    name = " ".join(filter(None, [report.benchmark or report.setting, report.split])) or "Scores"
    count = len(report.languages)
    if count == 1:
        return name if "und" in report.languages else f"{name}, {next(iter(report.languages))}"
    if report.task.pooled:
        return f"{name}, {' + '.join(report.languages)} pooled"
    of = f" of {report.benchmark_languages}" if report.benchmark_languages else ""
    return f"{name}, average of {count}{of} languages"


def report_tables(report: Report) -> list[Table]:
    """The slices of the whole and then, if there are several, the languages."""
    task, scores = report.task, _overall(report)
    metrics = [m for m, score in scores.items() if not m.startswith("token:")]
    has_counts = any(score.counts for score in scores.values())
    rows: list[list[Cell]] = [
        [
            task.title(metric),
            *map(percent, scores[metric][:3]),
            interval(scores[metric].interval) or (None if metric in task.headline else ""),
            *(mean_counts(scores[metric]) if has_counts else ()),
        ]
        for metric in metrics
    ]
    headline = sum(metric in task.headline for metric in metrics)
    columns = ["", "P", "R", "F1", "95% interval", *(map(str.title, COUNTS) if has_counts else ())]
    rules = [headline, sum(":" not in metric for metric in metrics)]
    tables = [Table(report_title(report), columns, rows, (), rules, range(headline))]
    notes = ["Figures in percent."]
    if len(report.languages) > 1:
        tables.append(_language_table(report))
    if report.diversity:
        richness, entropy, evenness = _mean_diversity(report)
        even = "" if evenness is None else f", evenness {evenness:.2f}"
        notes[0] += f" Diversity: richness {richness:g}, entropy {entropy:.2f}{even}."
    tables[-1] = tables[-1]._replace(notes=[*notes, f"Signature: {report.signature}"])
    return tables


def _language_table(report: Report) -> Table:
    task = report.task
    columns = ["Language"]
    rows: list[list[Cell]] = [[language] for language in report.languages]
    for metric in task.headline:
        scores = [found.get(metric, Score(None, None, None)) for found in report.languages.values()]
        columns += [f"{task.title(metric).removesuffix('-based')} F1", "95% interval"]
        for row, score in zip(rows, scores, strict=True):
            row += [percent(score.f1), interval(score.interval)]
    return Table("By language", columns, rows)


def _long_table(reports: Sequence[Report]) -> Table:
    columns = "benchmark split setting language metric precision recall f1 low high".split()
    rows: list[list[Cell]] = [
        [
            *(report.benchmark, report.split, report.setting, language, metric),
            *score[:3],
            *(score.interval or (None, None)),
            *mean_counts(score),
            report.signature,
        ]
        for report in reports
        for language, scores in {
            **report.languages,
            **({ALL: _overall(report)} if len(report.languages) > 1 else {}),
        }.items()
        for metric, score in scores.items()
    ]
    return Table("", [*columns, *COUNTS, "signature"], rows)


def weights_table(features: Mapping[str, Mapping[str, float]]) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            about["weight"],
            about["per deviation"],
            percent(about.get("dev change without"), True),
        ]
        for name, about in features.items()
    ]
    columns = ["Feature", "Weight", "Per deviation", "Dev F1 without it"]
    return Table("The feature model", columns, rows, ["A positive weight is towards literal."])
