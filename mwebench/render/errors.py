"""Lists of mistakes in each output format."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from mwebench.analysis.mistakes import NONE, ErrorList, confusion
from mwebench.base.faults import counted, printable
from mwebench.render import highlight
from mwebench.render.formats import Document, render
from mwebench.render.table import Cell, Table, html
from mwebench.tasks.outcomes import Outcome

_FREQUENT = 10
_COLUMNS = (
    "language unit kind lemmas gold_category gold_words predicted_category predicted_words "
    "slices gold predicted"
).split()


def errors_document(errors: ErrorList, limit: int = 0) -> Document:
    """`limit` is the most mistakes that the terminal lists, and 0 means all."""

    def records() -> Table:
        return Table("Mistakes", _COLUMNS, list(map(_record, errors.mistakes)))

    return Document(
        tables=lambda: [records(), *_summaries(errors)],
        records=records,
        json=lambda: _json(errors),
        terminal=lambda: errors_text(errors, limit, "--limit 0 lists all"),
        html=lambda: errors_html(errors),
    )


def _summaries(errors: ErrorList) -> list[Table]:
    tables = [frequent_table(errors, _FREQUENT), confusion_table(errors.outcomes)]
    return tables if errors.mistakes else []


def errors_text(errors: ErrorList, limit: int, for_all: str) -> str:
    """The list for a terminal. `for_all` says how to see those past the limit."""
    mistakes = errors.mistakes
    lines = errors.task.mistake_lines(mistakes[:limit] if limit else mistakes)
    if 0 < limit < len(mistakes):
        lines += [f"… and {len(mistakes) - limit:,} more; {for_all}.", ""]
    text = "".join(f"{printable(line)}\n" for line in lines) + render(_summaries(errors), "table")
    return f"{text}\n{totals_line(errors)}\n".lstrip("\n")


def totals_line(errors: ErrorList) -> str:
    summary = ", ".join(f"{count:,} {kind}" for kind, count in errors.totals.items())
    return f"{counted(len(errors.mistakes), 'mistake')}. In all: {summary}."


def errors_html(errors: ErrorList, limit: int | None = None) -> str:
    """The first `limit` mistakes, or all, highlighted in their sentences; then the summaries."""
    shown = errors.mistakes[:limit]
    cut = f" The first {len(shown):,} follow." if len(shown) < len(errors.mistakes) else ""
    heading = f"{highlight.STYLE}\n<p>{totals_line(errors)}{cut}</p>\n"
    return heading + highlight.mistake_cases(shown) + "".join(map(html, _summaries(errors)))


def frequent_table(errors: ErrorList, limit: int | None) -> Table:
    """The expressions with the most mistakes. `Of` counts all their items, of every kind."""
    items = Counter((one.language, one.lemmas) for one in errors.items)
    wrong: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for one in errors.mistakes:
        wrong[one.language, one.lemmas][one.kind] += 1
    kinds = errors.task.mistake_kinds
    rows: list[list[Cell]] = [
        [*key, wrong[key].total(), items[key], *(wrong[key][kind] for kind in kinds)]
        for key in sorted(wrong, key=lambda key: (-wrong[key].total(), key))[:limit]
    ]
    columns = ["Language", "Expression", "Mistakes", "Of", *map(str.capitalize, kinds)]
    return Table("Most frequent mistakes", columns, rows)


def confusion_table(outcomes: Sequence[Outcome]) -> Table:
    cells = confusion(outcomes)
    names = sorted({name for pair in cells for name in pair}, key=lambda name: (name == NONE, name))
    rows: list[list[Cell]] = [[gold, *(cells[gold, other] for other in names)] for gold in names]
    return Table("Gold (rows) by predicted (columns)", ["Gold", *names], rows)


def _record(one: Outcome) -> list[Cell]:
    cells: list[Cell] = [one.language, one.unit, one.kind, one.lemmas]
    for mark in (one.gold, one.predicted):
        cells += [mark.category, " ".join(map(str, mark.words))] if mark else [None, None]
    cells.append(" ".join(sorted(one.marks[0].slices)))
    return cells + [one.bracketed(mark) if mark else None for mark in (one.gold, one.predicted)]


def _json(errors: ErrorList) -> dict[str, Any]:
    cells = sorted(confusion(errors.outcomes).items())
    return {
        "totals": errors.totals,
        "errors": [
            {"kind": one.kind, "language": one.language, **errors.task.mistake_json(one)}
            | {"text": one.bracketed(None)}
            for one in errors.mistakes
        ],
        "frequent": [
            dict(zip(("language", "lemmas", "errors", "of"), row, strict=False))
            for row in frequent_table(errors, None).rows
        ],
        "confusion": [{"gold": a, "predicted": b, "count": count} for (a, b), count in cells],
    }
