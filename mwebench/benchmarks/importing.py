"""Import benchmark files from a folder, ignoring whatever else it holds."""

import filecmp
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mwebench.benchmarks.checking import check
from mwebench.benchmarks.declaration import DataFile, builtin
from mwebench.faults import Fault, InputError, refusal
from mwebench.files import replacing
from mwebench.sources import walk


@dataclass
class Imported:
    added: list[DataFile] = field(default_factory=list)
    present: list[DataFile] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def add_folder(folder: Path, replace: bool = False) -> Imported:
    """Copy the benchmark files under a folder, or one such file, into the data folder."""
    if not folder.exists():
        raise refusal("there is no such folder", "Check the path.", str(folder))
    known = {
        file.path: file
        for benchmark in builtin().values()
        for part in benchmark.parts()
        for file in part.files
    }
    by_name: dict[str, list[DataFile]] = {}
    for file in known.values():
        by_name.setdefault(file.path.name, []).append(file)
    imported = Imported()
    for path in walk(folder) if folder.is_dir() else [folder]:
        for file in _candidates(path, by_name.get(path.name, [])):
            try:
                _add(file, path, replace, imported)
            except InputError as error:
                imported.faults += error.faults
    return imported


def _candidates(path: Path, namesakes: list[DataFile]) -> Iterator[DataFile]:
    """The file that a path stands for: by its folders or, failing that, by its contents."""
    places = (path.absolute().as_posix(), path.resolve().as_posix())
    for file in namesakes:
        benchmark = file.part.benchmark
        endings = tuple(
            f"/{folder}/{file.relative}"
            for folder in (benchmark.folder, benchmark.repository_folder)
        )
        if any(place.endswith(endings) for place in places):
            yield file
            return
    if {"SubTaskB", "subtask2", "trial"} & set(path.parts[-4:]):
        return
    for file in namesakes:
        _, split, language = file.part
        elsewhere = "{lang}" in file.pattern and path.resolve().parent.name.upper() != language
        if language in split.sizes and not elsewhere and _passes(file, path):
            yield file
            return


def _passes(file: DataFile, path: Path) -> bool:
    try:
        check(file, path)
    except InputError:
        return False
    return True


def _add(file: DataFile, path: Path, replace: bool, imported: Imported) -> None:
    if file.path.is_file() and filecmp.cmp(path, file.path, shallow=False):
        imported.present.append(file)
        return
    check(file, path)
    if file.path.is_file() and not replace:
        cause = f"it differs from the {file.part.benchmark.name} {file.relative} already here"
        raise refusal(cause, "Add --replace to use it from now on.", str(path))
    _copy(path, file.path)
    imported.added.append(file)
    if pattern := file.part.benchmark.licence_file:
        terms = file._replace(pattern=pattern).path
        if (beside := path.with_name(terms.name)).is_file():
            _copy(beside, terms)


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
