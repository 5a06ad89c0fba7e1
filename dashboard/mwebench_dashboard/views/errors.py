"""A system's mistakes, in their sentences."""

import streamlit as st

from mwebench.analysis.mistakes import ErrorList, Filter
from mwebench.base.faults import counted
from mwebench.render import errors
from mwebench_dashboard import server, widgets

st.title("Errors")
places = st.columns([3, 2, 4, 2])
keys = widgets.scored_keys()
board = widgets.choose_board(places, keys)
key = widgets.choose_entry(places[2], "System", "system", [k for k in keys if k.board == board])
entry = next(e for e in server.catalogue().listing(board, ()) if (e.name, e.origin) == key[1:])
task = entry.task
outcomes = server.outcomes(key, widgets.choose(places[3], "Language", "language", entry.languages))

marks = [mark for one in outcomes for mark in one.marks]
options = {
    "Kind": task.mistake_kinds,
    "Slice": sorted({name for mark in marks for name in mark.slices}),
    "Category": sorted({mark.category for mark in marks}),
}
places = st.columns([1, 1, 1, 1])
kinds, slices, categories = (
    list(
        filter(
            None,
            [widgets.choose(place, label, label.lower(), ["", *names], lambda name: name or "All")],
        )
    )
    for place, (label, names) in zip(places, options.items(), strict=False)
)
lemma = places[3].text_input("Lemma", key="lemma", bind="query-params")
found = ErrorList.of(task, outcomes, Filter(kinds, slices, categories, [lemma]))
mistakes = found.mistakes
if not mistakes:
    st.info("No mistake fits these filters.")
    st.stop()
totals = (f"{n:,} {kind}" for kind, n in found.totals.items() if n and kind != "correct")
widgets.answer(f"{counted(len(mistakes), 'mistake')}: {', '.join(totals)}.")

listing, frequent, confusion = st.tabs(["In context", "Most frequent", "Confusion"])
with listing:
    cases = []
    for one in widgets.page_of(mistakes):
        rows = [
            widgets.sentence_row(
                side.title(), one.tokens if mark.positions or side == "gold" else [], mark, side
            )
            for side, mark in (("gold", one.gold), ("predicted", one.predicted))
            if mark
        ]
        cases.append(widgets.case(one, ", ".join([one.kind, *one.notable]), rows))
    st.html("".join(cases))
with frequent:
    widgets.table(errors.frequent_table(found, 100))
with confusion:
    widgets.aside("Gold in the rows, predicted in the columns.")
    widgets.table(errors.confusion_table(found.outcomes))
