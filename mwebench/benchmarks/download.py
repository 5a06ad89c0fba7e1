"""Download a benchmark's files, once."""

import os
from pathlib import Path

from mwebench import limits
from mwebench.benchmarks.declaration import Benchmark, DataFile
from mwebench.faults import InputError, refusal
from mwebench.home import offline, tell

_announced: set[tuple[str, str | None]] = set()


def obtain(file: DataFile, download: bool = True) -> Path:
    """The path of a file, downloading it if that is needed and allowed."""
    if file.path.is_file():
        return file.path
    benchmark = file.part.benchmark
    missing = f"{benchmark.name} {file.relative} is not on this machine"
    add = "If you have the file, import it with `mwebench data add FOLDER`."
    if not file.published:
        cause = f"the gold of {benchmark.name} {file.part.split.name} is not published"
        raise refusal(cause, f"`mwebench validate` checks predictions without it. {add}")
    if not benchmark.source:
        raise refusal(missing, f"Put it at {file.path}.")
    if offline() or not download:
        language = f" --lang {file.part.language}" if "{lang}" in file.pattern else ""
        remedy = f"With a network, run `mwebench data fetch {benchmark.name}{language}`. {add}"
        why = "MWEBENCH_OFFLINE forbids downloads" if offline() else "downloads are off here"
        raise refusal(f"{missing}, and {why}", remedy)
    from mwebench.benchmarks.checking import check
    from mwebench.files import replacing

    try:
        with replacing(file.path) as scratch:
            _download(benchmark, file.relative, scratch)
            check(file, scratch, downloaded=True)
    except InputError as error:
        cause = f"{missing}, and its download failed: {error.faults[0].cause}"
        raise refusal(cause, f"Try again later. {add}") from error
    _show_licence(file)
    return file.path


def _show_licence(file: DataFile) -> None:
    from mwebench.files import replacing

    benchmark = file.part.benchmark
    terms = file._replace(pattern=benchmark.licence_file) if benchmark.licence_file else None
    if (key := (benchmark.folder, terms and terms.relative)) in _announced:
        return
    _announced.add(key)
    tell(f"Licence: {benchmark.licence}")
    if terms and not terms.path.is_file():
        try:
            with replacing(terms.path) as scratch:
                _download(benchmark, terms.relative, scratch)
        except InputError:
            tell(f"The terms are in {_address(benchmark, terms.relative)}")
    if terms and terms.path.is_file():
        tell(f"The terms are in {terms.path}")


def _address(benchmark: Benchmark, relative: str) -> str:
    mirror = os.environ.get("MWEBENCH_MIRROR", "").rstrip("/")
    base = f"{mirror}/{benchmark.folder}" if mirror else benchmark.source
    return f"{base}/{relative}"


def _download(benchmark: Benchmark, relative: str, path: Path) -> None:
    import httpx
    from rich import progress
    from rich.console import Console

    address = _address(benchmark, relative)
    tell(f"Downloading {address}")
    columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    timeout = httpx.Timeout(60, connect=10)
    try:
        with (
            httpx.stream("GET", address, follow_redirects=True, timeout=timeout) as response,
            progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar,
            path.open("wb") as stream,
        ):
            if not response.is_success:
                raise refusal(f"the server answered {response.status_code}")
            job = bar.add_task("", total=int(response.headers.get("content-length", 0)) or None)
            for piece in response.iter_bytes():
                stream.write(piece)
                if stream.tell() > limits.FILE_BYTES:
                    raise refusal("it is larger than the limit on files")
                bar.update(job, completed=response.num_bytes_downloaded)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise refusal(str(error).rstrip(".") or type(error).__name__) from error
