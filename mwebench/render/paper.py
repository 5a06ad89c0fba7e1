"""A paper's table and figure of chosen systems."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mwebench.analysis.selection import Selection, Tests
from mwebench.base.faults import listed, refusal
from mwebench.base.languages import ALL, UNKNOWN_LANGUAGE
from mwebench.benchmarks.declaration import OWN, builtin
from mwebench.render import charts
from mwebench.render.charts import Chart
from mwebench.render.figures import scores_chart
from mwebench.render.formats import Document
from mwebench.render.rankings import source_of
from mwebench.render.table import Cell, Estimate, Table, as_json, percent, shown
from mwebench.results.entry import Entry
from mwebench.stats.metrics import Metrics
from mwebench.stats.scores import Score
from mwebench.stats.significance import LEVEL

MARK = "†"


class _Figure(NamedTuple):
    metric: str
    column: str
    name: str
    score: Score
    best: bool
    p: float | None


def _metrics(selection: Selection) -> Metrics:
    return next(iter(selection.entries.values())).task.metrics


def _labels(selection: Selection) -> dict[str, str]:
    """Each entry's own name, unless two share one: then the names as the user gave them."""
    names = [entry.name for entry in selection.entries.values()]
    pairs = zip(selection.entries, names, strict=True)
    return {given: name if names.count(name) == 1 else given for given, name in pairs}


def _seeds(entry: Entry, languages: Sequence[str]) -> int:
    return max(sum(run.language == code for run in entry.runs) for code in languages)


def _figures(selection: Selection, tests: Tests) -> Iterator[_Figure]:
    for metric in selection.metrics:
        for column, languages in selection.columns.items():
            scores = {name: s.score for name, s in selection.standings(metric, languages).items()}
            # Figures that print alike are alike the best.
            top = shown(percent(max((score.f1 or 0 for score in scores.values()), default=0)))
            for name, score in scores.items():
                best = len(scores) > 1 and shown(percent(score.f1)) == top
                yield _Figure(
                    metric, column, name, score, best, tests.p.get((metric, column, name))
                )


def paper_document(selection: Selection, tests: Tests) -> Document:
    figures = list(_figures(selection, tests))
    table = _table(selection, figures)._replace(notes=list(_caption(selection, tests, figures)))
    columns = "benchmark split name origin metric language precision recall f1 low high spread"
    rows: list[list[Cell]] = [
        [
            *(*selection.board, selection.entries[name].name, selection.entries[name].origin),
            *(metric, column, *score[:3], *(score.interval or (None, None)), score.spread),
            *(int(best), p),
        ]
        for metric, column, name, score, best, p in figures
    ]
    records = Table(table.title, [*columns.split(), "best", "p_adjusted"], rows, table.notes)
    return Document(lambda: [table], lambda: records, lambda: as_json(records))


def _table(selection: Selection, figures: Sequence[_Figure]) -> Table:
    """Languages are the columns, with a section for each metric; with one language, metrics are."""
    known, labels = _metrics(selection), _labels(selection)
    cells = {
        (metric, column, name): Estimate(
            score.f1 or 0, score.spread, MARK if p is not None and p < LEVEL else "", best
        )
        for metric, column, name, score, best, p in figures
    }
    titles = [known.title(metric) for metric in selection.metrics]
    if len(selection.languages) == 1:
        headings, sections = titles, {"": [(m, selection.languages[0]) for m in selection.metrics]}
    else:
        headings = [*selection.languages, "All" if known.pooled else "Average"]
        sections = {
            title: [(metric, column) for column in selection.columns]
            for title, metric in zip(titles, selection.metrics, strict=True)
        }
    lead = ["Metric", "System"] if len(sections) > 1 else ["System"]
    ours = sum(entry.origin != "reported" for entry in selection.entries.values())
    rows: list[list[Cell]] = []
    rules = []
    for title, keys in sections.items():
        for at, (name, label) in enumerate(labels.items()):
            if rows and at in {0, ours}:
                rules.append(len(rows))
            names = ["" if at else title, label][-len(lead) :]
            rows.append([*names, *(cells.get((*key, name)) for key in keys)])
    title = f"{listed(titles)} F1 (%) on {_data(selection)}"
    return Table(title, [*lead, *headings], rows, rules=rules, lead=len(lead))


