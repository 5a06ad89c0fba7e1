"""Read a file of tab-separated word rows by scanning its bytes with NumPy, a megabyte at a time.

Every row's columns are checked, but only the columns asked for and the cells that mark an MWE
are copied out, and nothing is done per word in Python.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Bools, Ints, numbered, ranges, run_starts
from mwebench.base.faults import MAX_FAULTS, Fault, counted, quoted, refusal, refuse_any
from mwebench.base.sources import Source
from mwebench.tasks.identification.corpus import NODE, Column, Corpus, Mwes, id_key, word_id

CONLLU_COLUMNS = tuple("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split())
HEADER = re.compile(rb"^#[ \t]*global\.columns[ \t]*=([^#\n]*)", re.MULTILINE)
CHUNK_BYTES = 1 << 20
CONTRACTIONS = "contractions"
"""Asked for like a column, this reads the forms of the range rows."""

_TAB, _NEWLINE, _SPACE = b"\t\n "
_RANGE = re.compile(r"(\d{1,6})-(\d{1,6})", re.ASCII)
_IS_RANGE, _NO_ID = -1, -2

Bytes = NDArray[np.uint8]


class Layout(NamedTuple):
    """A format's columns, unless a `# global.columns` header names others.

    The column `mark` holds the MWEs. There, a cell that is one of the characters `outside`,
    alone or before a hyphen, marks none. The last `optional` columns may be left off.
    """

    columns: tuple[str, ...]
    mark: str
    outside: bytes
    optional: int = 0
    keeps_empty_nodes: bool = False


class Scanned(NamedTuple):
    """A corpus with no MWEs yet, and each cell that marks one, with its token and its line."""

    corpus: Corpus
    cells: list[bytes]
    tokens: Ints
    lines: Ints


def scan(source: Source, layout: Layout, columns: Sequence[str]) -> Scanned:
    """Read a file's IDs, forms and marks, and those of the `columns` that it has."""
    scanner = _Scanner(source.name, layout, columns)
    with source.open() as stream:
        for chunk in chunks(stream):
            scanner.feed(chunk)
            if len(scanner.faults) > MAX_FAULTS:
                break
    return scanner.finish()


def first_row(source: Source) -> list[bytes]:
    """The cells of a file's first row, if that has the ID of a sentence's first word."""
    lines = (line.strip() for line in source.head.removeprefix(b"\xef\xbb\xbf").splitlines())
    cells = next((line for line in lines if line and not line.startswith(b"#")), b"").split(b"\t")
    return cells if re.fullmatch(rb"1|1-\d+|0\.1", cells[0].strip()) else []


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


class _RangeRow(NamedTuple):
    """`token` is the one that follows the row."""

    line: int
    token: int
    size: int
    form: bytes
    mark: bytes | None


