"""Lists of mistakes in each output format."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from mwebench.faults import counted, printable
from mwebench.metrics import Task
from mwebench.mistakes import CORRECT, KINDS, NONE, Mark, Outcome, confusion
from mwebench.render.table import Cell, Table, json_text, render

_CONTEXT = 6
_FREQUENT = 10


def render_errors(task: Task, outcomes: Sequence[Outcome], form: str, limit: int) -> str:
    """`limit` is for the terminal alone, and 0 there means none."""
    mistakes = [one for one in outcomes if one.kind != CORRECT]
    if task.pooled:
        sizes = Counter((one.language, one.lemmas) for one in mistakes)
        mistakes.sort(key=lambda one: (-sizes[one.language, one.lemmas], one.language, one.lemmas))
    if form == "json":
        cells = sorted(confusion(outcomes).items())
        return json_text(
            totals=totals(task, outcomes),
            errors=[_json(task, one) for one in mistakes],
            frequent=[
                dict(zip(("language", "lemmas", "errors", "of"), row[:4], strict=True))
                for row in frequent_table(task, outcomes, None).rows
            ],
            confusion=[{"gold": a, "predicted": b, "count": count} for (a, b), count in cells],
        )
    if form == "csv":
        rows = [_flat(one) for one in mistakes]
        return render([Table("", _COLUMNS, rows)], form)
    listed = mistakes[:limit] if limit else mistakes
    lines = [line for at in range(len(listed)) for line in _lines(task, listed, at)]
    if len(listed) < len(mistakes):
        lines += [f"… and {len(mistakes) - len(listed):,} more; --limit 0 lists all.", ""]
    summary = ", ".join(f"{count:,} {kind}" for kind, count in totals(task, outcomes).items())
    tables = (
        [frequent_table(task, outcomes, _FREQUENT), confusion_table(outcomes)] if mistakes else []
    )
    text = "".join(f"{printable(line)}\n" for line in lines) + render(tables, form)
    return f"{text}\n{counted(len(mistakes), 'mistake')}. In all: {summary}.\n".lstrip("\n")


def totals(task: Task, outcomes: Sequence[Outcome]) -> dict[str, int]:
    counts = Counter(one.kind for one in outcomes)
    return {kind: counts[kind] for kind in (*KINDS[task.name], CORRECT)}


def frequent_table(task: Task, outcomes: Sequence[Outcome], limit: int | None) -> Table:
    """The expressions with the most mistakes."""
    kinds: dict[tuple[str, str], Counter[str]] = {}
    for one in outcomes:
        kinds.setdefault((one.language, one.lemmas), Counter())[one.kind] += 1
    wrong = {key: found.total() - found[CORRECT] for key, found in kinds.items()}
    rows: list[list[Cell]] = [
        [*key, wrong[key], kinds[key].total(), *(kinds[key][kind] for kind in KINDS[task.name])]
        for key in sorted(filter(wrong.get, wrong), key=lambda key: (-wrong[key], key))[:limit]
    ]
    columns = ["Language", "Expression", "Mistakes", "Of", *map(str.capitalize, KINDS[task.name])]
    return Table("Most frequent mistakes", columns, rows)


def confusion_table(outcomes: Sequence[Outcome]) -> Table:
    cells = confusion(outcomes)
    names = sorted({name for pair in cells for name in pair}, key=lambda name: (name == NONE, name))
    rows: list[list[Cell]] = [[gold, *(cells[gold, other] for other in names)] for gold in names]
    return Table("Gold (rows) by predicted (columns)", ["Gold", *names], rows)


def bracketed(tokens: Sequence[str], mark: Mark | None, span: range | None = None) -> str:
    """The sentence with the MWE's words in brackets. A run of them shares one pair."""
    inside = set(mark.positions if mark else ())
    span = span or range(len(tokens))
    words = [
        "[" * (at in inside and at - 1 not in inside)
        + tokens[at]
        + "]" * (at in inside and at + 1 not in inside)
        for at in span
    ]
    return " ".join(["…"] * (span.start > 0) + words + ["…"] * (span.stop < len(tokens)))


def notable_slices(outcome: Outcome) -> list[str]:
    return sorted(outcome.marks[0].slices & {"seen", "unseen", "discontinuous"})


def _lines(task: Task, mistakes: Sequence[Outcome], at: int) -> list[str]:
    one = mistakes[at]
    language = "" if one.language == "und" else f"{one.language} "
    if task.pooled:
        opens = at == 0 or mistakes[at - 1].lemmas != one.lemmas
        closes = at + 1 == len(mistakes) or mistakes[at + 1].lemmas != one.lemmas
        line = f"  ID {one.unit}, {one.marks[0].category} taken as {one.marks[1].category}"
        line += f": {one.tokens[0]}" if one.tokens[0] else ""
        return [f"{language}{one.lemmas}"] * opens + [line] + [""] * closes
    places = [place for mark in one.marks for place in mark.positions]
    span = range(max(min(places) - _CONTEXT, 0), min(max(places) + _CONTEXT + 1, len(one.tokens)))
    width = max(len(mark.category) for mark in one.marks)
    return [
        f"{language}sentence {one.unit}: {', '.join([one.kind, *notable_slices(one)])}",
        *(
            f"  {side:<9} {mark.category:<{width}}  {bracketed(one.tokens, mark, span)}"
            for side, mark in (("gold", one.gold), ("predicted", one.predicted))
            if mark
        ),
        "",
    ]


_COLUMNS = (
    "language unit kind lemmas gold_category gold_words predicted_category predicted_words "
    "slices gold predicted"
).split()


def _flat(one: Outcome) -> list[Cell]:
    cells: list[Cell] = [one.language, one.unit, one.kind, one.lemmas]
    for mark in (one.gold, one.predicted):
        cells += [mark.category, " ".join(map(str, mark.words))] if mark else [None, None]
    cells.append(" ".join(sorted(one.marks[0].slices)))
    cells += [mark and bracketed(one.tokens, mark) for mark in (one.gold, one.predicted)]
    return cells


def _json(task: Task, one: Outcome) -> dict[str, Any]:
    def side(mark: Mark | None) -> object:
        if not mark or task.pooled:
            return mark and mark.category
        return {
            "words": mark.words,
            "category": mark.category,
            "lemmas": mark.lemmas,
            "slices": sorted(mark.slices),
        }

    return {
        "kind": one.kind,
        "language": one.language,
        **({"id": one.unit, "expression": one.lemmas} if task.pooled else {"sentence": one.unit}),
        "gold": side(one.gold),
        "predicted": side(one.predicted),
        "text": " ".join(one.tokens),
    }