def _data(selection: Selection) -> str:
    """The test data, as a caption names it."""
    benchmark, split = selection.board
    bundled = builtin().get(benchmark)
    name = bundled.title.partition(":")[0] if bundled and bundled.title else benchmark
    only = selection.languages[0] if len(selection.languages) == 1 else UNKNOWN_LANGUAGE
    details = [
        bundled and bundled.setting and bundled.setting.replace("_", "-"),
        only != UNKNOWN_LANGUAGE and only,
    ]
    within = ", ".join(detail for detail in details if detail)
    data = "our own data" if benchmark == OWN else f"the {split} split of {name}"
    return f"{data} ({within})" if within else data


def _caption(selection: Selection, tests: Tests, figures: Sequence[_Figure]) -> Iterator[str]:
    known, entries, labels = _metrics(selection), selection.entries, _labels(selection)
    if len(selection.languages) > 1:
        pooled = "All pools the languages' examples."
        yield pooled if known.pooled else "The average is the F1 of mean precision and mean recall."
    if seeds := sorted(
        {
            _seeds(entries[one.name], selection.columns[one.column])
            for one in figures
            if one.score.spread is not None
        }
    ):
        count = f"{seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else seeds[0]
        yield f"Figures with ± are the mean and standard deviation over {count} seeds."
    for name, entry in entries.items():
        runs = {code: _seeds(entry, [code]) for code in selection.languages}
        if 0 < min(runs.values()) < max(runs.values()):
            each = listed(f"{number} for {code}" for code, number in runs.items())
            yield f"The seeds of {labels[name]} number {each}, so its overall ± is approximate."
    if any(one.best for one in figures):
        yield "The highest of each column is in bold."
    if tests.p:
        test = f"paired randomisation test, p < {LEVEL} with Holm's correction in each column"
        system = "the best system that we scored"
        if any(p < LEVEL for p in tests.p.values()):
            yield f"{MARK} marks a score significantly below that of {system} ({test})."
        else:
            yield f"No tested score is significantly below that of {system} ({test})."
    if tests.untested:
        yield f"Differences in {listed(map(known.title, tests.untested))} F1 were not tested."
    sources: dict[str, list[str]] = {}
    for name, entry in entries.items():
        if entry.origin == "reported":
            note = entry.system.get("note")
            label = f"{labels[name]} ({note})" if note else labels[name]
            sources.setdefault(source_of(entry), []).append(label)
        elif extra := entry.system.get("extra"):
            yield f"The system {labels[name]} was also trained on {extra}."
    for source, names in sources.items():
        yield f"The figures of {listed(names)} are from {source}, and were not tested."
    yield from dict.fromkeys(note for entry in entries.values() for note in entry.notes)
    yield from selection.caveats


def paper_chart(selection: Selection, by_language: bool = False) -> Chart:
    """The scores on its first metric with their intervals, or else as a heat map by language."""
    known, labels, metric = _metrics(selection), _labels(selection), selection.metrics[0]
    measure = f"{known.title(metric)} F1"
    if by_language:
        rows: dict[str, dict[str, float | None]] = {label: {} for label in labels.values()}
        for column, languages in selection.columns.items():
            standings = selection.standings(metric, languages)
            heading = column if column != ALL else "All" if known.pooled else "Avg."
            for name, label in labels.items():
                rows[label][heading] = standings[name].score.f1 if name in standings else None
        return charts.heat_map(rows, f"{measure} (%)")
    standings = selection.standings(metric, selection.languages)
    if absent := [name for name in labels if name not in standings]:
        cause = f"there is no {measure} on {listed(selection.languages)} for {listed(absent)}"
        raise refusal(cause, "Choose other languages with --lang, or add --by-language.")
    return scores_chart({labels[name]: one for name, one in standings.items()}, measure)
