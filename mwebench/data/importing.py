"""Import benchmark files from a folder, ignoring whatever else it holds."""

import filecmp
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from mwebench.base.faults import Fault, InputError, collecting, refusal
from mwebench.base.files import replacing
from mwebench.base.sources import walk
from mwebench.benchmarks.declaration import Benchmark, DataFile, builtin
from mwebench.data.obtaining import check


@dataclass
class Imported:
    added: list[DataFile] = field(default_factory=list)
    present: list[DataFile] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def add_folder(folder: Path, replace: bool = False, only: Benchmark | None = None) -> Imported:
    """Copy the benchmark files under a folder, or one such file, into the data folder.

    With `only`, they are taken to be that benchmark's, whatever their folders are called.
    """
    if not folder.exists():
        raise refusal("there is no such folder", "Check the path.", str(folder))
    known = {
        file.path: file
        for benchmark in ([only] if only else builtin().values())
        for part in benchmark.parts()
        for file in part.files
    }
    by_name: dict[str, list[DataFile]] = {}
    for file in known.values():
        by_name.setdefault(file.path.name, []).append(file)
    imported = Imported()
    for path in walk(folder) if folder.is_dir() else [folder]:
        namesakes = by_name.get(path.name.replace(".jsonl", ".json"), [])
        if found := _stands_for(path, namesakes, is_named=bool(only)):
            with collecting(imported.faults):
                _add(found, path, replace, imported)
    return imported


def _stands_for(path: Path, namesakes: list[DataFile], is_named: bool) -> DataFile | None:
    """The file that a path stands for: by its folders or, failing that, by its contents."""
    places = (path.absolute().as_posix(), path.resolve().as_posix())
    for file in namesakes:
        folders = (file.part.benchmark.folder, file.part.benchmark.repository_folder)
        endings = tuple(f"/{folder}/{file.relative}" for folder in folders)
        if any(place.endswith(endings) for place in places):
            return file
    if {"SubTaskB", "subtask2", "trial"} & set(path.parts[-4:]):
        return None
    for file in namesakes:
        _, split, language = file.part
        has_folders = "{lang}" in file.pattern
        if has_folders and path.resolve().parent.name.upper() != language:
            continue
        # Without a known size or a format of its own, any edition's file would pass.
        can_tell = language in split.sizes or not has_folders
        if (is_named and has_folders) or (can_tell and _passes(file, path)):
            return file
    return namesakes[0] if is_named and len(namesakes) == 1 else None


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
