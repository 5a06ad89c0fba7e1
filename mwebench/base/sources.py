"""Where input comes from: a file, bytes in memory, or the members of a folder or zip."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mwebench.base import limits
from mwebench.base.faults import refusal


@dataclass(frozen=True)
class Source:
    """Bytes that can be read more than once, with the name that messages call them."""

    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]

    @staticmethod
    def of(given: "Readable") -> "Source":
        """The source for a path or an open file. The path `-` is standard input."""
        if isinstance(given, Source):
            return given
        if given == "-":
            return Source.from_bytes("standard input", sys.stdin.buffer.read(limits.FILE_BYTES + 1))
        if not isinstance(given, str | os.PathLike):
            return _of_open_file(given)
        path = Path(given)
        with _reading(str(path)):
            if path.is_file():
                return Source(str(path), path.stat().st_size, lambda: path.open("rb"))
            with path.open("rb") as pipe:
                return Source.from_bytes(str(path), pipe.read(limits.FILE_BYTES + 1))

    @staticmethod
    def from_bytes(name: str, data: bytes) -> "Source":
        return Source(name, len(data), partial(io.BytesIO, data))

    @contextmanager
    def open(self, limit: int = limits.FILE_BYTES) -> Iterator[IO[bytes]]:
        if self.size > limit:
            raise refusal(
                f"the file is larger than the limit of {limit // limits.MIB:,} MiB",
                "Check that it is the right file.",
                self.name,
            )
        with _reading(self.name), self.opener() as stream:
            yield stream

    def read(self, limit: int = limits.FILE_BYTES) -> bytes:
        with self.open(limit) as stream:
            return stream.read()

    @cached_property
    def head(self) -> bytes:
        """The first few kilobytes."""
        with _reading(self.name), self.opener() as stream:
            return stream.read(16_384)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_zip(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @property
    def is_gzip(self) -> bool:
        return self.head.startswith(b"\x1f\x8b")

    def text(self) -> str:
        """The whole file, which must be UTF-8, with a line feed at the end of each line."""
        try:
            text = self.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise refusal("the file is not UTF-8", "Save it as UTF-8.", self.name, line) from error
        if "\r" not in text:
            return text
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


Readable = Source | str | os.PathLike[str] | IO[Any]


def is_readable(given: object) -> bool:
    """Whether `Source.of` takes this."""
    return isinstance(given, Source | str | os.PathLike) or hasattr(type(given), "read")


def _of_open_file(stream: IO[Any]) -> Source:
    name = str(getattr(stream, "name", "the open file"))
    try:
        if getattr(stream, "seekable", bool)():
            stream.seek(0)
        content = stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise refusal(f"cannot be read ({error})", "Give its path instead.", name) from error
    return Source.from_bytes(name, content.encode() if isinstance(content, str) else content)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be read ({error.strerror or error})"
        raise refusal(cause, "Check the path.", name) from error


def members(given: Readable) -> tuple[list[Source], bool]:
    """The files of a folder or zip and True, or a single file and False."""
    if isinstance(given, str | os.PathLike) and Path(given).is_dir():
        paths = list(islice(walk(Path(given)), limits.MEMBERS + 1))
        _check_count(len(paths), str(given))
        return [Source.of(path) for path in paths], True
    source = Source.of(given)
    if source.suffix in {".xlsx", ".ods", ".xls"}:
        raise refusal("this is a spreadsheet", "Save it as CSV.", source.name)
    if source.is_gzip:
        raise refusal("this is a gzip file", "Unpack it, or use a zip.", source.name)
    return (_zip_members(source), True) if source.is_zip else ([source], False)


def walk(folder: Path) -> Iterator[Path]:
    """The regular files under a folder, in order, less hidden files and macOS litter."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if not _is_litter(name) and not here.resolve().is_relative_to((here / name).resolve())
        )
        paths = (here / name for name in sorted(files) if not _is_litter(name))
        yield from filter(Path.is_file, paths)


def _is_litter(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name != "..")


def _check_count(count: int, name: str) -> None:
    if count > limits.MEMBERS:
        raise refusal(
            f"it holds more than the limit of {limits.MEMBERS:,} files",
            "Keep only the predictions in it.",
            name,
        )


def _zip_members(source: Source) -> list[Source]:
    import lzma
    import zipfile
    import zlib

    @contextmanager
    def unpacking() -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError) as error:
            cause = f"the zip cannot be unpacked ({error})"
            raise refusal(cause, "Zip the files again, with no password.", source.name) from error

    @contextmanager
    def member(info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        # Members are only ever streamed, and zipfile stops at the size that they declare.
        with unpacking(), archive.open(info) as stream:
            yield stream

    with unpacking():
        archive = zipfile.ZipFile(io.BytesIO(source.read()))
    infos = archive.infolist()
    _check_count(len(infos), source.name)
    if sum(info.file_size for info in infos) > limits.UNPACKED_BYTES:
        limit = limits.UNPACKED_BYTES // limits.MIB
        raise refusal(
            f"the zip unpacks to more than the limit of {limit:,} MiB",
            "Keep only the predictions in it.",
            source.name,
        )
    return [
        Source(f"{source.name}/{info.filename}", info.file_size, partial(member, info))
        for info in sorted(infos, key=lambda info: info.filename)
        if not info.is_dir() and not any(map(_is_litter, PurePosixPath(info.filename).parts))
    ]
