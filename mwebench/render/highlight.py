"""MWEs highlighted in their sentences, as HTML. Every text given is escaped.

These are fragments: put `STYLE` once on the page that shows them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal, NamedTuple

from mwebench.tasks.outcomes import Outcome

# Okabe and Ito's colours, translucent so that they suit light and dark pages.
_COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7")

STYLE = (
    """<style>
.case { padding: .55rem 0; border-top: 1px solid #8884; }
.case header, .case th { opacity: .75; font-size: .88rem; font-weight: 400; }
.case table { width: 100%; margin: 0; border-collapse: collapse; table-layout: auto; }
.case table tr, .case table th, .case table td { border: 0; background: none !important; }
.case table th { width: 13rem; text-align: start; vertical-align: baseline; padding: 0 1rem 0 0; }
.case table td { line-height: 1.75; text-align: start; padding: 0; white-space: normal; }
@media (max-width: 40rem) { .case table th, .case table td { display: block; width: auto; } }
.case mark, .mwes mark { color: inherit; font-weight: 600; padding: .05em .25em; border-radius: .25em; }
.case mark.gold { background: #E69F0045; border-bottom: 2px solid #E69F00; }
.case mark.predicted { background: #56B4E945; border-bottom: 2px dashed #0072B2; }
.case .gap, .mwes .gap { text-decoration: underline dotted #888; text-underline-offset: .35em; }
.mwes { line-height: 2; white-space: pre-wrap; }
.mwes sub { opacity: .75; font-size: .7em; font-weight: 400; line-height: 0; padding-inline-start: .3em; }
"""
    + "".join(
        f".mwes mark.c{at} {{ background: {colour}45; border-bottom: 2px solid {colour}; }}\n"
        for at, colour in enumerate(_COLOURS)
    )
    + "</style>"
)


class Highlight(NamedTuple):
    """An MWE's places among its sentence's words, from 0, and what to write after it."""

    positions: Sequence[int]
    label: str = ""


def highlighted(
    words: Sequence[str], mwes: Iterable[Highlight], spaces: Sequence[str] | None = None
) -> str:
    """A sentence as running text, with each MWE in a colour and the words in its gaps dotted.

    A word that is in two MWEs has both marks. `spaces` is what follows each word, if not a space.
    """
    cells, gaps = list(map(escape, words)), set[int]()
    marks: dict[int, list[tuple[int, str, bool]]] = defaultdict(list)
    for number, (positions, label) in enumerate(mwe for mwe in mwes if mwe.positions):
        last = max(positions)
        gaps.update(range(min(positions), last))
        for at in positions:
            marks[at].append((number % len(_COLOURS), escape(label), at == last))
    for at in gaps - marks.keys():
        cells[at] = f'<span class="gap">{cells[at]}</span>'
    for at, own in marks.items():
        for colour, label, is_last in own:
            after = f"<sub>{label}</sub>" if label and is_last else ""
            cells[at] = f'<mark class="c{colour}" title="{label}">{cells[at]}{after}</mark>'
    if spaces is None:
        text = " ".join(cells)
    else:
        text = "".join(cell + escape(space) for cell, space in zip(cells, spaces, strict=True))
    return f'<span class="mwes" dir="auto">{text}</span>'


def sentence_row(
    label: str, outcome: Outcome | None = None, side: Literal["gold", "predicted"] = "gold"
) -> str:
    """One side of an outcome, or with none just the label.

    Each MWE has a row of its own, so overlaps never collide. Its gaps are dotted.
    """
    mark = (outcome.gold if side == "gold" else outcome.predicted) if outcome else None
    inside = set(mark.positions if mark else ())
    gaps = range(min(inside), max(inside)) if inside else range(0)
    words = []
    # A prediction that marks no words, such as a label, would only repeat the gold's row.
    if outcome and (inside or side == "gold"):
        for at in outcome.excerpt():
            word = "…" if at is None else escape(outcome.tokens[at])
            if at in inside:
                word = f'<mark class="{side}">{word}</mark>'
            elif at is not None and at in gaps:
                word = f'<span class="gap">{word}</span>'
            words.append(word)
    title = f"{label}: {mark.category}" if mark else label
    return f'<tr><th>{escape(title)}</th><td dir="auto">{" ".join(words)}</td></tr>'


def case(outcome: Outcome, remark: str, rows: Iterable[str]) -> str:
    """Some `sentence_row`s under a heading that says where the outcome is."""
    is_sentence = isinstance(outcome.unit, int)
    where = f"Sentence {outcome.unit}" if is_sentence else f"ID {outcome.unit}, {outcome.lemmas}"
    heading = escape(" · ".join(filter(None, [where, remark])))
    return (
        f'<section class="case"><header>{heading}</header><table>{"".join(rows)}</table></section>'
    )


def mistake_cases(mistakes: Sequence[Outcome]) -> str:
    """A `case` for each mistake, with its gold and its prediction."""
    names_language = len({one.language for one in mistakes}) > 1
    cases = []
    for one in mistakes:
        rows = [sentence_row("Gold", one, "gold")] if one.gold else []
        rows += [sentence_row("Predicted", one, "predicted")] if one.predicted else []
        remarks = [one.language] if names_language else []
        cases.append(case(one, ", ".join([*remarks, one.kind, *one.notable]), rows) + "\n")
    return "".join(cases)
