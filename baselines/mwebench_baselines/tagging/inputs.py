"""The files that `tag` reads: plain text as a stream, or a corpus that has its own words."""

import codecs
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from mwebench.base import limits
from mwebench.base.encodings import encoding_of
from mwebench.base.faults import refusal
from mwebench.base.sources import Source, walk
from mwebench.tasks.identification.formats.registry import FORMATS
from mwebench.tasks.identification.formats.rows import RowFormat
from mwebench.tasks.recognition import format_of

_CHUNK_BYTES = 1 << 16
_HIGH_BYTES = bytes(range(128, 256))
_NOT_TEXT = "Save it as plain text in UTF-8."


class Input(NamedTuple):
    """A file, or with no path standard input. One that was not `named` lies in a named folder."""

    path: Path | None
    named: bool = True

    @property
    def name(self) -> str:
        return os.fsencode(self.path).decode(errors="replace") if self.path else "standard input"

    @property
    def size(self) -> int | None:
        """None for a pipe."""
        return self.path.stat().st_size if self.path and self.path.is_file() else None

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer)


def find_inputs(given: Sequence[str]) -> list[Input]:
    """The named files, and all those under the named folders, each once."""
    inputs = []
    for name in given:
        path = Path(name)
        if name == "-":
            inputs.append(Input(None))
        elif not os.path.exists(name):  # noqa: PTH110  Path raises on a name as long as a text.
            remedy = 'Check the path. To tag a sentence, pipe it in: echo "..." | mwebench tag'
            raise refusal("there is no such file", remedy, name[:200])
        elif path.is_dir():
            inputs += [Input(one, named=False) for one in walk(path) if not _is_the_output(one)]
        else:
            inputs.append(Input(path))
    return list({one.path: one for one in inputs}.values())


def _is_the_output(path: Path) -> bool:
    """After `tag folder > folder/out.txt`, reading that file would never end."""
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def contents(stream: IO[bytes], name: str) -> Source | Iterator[str]:
    """A corpus whole, or a text in parts."""
    head = stream.read(_CHUNK_BYTES)
    if is_corpus(Source.from_bytes(name, head)):
        return Source.from_bytes(name, head + stream.read(limits.FILE_BYTES))
    return _decoded(head, stream, name)


def is_corpus(source: Source) -> bool:
    """Whether it has a row for each word, as CoNLL-U has."""
    return bool(source.head.strip()) and isinstance(format_of(source, FORMATS), RowFormat)


def _decoded(head: bytes, stream: IO[bytes], name: str) -> Iterator[str]:
    """Line ends stay as they are, so that offsets count the file's own characters."""
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # The head may end within a character.
    sample = head[:2] if is_wide else head if len(head) < _CHUNK_BYTES else head.rstrip(_HIGH_BYTES)
    is_binary = head.startswith(b"%PDF") or (b"\0" in head and not is_wide)
    if is_binary or not (encoding := encoding_of(sample, name)):
        raise refusal("this is not a text file", _NOT_TEXT, name)
    chunks = chain([head], iter(partial(stream.read, _CHUNK_BYTES), b""))
    try:
        yield from codecs.iterdecode(chunks, "utf_8_sig" if encoding == "utf_8" else encoding)
    except UnicodeError as error:
        raise refusal("its encoding changes part of the way through", _NOT_TEXT, name) from error
