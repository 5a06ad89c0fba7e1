"""The hosted task's phases and rules."""

import streamlit as st

from mwebench.render.table import Cell, Table
from mwebench_dashboard import server, widgets

st.title("Rules")
desk = server.desk()
benchmark, rules = desk.benchmark, desk.rules
widgets.answer(benchmark.title or benchmark.name)
rows: list[list[Cell]] = [
    [
        phase.name,
        phase.split,
        phase.opens.isoformat(" ", "minutes"),
        phase.closes.isoformat(" ", "minutes"),
        "when it ends" if phase.hide_scores else "at once",
    ]
    for phase in rules.phases
]
notes = [
    f"Languages: {', '.join(benchmark.languages)}. Tracks: {', '.join(rules.tracks)}.",
    f"In each phase a team may submit {rules.per_day} times a day and {rules.in_all} times in all, "
    f"up to {rules.max_upload_mib} MiB each. Its {rules.counts} submission in each track counts.",
    *filter(None, (benchmark.licence, benchmark.citation)),
]
widgets.table(Table("", ["Phase", "Split", "Opens", "Closes", "Scores are shown"], rows, notes))
widgets.table(
    Table("", ["Metric", "Meaning"], [one[:2] for one in desk.task.metrics.fixed.values()])
)
