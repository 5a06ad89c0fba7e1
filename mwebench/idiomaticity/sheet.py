"""Read a CSV file as people save it: any usual separator, title rows, columns in any order."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import charset_normalizer

from mwebench import limits
from mwebench.faults import Fault, listed, refusal, refuse_any
from mwebench.home import tell
from mwebench.sources import Readable, Source

COLUMNS = ("ID", "DataID", "Language", "Setting", "Label", "MWE", "Previous", "Target", "Next")
_CANONICAL = {name.casefold(): name for name in COLUMNS}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_TITLE_ROWS = 20
_WHOLE = re.compile(r"(\d+)(?:[.,]0+)?(?:[eE]\+?0+)?")


@dataclass(frozen=True)
class Sheet:
    """The rows under the header, each with its line. `columns` has the usual spelling."""

    name: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    lines: list[int]

    def require(self, *columns: str, expected: str) -> None:
        missing = [column for column in columns if column not in self.columns]
        remedy = f"The header row should be {expected}."
        refuse_any([Fault(f"there is no {name} column", remedy, self.name) for name in missing])

    def column(self, name: str, default: str = "") -> list[str]:
        if name not in self.columns:
            return [default] * len(self.rows)
        at = self.columns.index(name)
        return [row[at] or default for row in self.rows]

    def ids(self) -> list[str]:
        """The ID of each row. Training files have only a DataID."""
        return list(map(plain_number, self.column("ID" if "ID" in self.columns else "DataID")))


def plain_number(text: str) -> str:
    """`7` for the `7.0` or `7,0` that data frames and spreadsheets write."""
    return whole[1] if not text.isdigit() and (whole := _WHOLE.fullmatch(text)) else text


def read_sheet(given: Readable) -> Sheet:
    source = Source.of(given)
    readings = charset_normalizer.from_bytes(
        source.read(limits.CSV_BYTES), threshold=math.inf, cp_isolation=_ENCODINGS
    )
    if (
        decoded := min(readings, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    ) is None:
        raise refusal("this is not a text file", "Save it as CSV in UTF-8.", source.name)
    if decoded.encoding == _ENCODINGS[-1]:
        tell(f"{source.name} is not Unicode, and is read as Windows-1252.")
    text = unicodedata.normalize("NFC", str(decoded).removeprefix("\ufeff"))
    if not text.strip():
        raise refusal("the file is empty", "Check that it was written to the end.", source.name)
    lines = io.StringIO(text, newline="").readlines()
    if not (found := _find_header(lines)):
        raise refusal(
            "there is no header row, and this is not a .cupt file either",
            "A CSV of predictions starts with ID,Language,Setting,Label.",
            source.name,
        )
    start, separator = found
    (_, header), *records = _records(lines, start, separator, source.name)
    columns = tuple(_CANONICAL.get(cell.casefold(), cell) for cell in header)
    if twice := [name for name in COLUMNS if columns.count(name) > 1]:
        cause = f"the header names {listed(twice)} twice"
        raise refusal(cause, "Keep one column of each name.", source.name, start + 1)
    width = len(columns)
    records = [(line, row) for line, row in records if row != header]
    remedy = "Put quotes around a cell that contains the separator."
    refuse_any(
        [
            Fault(f"{len(row)} cells where the header has {width}", remedy, source.name, line)
            for line, row in records
            if any(row[width:])
        ]
    )
    rows = [row[:width] + ("",) * (width - len(row)) for _, row in records]
    return Sheet(source.name, columns, rows, [line for line, _ in records])


def looks_like_predictions(source: Source) -> bool:
    """Whether a member of a folder or zip is meant as a sheet of labels."""
    if source.suffix not in {".csv", ".tsv", ".txt", ""}:
        return False
    opening = source.head.replace(b"\0", b"").lower()
    header = re.search(rb"^(?=.*\bid\b)(?=.*\blabel\b).*[,;\t]", opening, re.MULTILINE)
    return bool(header) or source.name.lower().endswith("task2_subtaska.csv")


def _find_header(lines: Sequence[str]) -> tuple[int, str] | None:
    """The line, among the first, that names the most known columns, and its separator."""
    known = {
        (at, separator): sum(cell.strip().strip("\"'").casefold() in _CANONICAL for cell in cells)
        for at, line in enumerate(lines[:_TITLE_ROWS])
        for separator in ",;\t|"
        for cells in [line.split(separator)]
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] > 1 else None


def _records(
    lines: Sequence[str], start: int, separator: str, name: str
) -> Iterator[tuple[int, tuple[str, ...]]]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for row in reader:
            cells = tuple(map(str.strip, row))
            if any(cells):
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        cause = f"the row cannot be read ({error})"
        raise refusal(cause, "Check for a quote that is not closed.", name, line) from error
