"""Download a benchmark's files."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import httpx
from rich import progress
from rich.console import Console

from mwebench.base import limits
from mwebench.base.faults import InputError, refusal
from mwebench.base.files import replacing
from mwebench.base.home import tell
from mwebench.benchmarks.declaration import DataFile

_ATTEMPTS = 4
_BUSY = {429, 502, 503, 504}
_LONGEST_WAIT = 60
_announced: set[Path] = set()


def download(file: DataFile, check: Callable[[Path], None]) -> None:
    """Put a file in its place, unless `check` refuses it, and show its licence."""
    with replacing(file.path) as scratch:
        _fetch(_address(file), scratch)
        check(scratch)
    benchmark = file.part.benchmark
    terms = file._replace(pattern=benchmark.licence_file or "")
    if terms.path in _announced:
        return
    _announced.add(terms.path)
    tell(f"Licence: {benchmark.licence}")
    if benchmark.licence_file:
        try:
            if not terms.path.is_file():
                with replacing(terms.path) as scratch:
                    _fetch(_address(terms), scratch)
            tell(f"The terms are in {terms.path}")
        except InputError:
            tell(f"The terms are in {_address(terms)}")


def _address(file: DataFile) -> str:
    benchmark, mirror = file.part.benchmark, os.environ.get("MWEBENCH_MIRROR", "").rstrip("/")
    return f"{f'{mirror}/{benchmark.folder}' if mirror else benchmark.source}/{file.relative}"


def _fetch(address: str, path: Path) -> None:
    """A busy server is asked again, after the wait that it names."""
    tell(f"Downloading {address}")
    timeout = httpx.Timeout(60, connect=10)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            with httpx.stream("GET", address, follow_redirects=True, timeout=timeout) as response:
                if response.is_success:
                    return _save(response, path)
        except InputError:
            raise
        except Exception as error:  # httpx and the libraries of its proxies each raise their own.
            raise refusal(str(error).rstrip(".") or type(error).__name__) from error
        if response.status_code not in _BUSY or attempt == _ATTEMPTS:
            break
        named = response.headers.get("retry-after", "")
        wait = min(int(named) if named.isdecimal() else attempt, _LONGEST_WAIT)
        tell(f"The server is busy; trying again in {wait} s.")
        time.sleep(wait)
    raise refusal(f"the server answered {response.status_code}")


def _save(response: httpx.Response, path: Path) -> None:
    columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    with (
        progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar,
        path.open("wb") as stream,
    ):
        job = bar.add_task("", total=int(response.headers.get("content-length", 0)) or None)
        for piece in response.iter_bytes():
            stream.write(piece)
            if stream.tell() > limits.FILE_BYTES:
                raise refusal("it is larger than the limit on files")
            bar.update(job, completed=response.num_bytes_downloaded)
