"""A trained system as a folder of JSON and safetensors, and applying it to a user's file."""

import dataclasses
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from mwebench.base.faults import InputError, listed, refusal
from mwebench.base.files import replacing_folder
from mwebench.base.home import home, tell
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.base.sources import Source
from mwebench.base.typed_files import typed
from mwebench.benchmarks.declaration import builtin
from mwebench.tasks.gold import Dataset
from mwebench.tasks.recognition import format_of
from mwebench.tasks.registry import task_named, task_of_file
from mwebench_baselines import settings
from mwebench_baselines.system import (
    DAMAGED,
    Recipe,
    Setup,
    System,
    find_recipe,
    read_json,
    write_json,
)

FORMAT_VERSION = 2
_RENAMED_AFTER_1 = {"span": "span-tuned"}
_ABOUT = "system.json"


class _Details(TypedDict):
    languages: list[str]
    setting: NotRequired[str | None]
    job: NotRequired[str]
    run_for: NotRequired[list[str]]
    revisions: NotRequired[dict[str, str]]


class _About(TypedDict):
    """What is read of system.json. `files` are all that were written, by relative path."""

    system: str
    task: str
    config: dict[str, Any]
    details: _Details
    files: NotRequired[list[str]]


def save(
    folder: Path, system: System, recipe: Recipe, config: Any, details: dict[str, Any]
) -> None:
    with replacing_folder(folder) as scratch:
        system.save(scratch)
        names = sorted(path.relative_to(scratch).as_posix() for path in _files_in(scratch))
        about = {"format_version": FORMAT_VERSION, "system": recipe.name, "task": recipe.task.name}
        contents = {"config": dataclasses.asdict(config), "details": details}
        write_json(scratch / _ABOUT, {**about, **contents, "files": [*names, _ABOUT]})


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Importing torch and transformers makes millions of objects, and no garbage to look for."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_garbage_collection()
def load(folder: Path, device: str) -> tuple[System, dict[str, Any]]:
    """The system and its system.json, from a model folder or from the run's folder around it."""
    folder = folder / "model" if (folder / "model" / _ABOUT).is_file() else folder
    about = _about(folder)
    recipe = find_recipe(about["system"], task_named(about["task"], str(folder / _ABOUT)))
    config = settings.configure(recipe.config, about["config"])
    config = settings.at_revisions(config, about["details"].get("revisions", {}))
    system = recipe.build(config, Setup(device=device))
    try:
        system.load(folder)
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise refusal(f"the model is damaged ({error!r:.200})", DAMAGED, str(folder)) from error
    return system, about


def job_of(folder: Path) -> str | None:
    """The id of the job that trained the model, or None if this is no model folder."""
    return _about_if_any(folder).get("details", {}).get("job")  # type: ignore[no-any-return]


def trained_on(language: str, task: str) -> dict[Path, str]:
    """The model folders in the home that have learnt a language, each with its system's name."""
    found = {folder: _about_if_any(folder) for folder in (home() / "models").glob("*/model")}
    return {
        folder: about["system"]
        for folder, about in found.items()
        if about.get("task") == task and language in about["details"]["languages"]
    }


def files_of(folder: Path) -> list[Path]:
    """The files that `save` is known to have written."""
    names = _about_if_any(folder).get("files", ())
    return [path for path in _files_in(folder) if path.relative_to(folder).as_posix() in names]


def predict(system: System, examples: Sequence[Any]) -> Sequence[Any]:
    predictions = system.predict(examples)
    if len(predictions) != len(examples):
        raise refusal(f"the system gave {len(predictions):,} predictions for {len(examples):,}")
    return predictions


def apply(folder: Path, source: Source, language: str | None, device: str) -> bytes:
    """The user's file with the model's predictions added."""
    system, about = load(folder, device)
    data = read_input(source, about, language)
    predictions = predict(system, data.examples(blind=True))
    for note in data.doubts():
        tell(note)
    return data.annotated_file(predictions, about["details"].get("setting"))


def read_input(source: Source, about: dict[str, Any], language: str | None) -> Dataset:
    """A file for the model to predict, without any labels that it has."""
    task = task_named(about["task"])
    if source.head.strip() and not format_of(source, task.formats):
        formats = listed(form.name for form in task.formats)
        remedy = "Give one. Plain text is for `mwebench tag`."
        raise refusal(f"this {about['system']} model takes {formats} files", remedy, source.name)
    task_of_file(source, task)
    is_told = language or not task.mixes_languages or len(about["details"]["languages"]) == 1
    code = language_of(about, language) if is_told else None
    data = task.read_dataset(source, code, labels=False)
    data.require_text()
    return data


def language_of(about: dict[str, Any], given: str | None) -> str:
    """The language that the model is to take its input for, which picks what it knows of words."""
    trained: list[str] = about["details"]["languages"]
    if not given:
        if trained[1:]:
            tell(f"The model knows {listed(trained)}; it does best if --lang says which this is.")
        return trained[0] if len(trained) == 1 else UNKNOWN_LANGUAGE
    if given in {*trained, *about["details"].get("run_for", ())}:
        return given
    if trained != [UNKNOWN_LANGUAGE]:
        cause = f"the model was trained on {listed(trained)}, not {given}"
    elif any(given in benchmark.languages for benchmark in builtin().values()):
        return UNKNOWN_LANGUAGE
    else:
        cause = f"the model was trained with no language, and no benchmark has {given}"
    raise refusal(cause, "Correct --lang, or leave it out to apply the model all the same.")


def _about(folder: Path) -> dict[str, Any]:
    if not (path := folder / _ABOUT).is_file():
        remedy = f"Give the folder that `mwebench run` printed, by default in {home() / 'models'}."
        raise refusal("this is not a model folder", remedy, str(folder))
    about = read_json(path, dict[str, Any])
    if about.get("format_version") not in (1, FORMAT_VERSION):
        raise refusal("this version of mwebench cannot read it", "Upgrade mwebench.", str(folder))
    typed(about, _About, DAMAGED, str(path))
    if about["format_version"] == 1:
        about["system"] = _RENAMED_AFTER_1.get(about["system"], about["system"])
    return about


def _about_if_any(folder: Path) -> dict[str, Any]:
    try:
        return _about(folder)
    except InputError:
        return {}


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]
