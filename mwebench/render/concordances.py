"""A concordance in each output format."""

from collections.abc import Sequence
from typing import Any

from mwebench.analysis.concordance import Concordance, Expression, Occurrence
from mwebench.base.faults import counted, printable
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.render import highlight
from mwebench.render.formats import Document
from mwebench.render.page import element
from mwebench.render.table import Cell, Table

_CONTEXT = 6
_COLUMNS = "language expression frequency variant category file unit id words context".split()


def concordance_document(
    found: Concordance, top: int | None = None, uses: int | None = None
) -> Document:
    """The `top` expressions with the first `uses` of each; None means all."""
    expressions = found.expressions[:top]

    def frequencies() -> Table:
        rows: list[list[Cell]] = [
            [
                _language(one),
                one.lemmas,
                len(one.uses),
                _tally(one.categories),
                _tally(one.variants),
            ]
            for one in expressions
        ]
        columns = ["language", "expression", "frequency", "categories", "variants"]
        return Table("Expressions", columns, rows, [_totals(found, top)])

    def records() -> Table:
        rows = [_record(one, use) for one in expressions for use in one.uses[:uses]]
        return frequencies() if uses == 0 else Table("Uses", _COLUMNS, rows)

    def terminal() -> str:
        lines = []
        for one in expressions:
            lines += [f"{_name(one)}: {_summary(one)}", *_use_lines(found, one.uses[:uses])]
        return "".join(f"{printable(line)}\n" for line in [*lines, _totals(found, top)])

    def html() -> str:
        parts = [highlight.STYLE, element("h1", "Concordance"), element("p", _totals(found, top))]
        for one in expressions:
            rows = (highlight.sentence_row(_place(found, u), u.outcome) for u in one.uses[:uses])
            heading = element("h2", _name(one)) + element("header", _summary(one))
            parts.append(f'<section class="case">{heading}<table>{"".join(rows)}</table></section>')
        return "\n".join(parts)

    return Document(
        tables=lambda: [frequencies()] if uses == 0 else [frequencies(), records()],
        records=records,
        json=lambda: {"expressions": [_json(one, uses) for one in expressions]},
        terminal=terminal,
        html=html,
    )


def _language(expression: Expression) -> str | None:
    return None if expression.language == UNKNOWN_LANGUAGE else expression.language


def _name(expression: Expression) -> str:
    return " ".join(filter(None, [_language(expression), expression.lemmas]))


def _tally(counts: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts)


def _summary(one: Expression) -> str:
    parts = [counted(len(one.uses), "use"), _tally(one.categories), _tally(one.variants)]
    return " · ".join(filter(None, parts))


def _totals(found: Concordance, top: int | None) -> str:
    size, uses = len(found.expressions), sum(len(one.uses) for one in found.expressions)
    cut = f" The list ends after {top:,}." if top and top < size else ""
    return f"{counted(size, 'expression')}, {counted(uses, 'use')}.{cut}"


def _place(found: Concordance, use: Occurrence) -> str:
    place = f"{found.task.example} {use.outcome.unit}"
    return f"{use.file}, {place}" if len(found.files) > 1 else place


def _use_lines(found: Concordance, uses: Sequence[Occurrence]) -> list[str]:
    """A line for each use, and a blank one after them."""
    labels = [f"{_place(found, use)}, {use.mark.category}" for use in uses]
    width = max(map(len, labels), default=0)
    lines = [
        f"  {label:<{width}}  {use.outcome.bracketed(use.mark, _CONTEXT)}"
        for label, use in zip(labels, uses, strict=True)
    ]
    return [*lines, ""] if lines else []


def _record(one: Expression, use: Occurrence) -> list[Cell]:
    expression: list[Cell] = [_language(one), one.lemmas, len(one.uses)]
    words = " ".join(map(str, use.mark.words))
    place = use.file, use.outcome.unit, use.id, words
    return [*expression, use.variant, use.mark.category, *place, use.outcome.bracketed(use.mark)]


def _json(one: Expression, uses: int | None) -> dict[str, Any]:
    return {
        "language": _language(one),
        "expression": one.lemmas,
        "frequency": len(one.uses),
        "categories": dict(one.categories),
        "variants": dict(one.variants),
        "uses": [
            dict(zip(_COLUMNS[3:], _record(one, use)[3:], strict=True)) | {"words": use.mark.words}
            for use in one.uses[:uses]
        ],
    }
