"""A trained system as a folder of JSON and safetensors, and applying it to a user's file."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mwebench.base.faults import counted, listed, refusal
from mwebench.base.home import home, tell
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.base.sources import Source
from mwebench.render.table import Table
from mwebench.tasks.gold import Dataset
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.registry import TASKS, task_of_file
from mwebench_baselines import settings
from mwebench_baselines.idiomaticity.surface import locate
from mwebench_baselines.system import Setup, System, find_recipe, read_json, write_json

FORMAT_VERSION = 2
_RENAMED_AFTER_1 = {"span": "span-tuned"}
_ABOUT = "system.json"


def save(
    folder: Path, system: System, name: str, task: str, config: Any, details: dict[str, Any]
) -> None:
    system.save(folder)
    about = {"system": name, "task": task, "config": dataclasses.asdict(config), "details": details}
    write_json(folder / _ABOUT, {"format_version": FORMAT_VERSION, **about})


def load(folder: Path, device: str) -> tuple[System, dict[str, Any]]:
    """From a model folder, or from the folder of the run that holds it."""
    folder = folder / "model" if (folder / "model" / _ABOUT).is_file() else folder
    if not (folder / _ABOUT).is_file():
        remedy = (
            f"Give the folder that `mwebench run` printed; by default it is in {home() / 'models'}."
        )
        raise refusal("this is not a model folder", remedy, str(folder))
    about = read_json(folder / _ABOUT)
    if about.get("format_version") == 1:
        about["system"] = _RENAMED_AFTER_1.get(about["system"], about["system"])
    elif about.get("format_version") != FORMAT_VERSION:
        raise refusal("this version of mwebench cannot read it", "Upgrade mwebench.", str(folder))
    recipe = find_recipe(about["system"], TASKS[about["task"]])
    config = settings.configure(recipe.config, about["config"])
    config = settings.at_revisions(config, about["details"].get("revisions", {}))
    system = recipe.build(config, Setup(device=device))
    system.load(folder)
    return system, about


def predict(system: System, examples: Sequence[Any]) -> Sequence[Any]:
    predictions = system.predict(examples)
    if len(predictions) != len(examples):
        raise refusal(f"the system gave {len(predictions):,} predictions for {len(examples):,}")
    if lost := [u.id for u in examples if isinstance(u, Use) and not locate(u.mwe, u.target)]:
        tell(
            f"In {counted(len(lost), 'row')} the expression was not found in its sentence "
            f"(ID {listed(lost, 5)}); these are labelled all the same."
        )
    return predictions


def apply(folder: Path, source: Source, language: str | None, device: str) -> bytes:
    """A .cupt file with the MWE column filled, or a CSV with labels and probabilities."""
    system, about = load(folder, device)
    data = _input(source, about, language)
    return data.annotated_file(
        predict(system, data.examples(blind=True)), about["details"]["setting"]
    )


def explain(folder: Path, source: Source, key: str, language: str | None, device: str) -> Table:
    """Why a feature model labels one row as it does."""
    system, about = load(folder, device)
    if not hasattr(system, "explain"):
        raise refusal(f"{about['system']} has no features to show", "Use features or helsinki.")
    use = next((use for use in _input(source, about, language).examples() if use.id == key), None)
    if use is None:
        raise refusal(
            f"there is no row {key}", "Give an ID, or without IDs a row's number.", source.name
        )
    (verdict,) = system.predict([use])
    rows = sorted(system.explain(use), key=lambda row: -abs(row[2]))
    notes = [
        use.target,
        f"Labelled {verdict.label} ({['idiomatic', 'literal'][verdict.label]}), with a probability "
        f"of {verdict.probability:.3f} for literal. A positive pull is towards literal.",
    ]
    return Table(
        f"{use.mwe} (ID {use.id})", ["Feature", "Value", "Pull on the log-odds"], rows, notes
    )


def _input(source: Source, about: dict[str, Any], language: str | None) -> Dataset:
    task = TASKS[about["task"]]
    if task_of_file(source) is not task:
        cause = (
            f"this {about['system']} model takes {listed(form.name for form in task.formats)} files"
        )
        raise refusal(cause, "Give one.", source.name)
    data = task.read_dataset(source, _language(about, language), labels=False)
    data.require_text()
    return data


def _language(about: dict[str, Any], given: str | None) -> str:
    """What a model knows of each language's words is used only if it is told which this is."""
    trained = about["details"]["languages"]
    if given:
        return given if trained != [UNKNOWN_LANGUAGE] else UNKNOWN_LANGUAGE
    if len(trained) == 1:
        return str(trained[0])
    tell(f"The model knows {listed(trained)}; it does best if --lang says which this is.")
    return UNKNOWN_LANGUAGE