class _Scanner:
    def __init__(self, name: str, layout: Layout, columns: Sequence[str]) -> None:
        self.name = name
        self.layout = layout
        self.wanted = ("FORM", *columns)
        self.declared: tuple[str, ...] = ()
        self.columns: tuple[str, ...] = ()
        self.lines_read = self.blanks_read = self.tokens_read = 0
        self.faults: list[Fault] = []
        self.arrays: dict[str, list[Ints]] = defaultdict(list)
        self.text: dict[str, list[bytes]] = defaultdict(list)
        self.range_rows: list[_RangeRow] = []

    def feed(self, chunk: bytes) -> None:
        self._check_encoding(chunk)
        lines = _Lines(chunk)
        if lines.is_padded:
            lines = _Lines(b"\n".join([line.strip(b" \t") for line in chunk.split(b"\n")]))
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
            remedy = "Save it as UTF-8, which its format requires."
            refuse_any([*self.faults, Fault("the file is not UTF-8", remedy, self.name, line)])

    def _find_columns(self, lines: _Lines) -> None:
        end = lines.starts[lines.rows[0]] if len(lines.rows) else None
        if not self.declared and (header := HEADER.search(lines.chunk[:end])):
            self.declared = tuple(header[1].decode().upper().split())
        if end is None:
            return
        self.columns = self.declared or self.layout.columns
        line = self.lines_read + int(lines.rows[0]) + 1
        widths = np.diff(lines.bounds)[lines.rows]
        if (widths == 1).all() and len(lines.chunk[end : lines.ends[lines.rows[0]]].split()) > 2:
            cause = "the columns must be separated by tabs, not spaces or commas"
            raise refusal(cause, "Write the file again with tabs.", self.name, line)
        if self.columns[:10] == CONLLU_COLUMNS and (widths == 10).all():
            self.columns = CONLLU_COLUMNS
        for column in ("ID", "FORM"):
            if column not in self.columns:
                cause = f"`# global.columns` names no {column} column"
                raise refusal(cause, "List every column there, with spaces between.", self.name)

    def _whole_rows(self, lines: _Lines) -> Ints:
        widths, expected = np.diff(lines.bounds)[lines.rows], len(self.columns)
        is_whole = (widths <= expected) & (widths >= expected - self.layout.optional)
        for at in np.flatnonzero(~is_whole)[: MAX_FAULTS + 1]:
            width = int(widths[at])
            if width > expected:
                amount, remedy = "many", "Remove the extra tabs, or name all in `# global.columns`."
            elif width == expected - 1:
                outside = self.layout.outside[:1].decode()
                amount, remedy = "few", f'Fill every cell; the MWE cell is "{outside}" for no MWE.'
            else:
                amount, remedy = "few", "Separate them by tabs, and check the file was not cut off."
            cause = (
                f"too {amount} columns: {counted(width, 'column')} where {expected} are expected"
            )
            line = self.lines_read + int(lines.rows[at]) + 1
            self.faults.append(Fault(cause, remedy, self.name, line))
        whole: Ints = lines.rows[is_whole]
        return whole

    def _read_rows(self, lines: _Lines, rows: Ints) -> None:
        ids = self._read_ids(lines, rows)
        is_marked, is_blank = self._marks(lines, rows)
        is_token = ids >= 0
        if not self.layout.keeps_empty_nodes:
            is_token &= ids % NODE == 0
        if not is_token.all():
            wanted = (ids == _IS_RANGE) & (is_marked | (CONTRACTIONS in self.wanted))
            tokens = np.cumsum(is_token)[wanted] + self.tokens_read
            for found in zip(
                rows[wanted].tolist(), tokens.tolist(), is_marked[wanted], strict=True
            ):
                self._keep_range_row(lines, *found)
            rows, ids = rows[is_token], ids[is_token]
            is_marked, is_blank = is_marked[is_token], is_blank[is_token]
        marked, blank = np.flatnonzero(is_marked), np.flatnonzero(is_blank)
        blocks = np.cumsum(lines.is_blank, dtype=np.int32)[rows] + self.blanks_read
        self.arrays["ids"].append(ids)
        self.arrays["lines"].append((rows + self.lines_read + 1).astype(np.int32))
        self.arrays["blank"].append(blank[ids[blank] % NODE == 0] + self.tokens_read)
        self.arrays["blocks"].append(blocks)
        self.arrays["marked"].append(marked + self.tokens_read)
        copies = [(name, name, rows) for name in self.wanted]
        copies += [("marks", self.layout.mark, rows[marked]), ("lemmas", "LEMMA", rows[marked])]
        for key, name, chosen in copies:
            if name in self.columns:
                self.text[key].append(lines.copy(*lines.cells(chosen, self.columns.index(name))))
        self.tokens_read += len(rows)

    def _marks(self, lines: _Lines, rows: Ints) -> tuple[Bools, Bools]:
        """Which rows mark an MWE, and which have `_`, as all do in a file with no such column."""
        if self.layout.mark not in self.columns:
            return np.zeros(len(rows), bool), np.ones(len(rows), bool)
        starts, sizes = lines.cells(rows, self.columns.index(self.layout.mark))
        first = lines.data[starts]
        is_blank = (sizes == 1) & (first == ord("_"))
        is_outside = (first == self.layout.outside[0]) | (first == self.layout.outside[-1])
        longer = np.flatnonzero(is_outside & (sizes > 1))
        is_outside[longer] = lines.data[starts[longer] + 1] == ord("-")
        return ~(is_outside | is_blank), is_blank

    def _keep_range_row(self, lines: _Lines, row: int, token: int, is_marked: bool) -> None:
        cells = lines.chunk[lines.starts[row] : lines.ends[row]].split(b"\t")
        named = dict(zip(self.columns, cells, strict=False))
        low, high = map(int, named["ID"].split(b"-"))
        mark = named[self.layout.mark] if is_marked else None
        line = self.lines_read + row + 1
        self.range_rows.append(_RangeRow(line, token, high - low + 1, named["FORM"], mark))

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

    def finish(self) -> Scanned:
        if not self.tokens_read:
            refuse_any(self.faults)
            cause = "the file is empty: it has no words"
            raise refusal(cause, "Check that it was written to the end.", self.name)
        ids, lines, blank, blocks, marked = map(np.concatenate, self.arrays.values())
        starts = np.append(np.flatnonzero(run_starts(blocks)), len(ids))
        text = {key: Column(b"".join(self.text.pop(key))) for key in list(self.text)}
        marks, lemmas = text.pop("marks", Column(b"")).cells(), text.pop("lemmas", None)
        corpus = Corpus(
            self.name,
            starts,
            ids,
            lines,
            text,
            Mwes.of([]),
            self.columns,
            blank,
            contractions=[(row.form.decode(), row.token, row.size) for row in self.range_rows],
            marked_lemmas=(marked, lemmas) if lemmas else None,
        )
        corpus = self._numbered_on(corpus)
        refuse_any(self.faults)
        covered = list(self._covered(corpus))
        return Scanned(
            corpus,
            marks + [mark for _, _, mark in covered],
            np.append(marked, np.array([token for token, _, _ in covered], np.int64)),
            np.append(lines[marked], [line for _, line, _ in covered]),
        )

    def _numbered_on(self, corpus: Corpus) -> Corpus:
        """Where IDs start again at 1 it stays one sentence, as in PARSEME 1.1's Turkish files."""
        ids, falls = corpus.ids, np.flatnonzero(corpus.ids[1:] <= corpus.ids[:-1]) + 1
        falls = falls[corpus.starts[corpus.sentence_of(falls)] != falls]
        self.faults += [
            Fault(
                f"word ID {word_id(int(ids[at]))} follows {word_id(int(ids[at - 1]))}",
                "IDs rise within a sentence, and a blank line separates sentences.",
                self.name,
                int(corpus.lines[at]),
            )
            for at in falls[ids[falls] != NODE][: MAX_FAULTS + 1]
        ]
        if not len(falls):
            return corpus
        shifts = np.zeros(len(ids), np.int64)
        shifts[falls] = ids[falls - 1] // NODE * NODE
        shifts = shifts.cumsum()
        shifts -= shifts[corpus.starts[:-1]].repeat(np.diff(corpus.starts))
        note = (
            f"In {self.name}, word IDs start again at 1 inside a sentence "
            f"({counted(len(falls), 'time')}, first on line {corpus.lines[falls[0]]}). With no "
            "blank line it stays one sentence, and its words are numbered on."
        )
        return replace(corpus, ids=ids + shifts, shifts=shifts, notes=(note,))

    def _covered(self, corpus: Corpus) -> Iterator[tuple[int, int, bytes]]:
        """A mark on a range row applies to each word that the range covers."""
        for line, token, size, _, mark in self.range_rows:
            if mark and token < len(corpus.ids):
                words = corpus.words
                first = int(words.from_tokens(np.array(token)))
                end = min(first + size, int(words.starts[corpus.sentence_of(np.array(token)) + 1]))
                yield from ((at, line, mark) for at in words.to_tokens(np.arange(first, end)))


def _parse_id(text: str) -> int:
    if _RANGE.fullmatch(text):
        return _IS_RANGE
    key = id_key(text)
    return _NO_ID if key is None else key
