"""Two systems: is the difference real, and where does it come from."""

import streamlit as st

from mwebench.analysis.comparison import compare_outputs
from mwebench.analysis.mistakes import disagreements
from mwebench.render import comparisons
from mwebench.render.formats import render
from mwebench.stats.resampling import Resampling
from mwebench_dashboard import server, widgets

st.title("Compare")
places = st.columns([3, 2, 3, 3, 2])
keys = widgets.scored_keys()
board = widgets.choose_board(places, keys)
keys = [key for key in keys if key.board == board]
if len(keys) < 2:
    st.info("This split has only one system. Save another with `mwebench score PRED --save NAME`.")
    st.stop()
chosen = [
    widgets.choose_entry(places[2 + at], name, name.lower(), keys, at)
    for at, name in enumerate("AB")
]
subjects = [server.subject(key) for key in chosen]
task = subjects[0].task
metric = widgets.choose(places[4], "Metric", "metric", task.metrics.headline, task.metrics.title)
names = [widgets.labels(keys)[key] for key in chosen]
comparison = compare_outputs(subjects, names, [metric], (), Resampling(10_000))

widgets.answer(comparisons.verdict(comparison, comparison.pairs[0]))
widgets.aside(
    f"A paired randomisation test over {task.metrics.unit}s, with 10,000 resamples.",
    *comparison.notes,
)
tables = [comparisons.systems_table(comparison), comparisons.pairs_table(comparison)]
widgets.table(tables[0])
widgets.table(tables[1], notes=False)
st.subheader("Where the difference comes from", anchor=False)
widgets.table(comparisons.slices_table(comparison), notes=False)
widgets.downloads(lambda: render(comparisons.comparison_document(comparison), "csv"), tables)

st.subheader("Where they disagree", anchor=False)
language = widgets.choose(st.columns(5)[0], "Language", "language", comparison.languages)
units = disagreements(*(server.outcomes(key, language) for key in chosen))
widgets.aside(f"They differ on {len(units):,} sentences (each system's first seed).")
cases = []
for sides in widgets.page_of(units):
    first = (sides[0] or sides[1])[0]
    rows = [
        widgets.sentence_row("Gold", first.tokens, one.gold, "gold") for one in sides[0] if one.gold
    ]
    for name, outcomes in zip("AB", sides, strict=True):
        marks = [one.predicted for one in outcomes if one.predicted]
        tokens = first.tokens if first.marks[0].positions else []
        rows += [widgets.sentence_row(name, tokens, mark, "predicted") for mark in marks]
        rows += [] if marks else [widgets.sentence_row(f"{name}: nothing", [], None, "")]
    cases.append(widgets.case(first, "", rows))
if cases:
    st.html("".join(cases))
