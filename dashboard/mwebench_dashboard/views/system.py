"""One system: where it is strong, and how it was made."""

import json

import streamlit as st

from mwebench.base.languages import ALL
from mwebench.render.scores import weights_table
from mwebench.render.table import Table, percent, shown
from mwebench.stats.metrics import BY_CATEGORY
from mwebench_dashboard import charts, server, widgets

st.title("System")
places = st.columns([3, 2, 5])
keys = widgets.scored_keys()
board = widgets.choose_board(places, keys)
key = widgets.choose_entry(places[2], "System", "system", [k for k in keys if k.board == board])
entry = server.catalogue().entry(key)
task, overall = entry.task, entry.scores[ALL]

widgets.answer(f"{entry.name} on {board}, {' '.join(entry.languages)}")
for place, metric in zip(
    st.columns(3), [m for m in task.metrics.headline if m in overall], strict=False
):
    score = overall[metric]
    with place.container(border=True):
        st.metric(f"{task.metrics.title(metric)} F1", shown(percent(score.f1), 1))
        bounds = " to ".join(shown(percent(bound), 1) for bound in score.interval or ())
        seeds = (
            f", ± {shown(percent(score.spread), 1)} over seeds" if score.spread is not None else ""
        )
        widgets.aside(
            f"95% interval {bounds}{seeds}" if bounds else "Too little data for an interval"
        )
widgets.aside(*entry.notes)

groups = {
    "By slice": {
        task.metrics.title(m): overall[m]
        for m in task.metrics.fixed
        if m in overall and m not in task.metrics.headline[:2]
    },
    "By category": {
        task.metrics.title(m): overall[m] for m in sorted(overall) if m.startswith(BY_CATEGORY)
    },
    "By language": {
        code: found[task.metrics.headline[0]]
        for code, found in entry.scores.items()
        if code != ALL and len(entry.scores) > 2
    },
}
columns = st.columns(2)
for at, (heading, scores) in enumerate(item for item in groups.items() if item[1]):
    with columns[at % 2]:
        st.subheader(heading, anchor=False)
        rows = [
            {"name": name, "series": series, "value": value}
            for name, score in scores.items()
            for series, value in (("Precision", score.precision), ("Recall", score.recall))
            if value is not None
        ]
        charts.bars(rows, "%")

details = entry.runs[0].details
if features := details.get("features"):
    st.subheader("Feature weights", anchor=False)
    widgets.table(weights_table(features))

st.subheader("How it was made", anchor=False)
if commands := list(
    dict.fromkeys(str(run.details["command"]) for run in entry.runs if "command" in run.details)
):
    st.code("\n".join(commands), language="bash", wrap_lines=True)
facts = {**entry.system, **details, "seeds": sorted({run.seed for run in entry.runs})}
facts = {
    **(facts.pop("configuration") if isinstance(facts.get("configuration"), dict) else {}),
    **facts,
}
if "training" in facts:
    sets = (one for run in entry.runs for one in run.details.get("training", ()))
    facts["training"] = "; ".join(dict.fromkeys(f"{one['data']} ({one['size']:,})" for one in sets))
about = [
    [name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
    for name, value in facts.items()
    if name not in {"command", "features"} and value not in (None, "", [], {})
]
widgets.table(Table("", ["Setting", "Value"], about, [f"Signature: {entry.signature}"]))
