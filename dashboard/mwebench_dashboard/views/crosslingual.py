"""What training on other languages gives: ours beside the thesis's."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from mwebench import IDENTIFICATION
from mwebench.base.languages import ALL
from mwebench.results.entry import Board, Entry
from mwebench.stats.metrics import BY_CATEGORY
from mwebench_dashboard import charts, server, widgets

REGIMES = ("mono", "all", "heldout")
ENCODERS = {
    "bert-base-multilingual-cased": "mBERT",
    "xlm-roberta-base": "XLM-R",
    "mdeberta-v3-base": "mDeBERTa",
}
ZERO_SHOT = "semeval-2022-zero-shot"


def family(entry: Entry) -> str:
    """What entries that differ only in their regime have in common."""
    if entry.origin == "reported":
        return entry.name.rpartition(",")[0]
    parts = (entry.system.get("system", entry.name), PurePath(entry.system.get("encoder", "")).name)
    return ", ".join(filter(None, (*parts, entry.system.get("extra"))))


def regimes() -> None:
    boards = {key.board for key in catalogue.index() if key.board.benchmark.startswith("parseme")}
    families: dict[str, dict[str, Entry]] = {}
    for board in sorted(boards, reverse=True):
        for entry in catalogue.listing(board, None):
            if entry.system.get("regime") in REGIMES and entry.scores:
                name = f"{family(entry)} on {board}"
                families.setdefault(name, {}).setdefault(entry.system["regime"], entry)
    if not families:
        st.info("No run has a regime yet. `mwebench experiment regimes` makes some.")
        return
    names = sorted(families, key=lambda name: (not name.startswith("Thesis"), -len(families[name])))
    places = st.columns([4, 4, 2])
    metric = widgets.choose(
        places[2], "Metric", "metric", IDENTIFICATION.metrics.headline, IDENTIFICATION.metrics.title
    )
    chosen = [widgets.choose(places[0], "System", "first", names)]
    chosen.append(
        widgets.choose(places[1], "Beside", "beside", names, default=names[min(1, len(names) - 1)])
    )
    for place, name in zip(st.columns(2), chosen, strict=True):
        entries = [
            (regime, families[name][regime]) for regime in REGIMES if regime in families[name]
        ]
        with place:
            widgets.answer(name)
            languages = [
                {
                    "name": "Average" if code == ALL else code,
                    "series": regime,
                    "value": found[metric].f1,
                }
                for regime, entry in entries
                for code, found in sorted(entry.scores.items())
                if metric in found
            ]
            charts.bars(languages, "F1 (%) by language")
            categories = [
                {"name": IDENTIFICATION.metrics.title(key), "series": regime, "value": score.f1}
                for regime, entry in entries
                for key, score in sorted(entry.scores.get(ALL, {}).items())
                if key.startswith(BY_CATEGORY) and score.f1 is not None
            ]
            charts.bars(categories, "MWE-based F1 (%) by category")


def training_of(entry: Entry) -> str | None:
    """The row of the thesis's Table 5.1 that an entry belongs in."""
    system = entry.system
    if entry.origin == "reported":
        return entry.name.removeprefix("Thesis: ") if "regime" in system else None
    if system.get("system") != "bert":
        return None
    encoder = PurePath(system["encoder"]).name
    languages = "+".join(system["train_languages"] or ["EN", "PT"]).lower()
    return f"{ENCODERS.get(encoder, encoder)}, {languages}{'_down' * bool(system['configuration']['downsample'])}"


def grid() -> None:
    split = widgets.choose(st.columns(5)[0], "Our split", "ours", ["dev", "eval"])
    headings = {
        split: f"Ours, on {split}",
        "test": "The thesis's, on test, which has no public labels",
    }
    for place, (name, heading) in zip(st.columns(2), headings.items(), strict=True):
        cells: list[dict[str, Any]] = [
            {"name": row, "column": code, "value": found["macro"].f1}
            for entry in catalogue.listing(Board(ZERO_SHOT, name), {"macro"})
            if (row := training_of(entry))
            for code, found in entry.scores.items()
        ]
        with place:
            widgets.answer(heading)
            charts.heat_map(sorted(cells, key=lambda cell: cell["name"]))
            if not cells:
                st.info("No run yet. `mwebench experiment thesis-5.1` makes them.")


st.title("Cross-lingual")
catalogue = server.catalogue()
st.subheader("Idiomaticity: training language by test language", anchor=False)
grid()
st.subheader("Identification: mono, all and heldout", anchor=False)
widgets.aside(
    "mono trains on the scored language, all on every language, and heldout on every other."
)
regimes()
