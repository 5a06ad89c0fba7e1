"""Tables as LaTeX that fits an ACL page, and needs no package but booktabs.

A table takes one column if it can, and otherwise both. If that is too narrow, long text wraps, and
then the columns are dealt into blocks, one under the other. A long table goes on in further floats.
Lengths are in points. Those of text are upper bounds, so that they hold for Times and Computer Modern.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mwebench.base.faults import printable
from mwebench.render.table import Cell, Estimate, Percent, Table, for_readers, shown

_COLUMN, _PAGE, _HEIGHT = 218, 454, 680
_GAP, _LINE, _RULES = 8, 11, 28
_WRAP_AT = (_PAGE, 220, 170, 130, 110, 90)
_CAPTION_LINE, _CAPTION_SCALE = 14, 11 / 9
_FLOATS_AT_ONCE = 16
"""LaTeX stops with an error if too many floats wait for a place."""

_LETTERS = (
    dict.fromkeys('abcdeghknopqsuvxyz_$*?"', 5.2)
    | dict.fromkeys("0123456789/–†", 4.7)
    | dict.fromkeys("frtI()- ", 3.7)
    | dict.fromkeys("ijl.,:;[]'!", 2.9)
    | dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw+=±", 7.3)
)
_WIDEST_LETTER = 9.6

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"–": "--", "±": r"$\pm$", "≈": r"$\approx$", "−": "$-$", "†": r"$^\dagger$"}
)


class _Block(NamedTuple):
    """One `tabular`: some of a table's columns and rows."""

    columns: Sequence[int]
    rows: Sequence[int]


def latex(tables: Sequence[Table]) -> str:
    floats = [text for table in tables for text in _floats(table)]
    for at in range(_FLOATS_AT_ONCE, len(floats), _FLOATS_AT_ONCE):
        floats[at] = f"\\clearpage\n{floats[at]}"
    return "\n".join(floats)


