"""A benchmark's file on this machine: downloaded if it may be, and checked before it is kept."""

import hashlib
from pathlib import Path

from mwebench.base.faults import InputError, counted, refusal
from mwebench.base.home import offline, tell
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import DataFile
from mwebench.tasks.recognition import format_of
from mwebench.tasks.registry import task_of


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
    if benchmark.path and not benchmark.source:
        raise refusal(missing, f"Put it at {file.path}.")
    if not benchmark.source:
        command = f"mwebench data add FOLDER --benchmark {benchmark.name}"
        raise refusal(f"{missing}, and cannot be downloaded", f"Import your copy with `{command}`.")
    if offline() or not download:
        language = f" --lang {file.part.language}" if "{lang}" in file.pattern else ""
        remedy = f"With a network, run `mwebench data fetch {benchmark.name}{language}`. {add}"
        why = "MWEBENCH_OFFLINE forbids downloads" if offline() else "downloads are off here"
        raise refusal(f"{missing}, and {why}", remedy)
    from mwebench.benchmarks import download as network

    try:
        network.download(file, lambda scratch: check(file, scratch, downloaded=True))
    except InputError as error:
        cause = f"{missing}, and its download failed: {error.faults[0].cause}"
        raise refusal(cause, f"Try again later. {add}") from error
    return file.path


def check(file: DataFile, path: Path, downloaded: bool = False) -> None:
    """Refuse a file that does not parse or has not the official size, IDs or pinned hash."""
    benchmark, split, language = file.part
    with path.open("rb") as stream:
        actual = hashlib.file_digest(stream, "sha256").hexdigest()
    if actual == (known := benchmark.sha256.get(file.relative)):
        return
    remedy = "Use the official file."
    if known and benchmark.pinned and downloaded:
        raise refusal("its SHA-256 is not the official file's", remedy, str(path))
    task, source = task_of(benchmark), Source.of(path)
    expected = [form for form in task.formats if file.path.suffix in form.suffixes]
    if expected and format_of(source, task.formats) not in {expected[0], None}:
        raise refusal(f"it is not in the {expected[0].name} format", remedy, str(path))
    dataset = task.read_dataset(source, language)
    if file.pattern == split.gold:
        dataset.gold(partial=split.seen is None)
    if split.ids and dataset.hashes.words != split.ids:
        raise refusal(f"its IDs are not those of the {split.name} split", remedy, str(path))
    official = split.sizes.get(language) if "{lang}" in file.pattern else sum(split.sizes.values())
    if official and len(dataset) != official:
        cause = (
            f"it has {counted(len(dataset), task.example)} where the official file has {official:,}"
        )
        raise refusal(cause, remedy, str(path))
    if known:
        tell(
            f"{benchmark.name} {file.relative} is another revision; signatures show which is used."
        )
