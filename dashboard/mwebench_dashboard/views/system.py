"""One system: where it is strong, and how it was made."""

import streamlit as st

from mwebench.base.languages import ALL
from mwebench.render import figures
from mwebench.render.entries import making_tables, score_tables
from mwebench.render.rankings import languages_text
from mwebench.render.scores import weights_table
from mwebench.render.table import percent, shown
from mwebench.results.catalogue import key_of
from mwebench_dashboard import choices, server, widgets

st.title("System")
places = widgets.controls(3, 2, 5)
entries = choices.scored_entries(places, "system")
entry = server.whole(key_of(choices.entry(places[2], "System", entries)))
metrics, overall = entry.task.metrics, entry.scores[ALL]

where = ", ".join(filter(None, [str(entry.board), languages_text(entry.languages)]))
widgets.answer(f"{entry.name} on {where}")
headline = [
    name for name in dict.fromkeys([entry.main_metric, *metrics.headline]) if name in overall
]
for place, metric in zip(widgets.controls(1, 1, 1, 1, name="scores"), headline, strict=False):
    score = overall[metric]
    with place.container(border=True, height="stretch"):
        st.metric(f"{metrics.title(metric)} F1", shown(percent(score.f1), 1))
        bounds = " to ".join(shown(percent(bound), 1) for bound in score.interval or ())
        widgets.aside(
            f"95% interval {bounds}" if bounds else "No interval",
            "" if score.spread is None else f"± {shown(percent(score.spread), 1)} over seeds",
        )
unverified = "Unverified: its predictions could not be checked against the gold."
widgets.aside("" if entry.verified else unverified, *entry.notes)

columns = st.columns(2, gap="large")
for at, chart in enumerate(figures.entry_charts(entry)):
    with columns[min(at, 1)]:
        widgets.chart(chart)
for found in score_tables(entry):
    widgets.table(found)

st.subheader("How it was made", anchor=False)
for found in making_tables(entry):
    widgets.table(found)
if isinstance(features := entry.runs[0].details.get("features"), dict):
    widgets.table(weights_table(features))
