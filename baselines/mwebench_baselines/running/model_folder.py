"""A trained system as a folder of JSON and safetensors, and applying it to a user's file."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mwebench.faults import counted, listed, refusal
from mwebench.home import home, tell
from mwebench.identification.sentences import read_for_systems, sentences_of, with_file_ids
from mwebench.identification.write import with_mwes
from mwebench.idiomaticity.sheet import Sheet, read_sheet
from mwebench.idiomaticity.uses import Use, uses_with_text
from mwebench.metrics import TASKS, UNKNOWN_LANGUAGE
from mwebench.render.table import Table, render
from mwebench.sources import Source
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
    system = recipe.build(settings.configure(recipe.config, about["config"]), Setup(device=device))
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
    if TASKS[about["task"]].pooled == source.is_cupt:
        wanted = (
            "a CSV of sentences and expressions" if source.is_cupt else "a .cupt or .conllu file"
        )
        raise refusal(f"this {about['system']} model takes {wanted}", "Give one.", source.name)
    if source.is_cupt:
        corpus = read_for_systems(source)
        sentences = sentences_of(corpus, _language(about, language))
        blind = [dataclasses.replace(sentence, mwes=()) for sentence in sentences]
        return with_mwes(source, corpus, with_file_ids(corpus, predict(system, blind)))
    sheet = read_sheet(source)
    verdicts = predict(system, _uses(sheet, about, language))
    kept = [at for at, name in enumerate(sheet.columns) if name not in {"Label", "Probability"}]
    columns = [*(sheet.columns[at] for at in kept), "Label", "Probability"]
    rows = [
        [*(row[at] for at in kept), *verdict]
        for row, verdict in zip(sheet.rows, verdicts, strict=True)
    ]
    if (setting := about["details"]["setting"]) and "Setting" not in columns:
        columns, rows = [*columns, "Setting"], [[*row, setting] for row in rows]
    return render([Table("", columns, rows)], "csv").encode()


def explain(folder: Path, source: Source, key: str, language: str | None, device: str) -> Table:
    """Why a feature model labels one row as it does."""
    system, about = load(folder, device)
    if not hasattr(system, "explain"):
        raise refusal(f"{about['system']} has no features to show", "Use features or helsinki.")
    use = next((use for use in _uses(read_sheet(source), about, language) if use.id == key), None)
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


def _uses(sheet: Sheet, about: dict[str, Any], language: str | None) -> list[Use]:
    uses = uses_with_text(sheet, labels=False)
    if any(use.language == UNKNOWN_LANGUAGE for use in uses):
        code = _language(about, language)
        uses = [dataclasses.replace(use, language=code) for use in uses]
    return uses


def _language(about: dict[str, Any], given: str | None) -> str:
    """What a model knows of each language's words is used only if it is told which this is."""
    trained = about["details"]["languages"]
    if given:
        return given if trained != [UNKNOWN_LANGUAGE] else UNKNOWN_LANGUAGE
    if len(trained) == 1:
        return str(trained[0])
    tell(f"The model knows {listed(trained)}; it does best if --lang says which this is.")
    return UNKNOWN_LANGUAGE