def _floats(table: Table) -> Iterator[str]:
    widths = _column_widths(table)
    is_wide = _span(widths) > _COLUMN
    signatures = [note for note in table.notes if note.startswith("Signature")]
    notes = for_readers(note for note in table.notes if note not in signatures)
    caption = " ".join([f"{table.title}.", *notes] if table.title else notes)
    lines = math.ceil(_CAPTION_SCALE * _width(caption) / (_PAGE if is_wide else _COLUMN)) + 1
    room = max(_HEIGHT - _CAPTION_LINE * lines, _HEIGHT // 4)
    kind = "table*" if is_wide else "table"
    for number, blocks in enumerate(_paged(table, widths, room)):
        text = f"{table.title} (continued)." if number else caption
        parts = [r"% Needs \usepackage{booktabs}", rf"\begin{{{kind}}}[tp]"]
        parts.append(rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}")
        parts.append("\n\\par\\medskip\n".join(_tabular(table, one, widths) for one in blocks))
        parts.append(rf"\caption{{{_breakable(text, _COLUMN / _CAPTION_SCALE)}}}")
        parts += [f"% {printable(note)}" for note in signatures]
        yield "\n".join([*parts, rf"\end{{{kind}}}", ""])


def _width(cell: Cell) -> float:
    if isinstance(cell, Estimate):
        spread = 0 if cell.spread is None else 0.92 * _width(f"±{shown(Percent(cell.spread))}")
        return 1.15 * _width(shown(Percent(cell.value)).zfill(5)) + spread + _width(cell.mark)
    text = shown(cell) if isinstance(cell, str) else shown(cell).replace("-", "+")
    letters = (one for one in unicodedata.normalize("NFD", text) if not unicodedata.combining(one))
    return sum(_LETTERS.get(letter, _WIDEST_LETTER) for letter in letters)


def _span(widths: Sequence[float]) -> float:
    return sum(widths) + _GAP * (len(widths) - 1)


def _column_widths(table: Table) -> list[float]:
    """Their own, with long text wrapped as little as lets the table fit the page, if it can."""
    natural = [max(map(_width, cells)) for cells in zip(table.columns, *table.rows, strict=True)]
    choices = {limit: [min(width, limit) for width in natural] for limit in _WRAP_AT}
    return next((one for one in choices.values() if _span(one) <= _PAGE), choices[110])


def _dealt(table: Table, widths: Sequence[float]) -> list[list[int]]:
    """The columns of each block: as few blocks as fit the page, cut at the seam or else evenly."""
    lead = list(range(min(table.lead, len(widths))))

    def within(limit: int, seam: int | None) -> list[list[int]]:
        blocks = [[*lead]]
        for at in range(len(lead), len(widths)):
            is_full = at == seam or _span([widths[c] for c in (*blocks[-1], at)]) > limit
            if is_full and blocks[-1] != lead:
                blocks.append([*lead])
            blocks[-1].append(at)
        return blocks

    limits = range(_PAGE % 10, _PAGE + 1, 10)
    return min((within(limit, seam) for seam in (table.seam, None) for limit in limits), key=len)


def _paged(table: Table, widths: Sequence[float], room: float) -> list[list[_Block]]:
    """The blocks of each float. All the blocks of a float have the same rows."""
    dealt = _dealt(table, widths)

    def height(cells: Sequence[Cell]) -> int:
        # Ragged lines are seldom full, so text that wraps is given half as many again.
        shares = [_width(cell) / (width or 1) for cell, width in zip(cells, widths, strict=True)]
        lines = [1 if share <= 1 else math.ceil(1.5 * share) for share in shares]
        return sum(_LINE * max(lines[at] for at in columns) for columns in dealt)

    heading = height(table.columns) + _RULES * len(dealt)
    pages: list[list[int]] = [[]]
    used = heading
    for at, row in enumerate(table.rows):
        needed = height(row) + (_LINE * len(dealt) if at in table.rules else 0)
        if pages[-1] and used + needed > room:
            pages.append([])
            used = heading
        pages[-1].append(at)
        used += needed
    return [[_Block(columns, rows) for columns in dealt] for rows in pages]


def _tabular(table: Table, block: _Block, widths: Sequence[float]) -> str:
    def line(cells: Sequence[Cell]) -> str:
        return " & ".join(_cell(cells[at], widths[at]) for at in block.columns) + r" \\"

    alignment = "".join("l" if table.is_text(at) else "r" for at in block.columns)
    lines = [rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule"]
    lines += [line(table.columns), r"\midrule"]
    for at in block.rows:
        if at in table.rules and at != block.rows[0]:
            lines.append(r"\midrule")
        lines.append(line(table.rows[at]))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: Cell, width: float) -> str:
    if isinstance(cell, Estimate):
        figure = shown(Percent(cell.value))
        text = rf"\textbf{{{figure}}}" if cell.best else figure
        if cell.spread is not None:
            text += rf"{{\scriptsize$\pm${shown(Percent(cell.spread))}}}"
        return (r"\phantom{0}" if len(figure) < 5 else "") + text + _escaped(cell.mark)
    if not (isinstance(cell, str) or cell is None):
        return shown(cell).replace("-", "$-$").replace("[", "{[}")
    if _width(cell) <= width:
        return _escaped(shown(cell))
    return rf"\parbox[t]{{{width:.0f}pt}}{{\raggedright {_breakable(shown(cell), width)}\strut}}"


def _escaped(text: str) -> str:
    return re.sub("-(?=-)", "-\0", printable(text)).translate(_ESCAPES).replace("\0", "{}")


def _breakable(text: str, width: float) -> str:
    """The text, with places to break any word that is wider than a line."""

    def word(letters: str) -> str:
        pieces = re.findall(".{1,5}", letters) if _width(letters) > width else [letters]
        return r"\allowbreak{}".join(map(_escaped, pieces))

    return " ".join(map(word, printable(text).split(" ")))
