"""A system's mistakes, in their sentences."""

import streamlit as st

from mwebench.analysis.mistakes import ErrorList, Filter
from mwebench.base.faults import counted, listed
from mwebench.render import errors
from mwebench.render.highlight import mistake_cases
from mwebench.results.catalogue import key_of
from mwebench_dashboard import address, choices, server, widgets

st.title("Errors")
places = widgets.controls(3, 2, 4, 2, 2)
key = key_of(choices.entry(places[2], "System", choices.scored_entries(places, "system")))
entry = server.whole(key)
language = address.choose(places[3], "Language", "language", entry.languages)
seeds = sorted(run.seed for run in entry.runs if run.language == language)
seed = address.choose(places[4], "Seed", "seed", seeds)
outcomes = server.outcomes(key, language, seed)

marks = [mark for one in outcomes for mark in one.marks]
options = {
    "Kind": entry.task.mistake_kinds,
    "Slice": sorted({name for mark in marks for name in mark.slices}),
    "Category": sorted({mark.category for mark in marks}),
}
places = widgets.controls(1, 1, 1, 1, name="filters")
kinds, slices, categories = (
    address.choose_or_all(place, label, label.lower(), names)
    for place, (label, names) in zip(places, options.items(), strict=False)
)
lemma = address.enter_text(places[3], "Lemma", "lemma")
found = ErrorList.of(entry.task, outcomes, Filter(kinds, slices, categories, [lemma]))
if not found.mistakes:
    raise widgets.NothingToShow("No mistake fits these filters.")
totals = (f"{n:,} {kind}" for kind, n in found.totals.items() if n and kind != "correct")
widgets.answer(f"{counted(len(found.mistakes), 'mistake')}: {', '.join(totals)}.")
if len(seeds) > 1:
    widgets.aside(f"This is seed {seed} of {listed(seeds)}; the ranking has their mean.")

listing, frequent, confusion = st.tabs(["In context", "Most frequent", "Confusion"])
with listing:
    st.html(mistake_cases(widgets.page_of(found.mistakes, "mistakes")))
with frequent:
    widgets.table(errors.frequent_table(found, None))
    widgets.aside("“Of” counts all of an expression's items, whatever “Kind” is.")
with confusion:
    widgets.table(errors.confusion_table(found.outcomes))
