"""Why a feature model labels one row as it does."""

from typing import Any

from mwebench.base.faults import refusal
from mwebench.render.table import Table
from mwebench.tasks.gold import Dataset
from mwebench.tasks.idiomaticity.labels import CLASSES
from mwebench.tasks.idiomaticity.locating import occurs


def explanation(system: Any, name: str, data: Dataset, key: str) -> Table:
    """What each feature adds for the row with the ID `key`, the strongest first."""
    if not hasattr(system, "explain"):
        raise refusal(f"{name} has no features to show", "Use features or helsinki.")
    use = next((use for use in data.examples() if use.id == key), None)
    if use is None:
        remedy = "Give an ID, or without IDs a row's number."
        raise refusal(f"there is no row {key}", remedy, data.name)
    if not occurs(use.mwe, use.target):
        cause = f"the expression of row {key} is not in its sentence"
        raise refusal(cause, "Spell it as the sentence does.", data.name)
    (verdict,) = system.predict([use])
    rows = sorted(system.explain(use), key=lambda row: -abs(row[2]))
    notes = [
        use.target,
        f"Labelled {verdict.label} ({CLASSES[verdict.label]}), with a probability of "
        f"{verdict.probability:.3f} for literal. A positive pull is towards literal.",
    ]
    columns = ["Feature", "Value", "Pull on the log-odds"]
    return Table(f"{use.mwe} (ID {use.id})", columns, rows, notes)
