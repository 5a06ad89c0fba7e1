"""Annotators' agreement and disagreements in each output format. No side is called right."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from mwebench.analysis.agreement import Agreement, Figure
from mwebench.analysis.annotators import KINDS, Disagreement, described
from mwebench.base.faults import counted, printable
from mwebench.render import highlight, table
from mwebench.render.formats import Document
from mwebench.render.page import element
from mwebench.render.table import Cell, Table
from mwebench.tasks.annotations import Annotated
from mwebench.tasks.outcomes import Mark, Outcome

_CONTEXT = 6
_COLUMNS = "disagreement kind file unit id annotation context".split()


def agreement_document(found: Agreement, limit: int = 0) -> Document:
    """`limit` is the most disagreements that the terminal lists, and 0 means all."""

    def records() -> Table:
        rows = [
            [number, one.kind, name, example.unit, example.id, described(example, marks), text]
            for number, one in enumerate(found.disagreements, 1)
            for name, example, marks in _sides(one)
            for text in [_outcome(one).bracketed(_together(marks))]
        ]
        return Table("Disagreements", _COLUMNS, rows)

    return Document(
        tables=lambda: [_figures(found), records()],
        records=records,
        json=lambda: _json(found),
        terminal=lambda: _terminal(found, limit),
        html=lambda: _html(found),
    )


def _figures(found: Agreement) -> Table:
    """A section for each measure, with the mean of the pairs if there are several."""
    measures = {"Kappa on labels": [pair.category_kappa for pair in found.pairs]}
    if found.marks_words:
        measures = {
            "MWE-based F1": [pair.f1 for pair in found.pairs],
            "Kappa on words": [pair.word_kappa for pair in found.pairs],
            "Kappa on categories": [pair.category_kappa for pair in found.pairs],
        }
    rows: list[list[Cell]] = []
    rules = []
    for title, figures in measures.items():
        rules.append(len(rows))
        for pair, (value, bounds) in zip(found.pairs, figures, strict=True):
            rows.append(
                [title, *pair.names, pair.examples, table.percent(value), table.interval(bounds)]
            )
        if len(figures) > 1:
            rows.append([title, "Mean of pairs", "", "", table.percent(_mean(figures)), ""])
    notes = [
        f"MWEs: {first:,} in {pair.names[0]}, {second:,} in {pair.names[1]}, {pair.shared:,} in both."
        for pair in found.pairs
        for first, second in [pair.marked]
        if found.marks_words and pair.examples
    ]
    notes += ["F1 and kappa are times 100." if found.marks_words else "Kappa is times 100."]
    columns = ["Measure", "A", "B", f"{found.task.example.capitalize()}s", "Value", "95% interval"]
    return Table("Agreement", columns, rows, notes, rules[1:] if len(found.pairs) > 1 else ())


def _mean(figures: Sequence[Figure]) -> float | None:
    values = [figure.value for figure in figures if figure.value is not None]
    return fmean(values) if values else None


def _sides(one: Disagreement) -> list[tuple[str, Annotated, Sequence[Mark]]]:
    return [(name, one.versions[name].example, marks) for name, marks in one.marks.items()]


def _together(marks: Sequence[Mark]) -> Mark:
    return Mark("", "", positions=tuple(sorted({at for mark in marks for at in mark.positions})))


def _outcome(one: Disagreement) -> Outcome:
    """The example with every disputed word marked, so that each side shows the same excerpt."""
    example = max((example for _, example, _ in _sides(one)), key=lambda own: len(own.tokens))
    return example.outcome(_together([mark for marks in one.marks.values() for mark in marks]))


def _heading(found: Agreement, one: Disagreement) -> str:
    name, example, _ = _sides(one)[0]
    known_as = example.id or " ".join(m.lemmas for m in example.marks if not m.positions)
    place = f"{name}, {found.task.example} {example.unit}"
    return f"{place} ({known_as}): {one.kind}" if known_as else f"{place}: {one.kind}"


def _totals(found: Agreement) -> str:
    kinds = Counter(one.kind for one in found.disagreements)
    summary = ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS if kinds[kind])
    total = counted(kinds.total(), "disagreement")
    return f"{total}: {summary}." if summary else f"{total}."


def _terminal(found: Agreement, limit: int) -> str:
    lines, width = [], max(map(len, found.files))
    for one in found.disagreements[: limit or None]:
        outcome = _outcome(one)
        lines += [_heading(found, one), f"  {outcome.bracketed(outcome.gold, _CONTEXT)}".rstrip()]
        lines += [f"  {name:<{width}}  {described(own, marks)}" for name, own, marks in _sides(one)]
        lines.append("")
    if 0 < limit < len(found.disagreements):
        lines += [f"… and {len(found.disagreements) - limit:,} more; --limit 0 lists all.", ""]
    text = "".join(f"{printable(line)}\n" for line in lines)
    return f"{text}{table.terminal(_figures(found))}{_totals(found)}\n"


def _html(found: Agreement) -> str:
    parts = [highlight.STYLE, table.html(_figures(found))]
    parts += [element("p", note, "note") for note in found.notes]
    parts.append(element("h2", _totals(found).rstrip(".")))
    for one in found.disagreements:
        outcome = _outcome(one)
        shown = list(outcome.excerpt())
        words = ["…" if at is None else outcome.tokens[at] for at in shown]
        rows = []
        for name, example, marks in _sides(one):
            highlights = [
                highlight.Highlight([shown.index(at) for at in mark.positions], mark.category)
                for mark in marks
            ]
            label = name if found.marks_words else f"{name}: {described(example, marks)}"
            rows.append(
                f"<tr>{element('th', label)}<td>{highlight.highlighted(words, highlights)}</td></tr>"
            )
        heading = element("header", _heading(found, one))
        parts.append(f'<section class="case">{heading}<table>{"".join(rows)}</table></section>')
    return "\n".join(parts)


def _json(found: Agreement) -> dict[str, Any]:
    def side(example: Annotated, marks: Sequence[Mark]) -> dict[str, Any]:
        marked = [{"words": mark.words, "category": mark.category} for mark in marks]
        return {"unit": example.unit, "id": example.id, "marked": marked}

    return {
        "resamples": found.resampling.resamples,
        "seed": found.resampling.seed,
        "pairs": [
            {key: v._asdict() if isinstance(v, Figure) else v for key, v in pair._asdict().items()}
            for pair in found.pairs
        ],
        "disagreements": [
            {
                "kind": one.kind,
                "text": _outcome(one).bracketed(None),
                "files": {name: side(example, marks) for name, example, marks in _sides(one)},
            }
            for one in found.disagreements
        ],
        "notes": found.notes,
    }
