"""Read what was handed in, a file, a folder, a zip or Python objects, as predictions."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.base.faults import Fault, collecting, listed, refusal
from mwebench.base.languages import is_language_code, language_codes
from mwebench.base.sources import Readable, Source, is_readable, members
from mwebench.tasks.interface import IN_MEMORY, Prediction, Task, Truncated
from mwebench.tasks.recognition import format_of
from mwebench.tasks.registry import TASKS, task_of_file, wrong_task

_ARCHIVES = {".gz", ".zip", ".bz2", ".xz", ".zst", ".7z"}


class HandedIn(NamedTuple):
    """One task's predictions, with the faults of the files that could not be read."""

    task: Task
    predictions: list[Prediction[Any, Any]]
    faults: list[Fault]
    notes: list[str]


def read_handed_in(given: Any, expected: Task | None) -> list[HandedIn]:
    """The predictions for each task, or for the `expected` one alone."""
    if truncated := isinstance(given, Truncated):
        given = given.given
    if not is_readable(given):
        return [_in_memory(given, expected, truncated)]
    sources, is_folder = members(given)
    if not is_folder:
        return [_read(task_of_file(sources[0], expected), sources, [])]
    found = []
    for task in [expected] if expected else TASKS.values():
        files, notes = _prediction_files(task, sources)
        if files:
            found.append(_read(task, files, notes))
    if not found:
        remedy = "It should hold LANG/test.system.cupt files or task2_subtaska.csv."
        raise refusal("there are no predictions in it", remedy, _name(given))
    return found


def _name(given: Readable) -> str:
    return given.name if isinstance(given, Source) else str(given)


def _read(task: Task, sources: list[Source], notes: list[str]) -> HandedIn:
    found = HandedIn(task, [], [], notes)
    for source in sources:
        with collecting(found.faults):
            found.predictions.extend(task.read_predictions(source))
    return found


def _prediction_files(task: Task, sources: list[Source]) -> tuple[list[Source], list[str]]:
    """A folder's predictions. If it has several formats, those in the task's foremost."""
    suffixes = {suffix for form in task.formats for suffix in form.suffixes}
    for source in sources:
        inner = replace(source, name=source.name.removesuffix(source.suffix))
        is_packed = source.is_gzip or source.is_zip or source.suffix in _ARCHIVES
        if is_packed and (source.suffix in suffixes or inner.suffix in suffixes):
            raise refusal(
                "this file is packed", "Unpack it: only the whole may be a zip.", source.name
            )
    formats = {one: format_of(one, task.formats) for one in sources if task.is_prediction(one)}
    best = next((form for form in task.formats if form in formats.values()), None)
    others = [source.name for source, form in formats.items() if form not in {best, None}]
    notes = (
        [f"Only the {best.name} files are read, not {listed(others, 3)}."]
        if best and others
        else []
    )
    return [source for source, form in formats.items() if form in {best, None}], notes


def by_language(given: object) -> dict[str, object] | None:
    """Each language's predictions, if they are given so. Labels by ID are a mapping too."""
    if isinstance(given, Truncated):
        found = by_language(given.given)
        return found and {code: Truncated(own) for code, own in found.items()}
    if not (isinstance(given, Mapping) and given):
        return None
    for key, value in given.items():
        if isinstance(value, str):
            is_prediction = Path(value).suffix[1:].isalpha() or os.path.exists(value)  # noqa: PTH110
        else:
            is_prediction = is_readable(value) or isinstance(value, Iterable)
        if not (is_prediction and isinstance(key, str) and is_language_code(key)):
            return None
    if len(codes := language_codes(given)) < len(given):
        raise refusal(f"a language is given twice among {listed(given)}", "Keep one.", IN_MEMORY)
    return dict(zip(codes, given.values(), strict=True))


def _in_memory(given: object, expected: Task | None, truncated: bool) -> HandedIn:
    for task in sorted(TASKS.values(), key=lambda task: task is not expected):
        if predictions := task.predictions_in_memory(given, truncated):
            if expected and task is not expected:
                raise wrong_task(task, expected, IN_MEMORY)
            return HandedIn(task, list(predictions), [], [])
    remedy = (
        "Give a path, a list of tags or MWEs for each sentence, or labels by ID. "
        'A DataFrame needs the column "tags" or "mwes", or else "id" and "label".'
    )
    raise refusal(f"this {type(given).__name__} is not a prediction", remedy)
