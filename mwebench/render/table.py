"""A table, and how each output format but LaTeX writes one. In each, a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mwebench.base.faults import printable


class Percent(NamedTuple):
    """A share from 0 to 1, shown in percent."""

    value: float
    signed: bool = False


class Interval(NamedTuple):
    low: float
    high: float
    signed: bool = False


class Estimate(NamedTuple):
    """A share as a paper prints it: with its deviation over seeds and a mark, in bold if `best`."""

    value: float
    spread: float | None = None
    mark: str = ""
    best: bool = False


class Link(str):
    """Text that leads to an address in HTML, and is plain text in every other format."""

    address: str

    def __new__(cls, text: str, address: str = "") -> "Link":
        link = super().__new__(cls, text)
        link.address = address
        return link


Cell = str | int | float | Percent | Interval | Estimate | None


class Table(NamedTuple):
    """`rules` are the rows that open a section, and `bold` the rows to stress.

    The first `lead` columns name a row, and are repeated where a wide table is split. It is best
    split before the column `seam`.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    rules: Sequence[int] = ()
    bold: Sequence[int] = ()
    lead: int = 1
    seam: int | None = None

    @staticmethod
    def of_columns(
        title: str, columns: Sequence[tuple[str, Sequence[Cell]]], notes: Sequence[str] = ()
    ) -> "Table":
        """From each column's title and cells. A column with nothing in it is left out."""
        kept = [(name, cells) for name, cells in columns if any(c not in {None, ""} for c in cells)]
        rows = list(zip(*(cells for _, cells in kept), strict=True))
        return Table(title, [name for name, _ in kept], rows, notes)

    def is_text(self, column: int) -> bool:
        """Whether it is flush left, as estimates are too: their deviations and marks trail."""
        return any(isinstance(row[column], str | Estimate) and row[column] for row in self.rows)


def percent(value: float | None, signed: bool = False) -> Percent | None:
    return None if value is None else Percent(value, signed)


def interval(bounds: tuple[float, float] | None, signed: bool = False) -> Interval | None:
    return Interval(*bounds, signed) if bounds else None


def shown(cell: Cell, places: int = 2) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, Percent):
        return f"{100 * cell.value:{'+' if cell.signed else ''}.{places}f}"
    if isinstance(cell, Interval):
        low, high = (shown(Percent(bound, cell.signed), places) for bound in cell[:2])
        return f"[{low}, {high}]"
    if isinstance(cell, Estimate):
        spread = "" if cell.spread is None else f" ± {shown(Percent(cell.spread), places)}"
        return shown(Percent(cell.value), places) + spread + cell.mark
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return f"{cell:,}" if isinstance(cell, int) else printable(cell)


def for_readers(notes: Iterable[str]) -> list[str]:
    """The notes without their advice on commands and options, which a reader has no use for."""
    found = []
    for note in notes:
        clauses = re.split(r"(?<=[.;]) ", note)
        kept = [one for one in clauses if not re.search(r"`mwebench |(?<!\S)--[a-z]", one)]
        if kept:
            found.append(re.sub(";$", ".", " ".join(kept)))
    return found


