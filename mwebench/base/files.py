"""Every write to a file. Only what mwebench wrote, or what the user named, is overwritten.

An interruption leaves the old file or the new one, never a part.
"""

import hashlib
import io
import json
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mwebench.base.faults import refusal

_MANIFEST = ".mwebench-files.json"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file that takes the place of `path` if the block ends well.

    A link is followed, and the file keeps its permissions.
    """
    if path.is_dir():
        raise refusal("this is a folder", "Name a file.", str(path))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if path.exists():
            scratch.touch(0o600)
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    """Write a file that is mwebench's own, or that the user named. A pipe stays a pipe."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not (path.is_file() or path.is_dir()):
        path.write_bytes(data)
        return
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def refuse_taken(contents: Mapping[Path, bytes], overwrite: bool) -> None:
    """Refuse if writing would change a file without leave to `overwrite`."""
    for path, content in contents.items():
        if path.is_file() and not overwrite and path.read_bytes() != content:
            raise refusal("the file exists", "Add --replace to overwrite it.", str(path))


def write_unless_taken(contents: Mapping[Path, bytes], overwrite: bool) -> None:
    """Write all the files or, if one is taken, none."""
    refuse_taken(contents, overwrite)
    for path, content in contents.items():
        write(path, content)


def write_into(folder: Path, contents: Mapping[str, bytes], prune: bool = False) -> None:
    """Write files by their relative paths into a folder that may hold the user's own.

    A manifest there has the hash of each file written. A file that is not in it, or was edited
    since, is never overwritten. With `prune`, ours that are no longer among `contents` go.
    """
    ours = files_written(folder)
    for name, content in contents.items():
        path = folder / name
        if path.exists() and name not in ours and (path.is_dir() or path.read_bytes() != content):
            cause = "mwebench did not write this file, or it has been edited since"
            raise refusal(cause, "Move it away, or name another folder.", str(path))
    for name, content in contents.items():
        write(folder / name, content)
    for name in ours.keys() - contents.keys() if prune else ():
        (folder / name).unlink()
        del ours[name]
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    write(folder / _MANIFEST, json.dumps(ours | hashes, indent=0, sort_keys=True))


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """A zip of these files. It has no dates, so the same files give the same bytes."""
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def files_written(folder: Path) -> dict[str, str]:
    """The files that `write_into` put in a folder and that are unchanged, with their hashes."""
    try:
        recorded = dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    return {
        name: sha256
        for name, sha256 in recorded.items()
        if (path := folder / str(name)).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and hashlib.sha256(path.read_bytes()).hexdigest() == sha256
    }


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """As `replacing`, for a folder that is wholly mwebench's own."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    scratch.mkdir(parents=True)
    old = scratch.with_suffix(".old")
    try:
        yield scratch
        if path.exists():
            path.rename(old)
        scratch.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
