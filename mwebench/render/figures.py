"""The charts of rankings and entries, and a chart as a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mwebench.base.extras import needing
from mwebench.base.faults import refusal
from mwebench.base.languages import ALL
from mwebench.render import charts
from mwebench.render.charts import Bars, Chart, Point
from mwebench.render.rankings import language_f1, names_of
from mwebench.render.scores import mean_counts
from mwebench.results.entry import Entry
from mwebench.results.ranking import Ranking
from mwebench.results.standings import Standing
from mwebench.stats.metrics import BY_CATEGORY
from mwebench.stats.scores import Score

CHARTED, CHARTED_REPORTED = 15, 5


def _charted(ranking: Ranking) -> tuple[dict[str, Standing], str]:
    """The top of the first group and of the reported figures, by label; and what is left out."""
    ours = ranking.groups[0] if ranking.groups else ()
    top = [*ours[:CHARTED], *ranking.reported[: CHARTED_REPORTED if ours else CHARTED]]
    names = names_of(top)
    labels = (
        f"{one.rank}. {name}" if one.rank else name for one, name in zip(top, names, strict=True)
    )
    total = len(ours) + len(ranking.reported)
    cut = f"; {len(top)} of {total:,} shown" if len(top) < total else ""
    return dict(zip(labels, top, strict=True)), cut


def scores_chart(standings: Mapping[str, Standing], measure: str, remark: str = "") -> Chart:
    """Standings by their labels. `measure` is such as `MWE-based F1`."""
    points = [
        Point(name, one.score.f1 or 0, one.score.interval, one.entry.origin == "reported")
        for name, one in standings.items()
    ]
    bounds = ", 95% interval" if any(point.interval for point in points) else ""
    return charts.intervals(points, f"{measure} (%){bounds}{remark}")


def ranking_chart(ranking: Ranking) -> Chart:
    """The leading scores with their intervals, in rank order."""
    standings, cut = _charted(ranking)
    return scores_chart(standings, f"{ranking.task.metrics.title(ranking.metric)} F1", cut)


def language_chart(ranking: Ranking) -> Chart:
    """The leading entries' scores by language. It is empty for a ranking of one language."""
    standings, cut = _charted(ranking)
    rows = {
        name: {code: language_f1(one, code, ranking.metric) for code in ranking.languages}
        for name, one in standings.items()
        if len(ranking.languages) > 1 and list(one.entry.scores) != [ALL]
    }
    title = f"{ranking.task.metrics.title(ranking.metric)} F1 (%) by language{cut}"
    return charts.heat_map(rows, title)


def _bars(scores: Mapping[str, Score], title: str) -> Chart:
    def count(score: Score) -> str:
        counts = mean_counts(score)
        return f"{counts['gold']:,} gold, {counts['predicted']:,} predicted" if counts else ""

    groups = [
        Bars(name, {"Precision": score.precision, "Recall": score.recall}, count(score))
        for name, score in scores.items()
        if score.recall is not None
    ]
    return charts.bars(groups, title)


def entry_charts(entry: Entry) -> Sequence[Chart]:
    """Precision and recall, with the counts behind them, by slice, category and language."""
    metrics, overall = entry.task.metrics, entry.scores.get(ALL, {})
    slices = {metrics.title(m): overall[m] for m in metrics.fixed if m in overall}
    categories = {
        metrics.title(m): overall[m] for m in sorted(overall) if m.startswith(BY_CATEGORY)
    }
    languages = {
        code: entry.scores.get(code, {}).get(entry.main_metric, Score()) for code in entry.languages
    }
    unit = "%, mean of languages" if metrics.is_average(len(languages)) else "%"
    found = [_bars(slices, f"By slice ({unit})"), _bars(categories, f"By category ({unit})")]
    if len(languages) > 1:
        found.append(_bars(languages, f"{metrics.title(entry.main_metric)}, by language (%)"))
    return [chart for chart in found if chart]


def chart_file(chart: Chart, path: Path) -> bytes:
    """The content of an SVG, PDF or PNG file, by the suffix of its path."""
    suffix = path.suffix.lower()
    if suffix == ".svg":
        return chart.svg().encode()
    if suffix not in {".pdf", ".png"}:
        raise refusal("this is no kind of figure", "End it in .pdf, .svg or .png.", str(path))
    with needing("plot", f"A {suffix} figure"):
        import vl_convert
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(chart.svg())
    return vl_convert.svg_to_png(chart.svg(), scale=4)
