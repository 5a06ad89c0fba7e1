"""Read a CSV file as people save it: any usual separator, title rows, columns in any order."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter

from mwebench.base import limits
from mwebench.base.encodings import encoding_of
from mwebench.base.faults import Fault, listed, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.interface import Format

COLUMNS = ("ID", "DataID", "Language", "Setting", "Label", "MWE", "Previous", "Target", "Next")
_CANONICAL = {name.casefold(): name for name in COLUMNS}
_TITLE_ROWS = 20
_WHOLE = re.compile(r"(\d+)(?:[.,]0+)?(?:[eE]\+?0+)?")
_CLOSE_QUOTE = "Close the quote, or double the quotes that are part of the text."

Row = tuple[str, ...]


class Csv(Format):
    name = "csv"
    suffixes = (".csv", ".tsv")

    def recognises(self, source: Source) -> bool:
        opening = source.head.replace(b"\0", b"").decode("ascii", "ignore")
        return not opening.lstrip().startswith(("{", "[")) and bool(_header(opening.splitlines()))


@dataclass(frozen=True)
class CsvTable:
    """The rows under the header, as they are written, each with its line.

    `columns` has the usual spelling of the names that `header` has as written.
    """

    name: str
    header: Row
    columns: Row
    rows: Sequence[Row]
    lines: Sequence[int]

    def require(self, *columns: str, expected: str) -> None:
        missing = [column for column in columns if column not in self.columns]
        remedy = f"The header row should be {expected}."
        refuse_any([Fault(f"there is no {name} column", remedy, self.name) for name in missing])

    def column(self, name: str) -> list[str]:
        """A column's cells, trimmed and in NFC; empty ones if there is no such column."""
        if name not in self.columns:
            return [""] * len(self.rows)
        cells = map(str.strip, map(itemgetter(self.columns.index(name)), self.rows))
        return list(map(partial(unicodedata.normalize, "NFC"), cells))

    def ids(self) -> list[str]:
        """The ID of each row. Training files have only a DataID."""
        cells = self.column("ID" if "ID" in self.columns else "DataID")
        return cells if "".join(cells).isdigit() else list(map(plain_number, cells))

    def select(self, places: Sequence[int]) -> "CsvTable":
        rows, lines = [self.rows[at] for at in places], [self.lines[at] for at in places]
        return replace(self, rows=rows, lines=lines)


def plain_number(text: str) -> str:
    """`7` for the `7.0` or `7,0` that data frames and spreadsheets write."""
    return whole[1] if not text.isdigit() and (whole := _WHOLE.fullmatch(text)) else text


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """A data file. Unlike a report's, its text is not escaped for spreadsheets."""
    return "".join([",".join(map(_quoted, map(str, row))) + "\n" for row in rows]).encode()


def _quoted(cell: str) -> str:
    """As `csv.writer` quotes a cell, which takes three times as long over sentences."""
    if '"' in cell:
        return '"' + cell.replace('"', '""') + '"'
    return f'"{cell}"' if "," in cell or "\n" in cell or "\r" in cell else cell


def read_table(source: Source) -> CsvTable:
    lines = _lines(source)
    if not (found := _header(lines)):
        remedy = "A CSV of predictions starts with ID,Language,Setting,Label."
        raise refusal("there is no header row", remedy, source.name)
    start, separator = found
    (header, *rows), (_, *numbers) = _records(lines, start, separator, source.name)
    columns = tuple(_CANONICAL.get(cell.strip().casefold(), cell.strip()) for cell in header)
    if twice := [name for name in COLUMNS if columns.count(name) > 1]:
        cause = f"the header names {listed(twice)} twice"
        raise refusal(cause, "Keep one column of each name.", source.name, start + 1)
    width, faults = len(columns), []
    for at in [at for at, row in enumerate(rows) if len(row) != width]:
        if "".join(rows[at][width:]).strip():
            cause = f"{len(rows[at])} cells where the header has {width}"
            remedy = "Put quotes around a cell that contains the separator."
            faults.append(Fault(cause, remedy, source.name, numbers[at]))
        rows[at] = (*rows[at], *[""] * width)[:width]
    refuse_any(faults)
    table = CsvTable(source.name, header, columns, rows, numbers)
    # Files joined with `cat` repeat their header.
    if header in rows:
        return table.select([at for at, row in enumerate(rows) if row != header])
    return table


def _lines(source: Source) -> list[str]:
    content = source.read(limits.CSV_BYTES)
    if not (encoding := encoding_of(content, source.name)):
        raise refusal("this is not a text file", "Save it as CSV in UTF-8.", source.name)
    lines = io.TextIOWrapper(io.BytesIO(content), encoding, newline="").readlines()
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    if not any(map(str.strip, lines)):
        raise refusal("the file is empty", "Check that it was written to the end.", source.name)
    return lines


def _header(lines: Sequence[str]) -> tuple[int, str] | None:
    """The line, among the first, that names the most known columns, and its separator."""
    known = {
        (at, separator): len(
            {cell.strip().strip("\"'").casefold() for cell in cells} & _CANONICAL.keys()
        )
        for at, line in enumerate(lines[:_TITLE_ROWS])
        for separator in ",;\t|"
        for cells in [line.split(separator)]
    }
    best = max(known, key=known.__getitem__, default=None)
    return best if best and known[best] > 1 else None


def _records(
    lines: Sequence[str], start: int, separator: str, name: str
) -> tuple[list[Row], list[int]]:
    """The rows that are not empty, from the header on, and the line of each."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    numbers, line = [], start + 1
    try:
        for row in reader:
            following = start + reader.line_num + 1
            if following > line + 1 and any(_has_rows(cell, separator, rows) for cell in row):
                cause = "a quote is not closed, and takes in the rows below"
                raise refusal(cause, _CLOSE_QUOTE, name, line)
            if row and (row[0].strip() or "".join(row).strip()):
                rows.append(tuple(row))
                numbers.append(line)
            line = following
    except csv.Error as error:
        cause = f"a quote is not closed, or has text after it ({error})"
        raise refusal(cause, _CLOSE_QUOTE, name, line) from error
    return rows, numbers


def _has_rows(cell: str, separator: str, rows: Sequence[Row]) -> bool:
    """Whether a cell of several lines holds as many separators as a row has.

    In running text a comma has a space after it, so those do not count.
    """
    pattern = "\t" if separator == "\t" else re.escape(separator) + "(?! )"
    return bool(rows) and "\n" in cell and len(re.findall(pattern, cell)) >= len(rows[0]) - 1