def terminal(table: Table) -> str:
    import shutil
    import sys

    from rich.cells import cell_len

    cells = [list(map(printable, table.columns)), *([*map(shown, row)] for row in table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    total = sum(widths) + 2 * len(widths) - 2
    if sys.stdout.isatty() and total > shutil.get_terminal_size().columns:
        return _wrapped(table, cells)
    left = [table.is_text(at) for at in range(len(widths))]

    def line(row: Sequence[str], values: Sequence[Cell]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        texts = (_bold(at) if _is_best(one) else at for at, one in zip(row, values, strict=True))
        parts = zip(texts, gaps, left, strict=True)
        return "  ".join(cell + gap if flush else gap + cell for cell, gap, flush in parts).rstrip()

    lines = [_bold(printable(table.title)), line(cells[0], table.columns), "─" * total]
    for at, row in enumerate(cells[1:]):
        if at in table.rules:
            lines.append("")
        text = line(row, table.rows[at])
        lines.append(_bold(text) if at in table.bold else text)
    return "\n".join([*lines, "─" * total, *map(printable, table.notes), ""])


def _is_best(cell: Cell) -> bool:
    return isinstance(cell, Estimate) and cell.best


def _bold(text: str) -> str:
    """click removes the codes when the output is not a terminal."""
    return f"\x1b[1m{text}\x1b[0m"


def _wrapped(table: Table, cells: Sequence[Sequence[str]]) -> str:
    """A table wider than the terminal, with its text folded. Only this needs all of rich."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for at, name in enumerate(cells[0]):
        grid.add_column(
            Text(name), justify="left" if table.is_text(at) else "right", overflow="fold"
        )
    for at, row in enumerate(cells[1:]):
        style = "bold" if at in table.bold else None
        stress = ["bold" if _is_best(cell) else "" for cell in table.rows[at]]
        grid.add_row(*map(Text, row, stress), style=style, end_section=at + 1 in table.rules)
    console = Console()
    with console.capture() as capture:
        console.print(grid)
    notes = "".join(f"{printable(note)}\n" for note in table.notes)
    return f"{_bold(printable(table.title))}\n{capture.get()}{notes}"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text))


def markdown(table: Table) -> str:
    def text(cell: Cell) -> str:
        if isinstance(cell, str):
            return markdown_text(cell)
        return f"**{shown(cell)}**" if _is_best(cell) else shown(cell)

    def line(cells: Sequence[Cell]) -> str:
        return f"| {' | '.join(map(text, cells))} |"

    rule = "|".join("---" if table.is_text(at) else "--:" for at in range(len(table.columns)))
    lines = [f"**{markdown_text(table.title)}**", "", line(table.columns), f"|{rule}|"]
    lines += map(line, table.rows)
    return "\n".join([*lines, *(f"\n{markdown_text(note)}" for note in table.notes), ""])


def html(table: Table, places: int = 2) -> str:
    """In the classes of `page.STYLE`. A table wider than the screen scrolls within its place."""
    from html import escape

    def kind(at: int) -> str:
        if not table.is_text(at):
            return ' class="figure"'
        longest = max(len(shown(row[at])) for row in table.rows)
        if longest > 60:
            return ' class="longer"'
        return ' class="long"' if longest > 18 else ""

    def content(cell: Cell) -> str:
        text = escape(shown(cell, places))
        if isinstance(cell, Link):
            return f'<a href="{escape(cell.address)}">{text}</a>'
        return f"<b>{text}</b>" if _is_best(cell) else text

    def line(cells: Sequence[Cell], tag: str) -> str:
        pairs = zip(cells, kinds, strict=True)
        return "".join(f"<{tag}{kind}>{content(cell)}</{tag}>" for cell, kind in pairs)

    kinds = [kind(at) for at in range(len(table.columns))]
    lines = [f"<h2>{escape(table.title)}</h2>"] if table.title else []
    lines.append('<div class="scroll" tabindex="0"><table>')
    lines.append(f"<thead><tr>{line(table.columns, 'th')}</tr></thead><tbody>")
    for at, row in enumerate(table.rows):
        marks = [name for name, rows in (("rule", table.rules), ("bold", table.bold)) if at in rows]
        opening = f'<tr class="{" ".join(marks)}">' if marks else "<tr>"
        lines.append(f"{opening}{line(row, 'td')}</tr>")
    lines.append("</tbody></table></div>")
    lines += [f'<p class="note">{escape(note)}</p>' for note in for_readers(table.notes)]
    return "\n".join([*lines, ""])


def csv(table: Table) -> str:
    import io
    from csv import writer

    def value(cell: Cell) -> object:
        if isinstance(cell, str):
            # A spreadsheet runs a cell that starts like a formula, unless a quote comes first.
            return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
        if isinstance(cell, Interval):
            return f"[{cell.low}, {cell.high}]"
        return cell.value if isinstance(cell, Percent | Estimate) else cell

    text = io.StringIO()
    rows = [table.columns, *table.rows]
    writer(text, lineterminator="\n").writerows([map(value, row) for row in rows])
    return text.getvalue()


def as_json(table: Table) -> dict[str, object]:
    """A table that has no JSON form of its own: an object for each row."""

    def value(cell: Cell) -> object:
        if isinstance(cell, Interval):
            return cell[:2]
        return cell.value if isinstance(cell, Percent | Estimate) else cell

    rows = [dict(zip(table.columns, map(value, row), strict=True)) for row in table.rows]
    return {"title": table.title, "rows": rows, "notes": list(table.notes)}
