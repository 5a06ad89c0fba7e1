"""Reading the user's own annotated files, which need no benchmark and no gold."""

import os
from collections.abc import Sequence
from pathlib import Path

from mwebench.base.faults import refusal
from mwebench.base.sources import Source, members
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import task_of_file


def read_files(
    paths: Sequence[str], languages: Sequence[str] = ()
) -> tuple[Task, dict[str, Dataset]]:
    """The task of the files, and each by its name, with its folders if two share a name.

    `languages` selects from a file that names its own, and otherwise says which it is in.
    """
    sources = list(map(_source, paths))
    places = [Path(path).resolve() for path in paths]
    for at, path in enumerate(paths):
        if places[at] in places[:at]:
            raise refusal("the file is given twice", "Name each file once.", path)
    task = task_of_file(sources[0])
    names = [Path(source.name).name for source in sources]
    if len(set(names)) < len(names):
        folder = os.path.commonpath(places)
        names = [place.relative_to(folder).as_posix() for place in places]
    datasets = {}
    for name, source in zip(names, sources, strict=True):
        if (other := task_of_file(source)) is not task:
            cause = f"this is {other.contents}, but {names[0]} is {task.contents}"
            raise refusal(cause, "Give files of one kind.", source.name)
        dataset = task.read_dataset(source, languages[0] if languages else None)
        datasets[name] = dataset.only(*languages) if languages else dataset
    return task, datasets


def _source(path: str) -> Source:
    found, are_several = members(path)
    if are_several:
        raise refusal("this is a folder or a zip", "Name the files themselves.", path)
    return found[0]
