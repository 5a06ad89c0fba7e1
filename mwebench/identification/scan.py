"""Read a .cupt file by scanning its bytes with NumPy, a megabyte at a time.

Every row's columns are checked, but only ID, FORM, LEMMA and the MWE cells that are not `*`
are copied out, and nothing is done per row in Python.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
from numpy.typing import NDArray

from mwebench.arrays import Ints, numbered, ranges, run_starts
from mwebench.faults import MAX_FAULTS, Fault, counted, quoted, refusal, refuse_any
from mwebench.identification import codes
from mwebench.identification.corpus import NODE, Column, Corpus, id_key, word_id
from mwebench.sources import Readable, Source

MWE_COLUMN = "PARSEME:MWE"
USUAL_COLUMNS = (*"ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(), MWE_COLUMN)
HEADER = re.compile(rb"^#[ \t]*global\.columns[ \t]*=([^#\n]*)", re.MULTILINE)
CHUNK_BYTES = 1 << 20

_TAB, _NEWLINE, _SPACE = b"\t\n "
_RANGE = re.compile(r"(\d{1,6})-(\d{1,6})", re.ASCII)
_IS_RANGE, _NO_ID = -1, -2

Bytes = NDArray[np.uint8]


def read_cupt(given: Readable, also: Sequence[str] = ("LEMMA",), plain: bool = False) -> Corpus:
    """Read a file's IDs, forms and MWEs, and `also` those columns that it has.

    With `plain`, a CoNLL-U file is read as a blind one instead of being refused.
    """
    source = Source.of(given)
    scanner = _Scanner(source.name, also, plain)
    with source.open() as stream:
        for chunk in chunks(stream):
            scanner.feed(chunk)
            if len(scanner.faults) > MAX_FAULTS:
                break
    return scanner.finish()


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Whole lines, each ending in a line feed, without byte order marks."""
    while chunk := stream.read(CHUNK_BYTES):
        chunk += stream.readline()
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        chunk = chunk.removeprefix(b"\xef\xbb\xbf")
        if b"\xef" in chunk:  # Files joined with `cat` keep their marks.
            chunk = chunk.replace(b"\n\xef\xbb\xbf", b"\n")
        yield chunk if chunk.endswith(b"\n") else chunk + b"\n"


def declared_columns(preamble: bytes) -> tuple[str, ...] | None:
    """The columns that the first header names, if there is one."""
    header = HEADER.search(preamble)
    return tuple(header[1].decode().upper().split()) if header else None


class _Lines:
    """Where the lines and tabs of a chunk are."""

    def __init__(self, chunk: bytes) -> None:
        self.chunk = chunk
        self.data: Bytes = np.frombuffer(chunk, np.uint8)
        # marks[n + 1] is the nth tab or line feed; marks[0] stands before the first byte.
        is_mark = np.empty(len(chunk) + 1, bool)
        is_mark[0] = True
        np.less(self.data - np.uint8(_TAB), 2, out=is_mark[1:])
        self.marks = np.flatnonzero(is_mark)
        self.marks -= 1
        self.bounds = np.flatnonzero(self.data[self.marks] == _NEWLINE)
        self.starts = self.marks[self.bounds[:-1]] + 1
        self.ends = self.marks[self.bounds[1:]]
        first = self.data[self.starts]
        self.is_blank = first == _NEWLINE
        self.rows = np.flatnonzero(~self.is_blank & (first != ord("#")))

    @property
    def is_padded(self) -> bool:
        edges = self.data[np.concatenate([self.starts[self.rows], self.ends[self.rows] - 1])]
        return bool(((edges == _SPACE) | (edges == _TAB)).any())

    def cells(self, rows: Ints, column: int) -> tuple[Ints, Ints]:
        """The start and length of one column's cell in each row."""
        before = self.bounds[rows] + column
        starts = self.marks[before] + 1
        return starts, self.marks[before + 1] - starts

    def copy(self, starts: Ints, sizes: Ints) -> bytes:
        return self.data[ranges(starts, sizes + 1)].tobytes().replace(b"\n", b"\t")


