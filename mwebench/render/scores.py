"""Reports in each output format."""

from collections.abc import Mapping, Sequence
from typing import Any

from mwebench.base.languages import ALL, UNKNOWN_LANGUAGE
from mwebench.evaluation.report import Report
from mwebench.render.formats import Document
from mwebench.render.table import Cell, Table, interval, percent
from mwebench.stats.counts import Tally
from mwebench.stats.metrics import BY_CATEGORY, UNLABELED, Metrics
from mwebench.stats.scores import Score
from mwebench.tasks.gold import Diversity

COUNTS = ("correct", "predicted", "gold")


def reports_document(reports: Sequence[Report]) -> Document:
    def official() -> str:
        tasks = dict.fromkeys(report.task for report in reports)
        texts = (task.official_text([one for one in reports if one.task is task]) for task in tasks)
        return "".join(f"{line}\n" for lines in texts for line in lines)

    return Document(
        tables=lambda: [table for report in reports for table in report_tables(report)],
        records=lambda: _long_table(reports),
        json=lambda: {"results": list(map(result_json, reports))},
        official=official,
    )


def mean_counts(score: Score) -> dict[str, int]:
    """The tally by name: with several seeds, its means. Empty if the score has none."""
    means = (round(sum(column) / len(column)) for column in zip(*score.counts, strict=True))
    return dict(zip(Tally._fields, means, strict=False))


def score_json(score: Score) -> dict[str, Any]:
    counts = mean_counts(score)
    found: dict[str, Any] = {name: counts[name] for name in COUNTS if counts}
    if counts.get("found") != counts.get("correct"):
        found["found"] = counts["found"]
    found |= {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    if score.interval:
        found["interval"] = list(score.interval)
    if score.spread is not None:
        found["spread"] = score.spread
    return found


def scores_json(metrics: Metrics, scores: Mapping[str, Score]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for metric, score in scores.items():
        level, _, category = metric.partition(":")
        if category:
            found.setdefault("categories", {}).setdefault(category, {})[level] = score_json(score)
        else:
            found[metric] = score_json(score)
            if metric in metrics.headline:
                found[metric].setdefault("interval", None)
    if metrics.has_categories:
        found.setdefault("categories", {})
    return found


def result_json(report: Report) -> dict[str, Any]:
    task = report.task
    scores = scores_json(task.metrics, _overall(report))
    languages = {code: scores_json(task.metrics, found) for code, found in report.languages.items()}
    for code, diversity in report.diversity.items():
        languages[code]["diversity"] = diversity._asdict()
    if report.diversity:
        scores["diversity"] = _mean_diversity(report)._asdict()
    return {
        "benchmark": report.benchmark,
        "split": report.split,
        "task": task.name,
        **({"setting": report.setting} if task.settings else {}),
        "main_metric": report.main_metric,
        "signature": report.signature,
        "coverage": {"scored": len(languages), "of": report.benchmark_languages},
        "scores": scores,
        "languages": languages,
        "notes": list(report.notes),
    }


def _overall(report: Report) -> Mapping[str, Score]:
    """An average over languages is not the ratio of any counts, so it shows none."""
    if not report.task.metrics.is_average(len(report.languages)):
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
        return (
            name
            if UNKNOWN_LANGUAGE in report.languages
            else f"{name}, {next(iter(report.languages))}"
        )
    if not report.task.metrics.is_average(count):
        return f"{name}, {' + '.join(report.languages)} pooled"
    of = f" of {report.benchmark_languages}" if report.benchmark_languages else ""
    return f"{name}, average of {count}{of} languages"


def report_tables(report: Report) -> list[Table]:
    """The slices of the whole and then, if there are several, the languages."""
    known, scores = report.task.metrics, _overall(report)
    metrics = [metric for metric in scores if not metric.startswith("token:")]
    if [metric for metric in metrics if metric not in known.fixed] == [BY_CATEGORY + UNLABELED]:
        metrics.pop()  # With no categories, that row would repeat the first.
    metrics.sort(key=lambda metric: metric != report.main_metric)
    tallies = [mean_counts(scores[metric]) for metric in metrics]
    counted = list(COUNTS) if any(tallies) else []
    if any(tally.get("found") != tally.get("correct") for tally in tallies):
        counted.insert(2, "found")
    rows: list[list[Cell]] = [
        [
            known.title(metric),
            *map(percent, scores[metric][:3]),
            interval(scores[metric].interval) or (None if metric in known.headline else ""),
            *map(tally.get, counted),
        ]
        for metric, tally in zip(metrics, tallies, strict=True)
    ]
    headline = sum(metric in {*known.headline, report.main_metric} for metric in metrics)
    columns = ["", "P", "R", "F1", "95% interval", *map(str.title, counted)]
    rules = [headline, sum(metric in known.fixed for metric in metrics)]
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
    known = report.task.metrics
    columns = ["Language"]
    rows: list[list[Cell]] = [[language] for language in report.languages]
    for metric in known.headline:
        if not any(metric in found for found in report.languages.values()):
            continue
        scores = [found.get(metric, Score()) for found in report.languages.values()]
        columns += [f"{known.title(metric).removesuffix('-based')} F1", "95% interval"]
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
            *map(mean_counts(score).get, COUNTS),
            report.signature,
            mean_counts(score).get("found"),
        ]
        for report in reports
        for language, scores in {
            **report.languages,
            **({ALL: _overall(report)} if len(report.languages) > 1 else {}),
        }.items()
        for metric, score in scores.items()
    ]
    return Table("", [*columns, *COUNTS, "signature", "found"], rows)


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