class _Scanner:
    def __init__(self, name: str, also: Sequence[str], plain: bool) -> None:
        self.name = name
        self.wanted = ("FORM", *also)
        self.plain = plain
        self.declared: tuple[str, ...] | None = None
        self.columns: tuple[str, ...] = ()
        self.lines_read = self.blanks_read = self.tokens_read = 0
        self.faults: list[Fault] = []
        self.arrays: dict[str, list[Ints]] = defaultdict(list)
        self.text: dict[str, list[bytes]] = defaultdict(list)
        self.coded_ranges: list[tuple[int, int, bytes, bytes]] = []

    def feed(self, chunk: bytes) -> None:
        self._check_encoding(chunk)
        lines = _Lines(chunk)
        if lines.is_padded:
            lines = _Lines(b"\n".join(line.strip(b" \t") for line in chunk.split(b"\n")))
        if not self.columns:
            self._find_columns(lines)
        if len(lines.rows):
            self._read_rows(lines, self._whole_rows(lines))
        self.lines_read += len(lines.starts)
        self.blanks_read += int(lines.is_blank.sum())

    def _check_encoding(self, chunk: bytes) -> None:
        try:
            chunk.decode()
        except UnicodeDecodeError as error:
            line = self.lines_read + chunk.count(b"\n", 0, error.start) + 1
            remedy = "Save it as UTF-8, which the .cupt format requires."
            refuse_any([*self.faults, Fault("the file is not UTF-8", remedy, self.name, line)])

    def _find_columns(self, lines: _Lines) -> None:
        end = lines.starts[lines.rows[0]] if len(lines.rows) else None
        self.declared = self.declared or declared_columns(lines.chunk[:end])
        if end is None:
            return
        self.columns = self.declared or USUAL_COLUMNS
        line = self.lines_read + int(lines.rows[0]) + 1
        widths = np.diff(lines.bounds)[lines.rows]
        if (widths == 1).all() and len(lines.chunk[end : lines.ends[lines.rows[0]]].split()) > 2:
            cause = "the columns must be separated by tabs, not spaces or commas"
            raise refusal(cause, "Write the file again with tabs.", self.name, line)
        if self.columns == USUAL_COLUMNS and (widths == 10).all():
            self.columns = USUAL_COLUMNS[:10]
        if MWE_COLUMN not in self.columns and not self.plain:
            raise refusal(
                f"there is no {MWE_COLUMN} column: this is plain CoNLL-U",
                'Add it as the last column, with "*" on words that are in no MWE.',
                self.name,
                line,
            )
        for column in ("ID", "FORM"):
            if column not in self.columns:
                cause = f"`# global.columns` names no {column} column"
                raise refusal(cause, "List every column there, with spaces between.", self.name)

    def _whole_rows(self, lines: _Lines) -> Ints:
        widths = np.diff(lines.bounds)[lines.rows]
        expected = len(self.columns)
        for at in np.flatnonzero(widths != expected)[: MAX_FAULTS + 1]:
            width = int(widths[at])
            if width > expected:
                amount, remedy = "many", "Remove the extra tabs, or name all in `# global.columns`."
            elif width == expected - 1:
                amount, remedy = "few", 'Fill every cell; the MWE cell is "*" for no MWE.'
            else:
                amount, remedy = "few", "Separate them by tabs, and check the file was not cut off."
            cause = (
                f"too {amount} columns: {counted(width, 'column')} where {expected} are expected"
            )
            self.faults.append(
                Fault(cause, remedy, self.name, self.lines_read + int(lines.rows[at]) + 1)
            )
        whole: Ints = lines.rows[widths == expected]
        return whole

    def _read_rows(self, lines: _Lines, rows: Ints) -> None:
        ids = self._read_ids(lines, rows)
        if MWE_COLUMN in self.columns:
            starts, sizes = lines.cells(rows, self.columns.index(MWE_COLUMN))
            symbol = np.where(sizes == 1, lines.data[starts], 0)
        else:
            starts, sizes, symbol = rows, rows, np.full(len(rows), ord("_"))
        is_coded = (symbol != ord("*")) & (symbol != ord("_"))
        if not (is_token := ids >= 0).all():
            before = np.cumsum(is_token)
            for at in np.flatnonzero(is_coded & (ids == _IS_RANGE)):
                row = lines.chunk[lines.starts[rows[at]] : lines.ends[rows[at]]].split(b"\t")
                span, cell = (row[self.columns.index(name)] for name in ("ID", MWE_COLUMN))
                line = self.lines_read + int(rows[at]) + 1
                self.coded_ranges.append((line, int(before[at]) + self.tokens_read, span, cell))
            rows, ids, starts, sizes, symbol, is_coded = (
                column[is_token] for column in (rows, ids, starts, sizes, symbol, is_coded)
            )
        coded = np.flatnonzero(is_coded)
        blank = np.flatnonzero(symbol == ord("_"))
        numbers = (rows + self.lines_read + 1).astype(np.int32)
        self.arrays["ids"].append(ids)
        self.arrays["lines"].append(numbers)
        self.arrays["blank_lines"].append(numbers[blank[ids[blank] % NODE == 0]])
        self.arrays["blocks"].append(
            np.cumsum(lines.is_blank, dtype=np.int32)[rows] + self.blanks_read
        )
        self.arrays["coded"].append(coded + self.tokens_read)
        self.text[MWE_COLUMN].append(lines.copy(starts[coded], sizes[coded]))
        for column in self.wanted:
            if column in self.columns:
                self.text[column].append(lines.copy(*lines.cells(rows, self.columns.index(column))))
        self.tokens_read += len(rows)

    def _read_ids(self, lines: _Lines, rows: Ints) -> Ints:
        starts, sizes = lines.cells(rows, self.columns.index("ID"))
        first = lines.data[starts] - np.uint8(ord("0"))
        last = lines.data[starts + sizes - 1] - np.uint8(ord("0"))
        ids = (first.astype(np.int32) * (sizes - 1).astype(np.int32) * 10 + last) * NODE
        others = np.flatnonzero((sizes > 2) | (first > 9) | (last > 9))
        if len(others):
            cells = Column(lines.copy(starts[others], sizes[others])).cells()
            kinds, kind = numbered(cells)
            ids[others] = np.array([_parse_id(cell.decode().strip()) for cell in kinds])[kind]
            self.faults += [
                Fault(
                    f"{quoted(cells[at].decode())} is not a word ID",
                    'An ID is like 3, 2-3 or 6.1; a comment starts with "#".',
                    self.name,
                    self.lines_read + int(rows[others[at]]) + 1,
                )
                for at in np.flatnonzero(ids[others] == _NO_ID)[: MAX_FAULTS + 1]
            ]
        return ids

    def finish(self) -> Corpus:
        if not self.tokens_read:
            refuse_any(self.faults)
            cause = "the file is empty: it has no words"
            raise refusal(cause, "Check that it was written to the end.", self.name)
        ids, lines, blank_lines, blocks, coded = map(np.concatenate, self.arrays.values())
        opens = run_starts(blocks)
        self.faults += [
            Fault(
                f"word ID {word_id(int(ids[at + 1]))} follows {word_id(int(ids[at]))}",
                "IDs rise within a sentence, and a blank line separates sentences.",
                self.name,
                int(lines[at + 1]),
            )
            for at in np.flatnonzero((ids[1:] <= ids[:-1]) & ~opens[1:])[: MAX_FAULTS + 1]
        ]
        starts = np.append(np.flatnonzero(opens), len(ids))
        cells = Column(b"".join(self.text[MWE_COLUMN])).cells()
        covered = list(self._covered(starts, ids))
        cell_lines = np.append(lines[coded], [line for _, line, _ in covered])
        coded = np.append(coded, np.array([token for token, _, _ in covered], np.int64))
        cells += [cell for _, _, cell in covered]
        sentence = np.searchsorted(starts, coded, "right") - 1
        mwes, malformed = codes.decode(cells, coded, sentence, cell_lines, self.name)
        self.faults += codes.over_limits(mwes, self.name, lines)
        if self.faults:
            refuse_any(self.faults + malformed)
        columns = {
            name: Column(b"".join(self.text.pop(name))) for name in self.wanted if name in self.text
        }
        return Corpus(
            self.name,
            self.columns,
            starts,
            ids,
            lines,
            columns,
            mwes,
            blank_lines,
            tuple(malformed),
        )

    def _covered(self, starts: Ints, ids: Ints) -> Iterator[tuple[int, int, bytes]]:
        """A code on a range row applies to each word that the range covers."""
        for line, token, span, cell in self.coded_ranges:
            low, high = (int(bound) * NODE for bound in span.split(b"-"))
            end = starts[min(int(np.searchsorted(starts, token, "right")), len(starts) - 1)]
            for at in range(token, token + np.searchsorted(ids[token:end], high, "right")):
                if ids[at] >= low and ids[at] % NODE == 0:
                    yield at, line, cell


def _parse_id(text: str) -> int:
    if _RANGE.fullmatch(text):
        return _IS_RANGE
    key = id_key(text)
    return _NO_ID if key is None else key
