"""Score an upload, and perhaps save it."""

import streamlit as st

from mwebench.benchmarks.declaration import builtin
from mwebench.render.scores import report_tables, report_title
from mwebench.render.table import percent, shown
from mwebench.results.entry import draft
from mwebench.scoring import Scorer
from mwebench.sources import Source
from mwebench_dashboard import server, widgets

st.title("Score a file")
upload = st.file_uploader("Predictions: a .cupt file, a CSV or a zip")
with st.expander("If it is not recognised"):
    places = st.columns([1, 1, 1])
    benchmark = places[0].selectbox("Benchmark", list(builtin()), None)
    split = places[1].selectbox("Split", ["dev", "eval", "test"], None)
    language = places[2].text_input("Language")
    gold = st.file_uploader("A gold file of your own")
if not upload:
    st.info("The benchmark, language and split are recognised from the contents.")
    st.stop()

scorer = Scorer(
    Source.from_bytes(gold.name, gold.getvalue()) if gold else None,
    benchmark=benchmark,
    lang=language,
    split=split,
    download=server.allows_save(),
)
evaluations = scorer.evaluate(Source.from_bytes(upload.name, upload.getvalue()))
for evaluation in evaluations:
    report = evaluation.report(scorer.resampling)
    metric = report.task.title(report.task.headline[0])
    widgets.answer(f"{report_title(report)}: {metric} F1 {shown(percent(report.f1), 1)}")
    widgets.aside(*report.notes)
    for found in report_tables(report):
        widgets.table(found)

if not server.allows_save():
    st.caption("Saving is off on this server. `mwebench leaderboard --allow-save` turns it on.")
    st.stop()
with st.form("save"):
    places = st.columns([3, 2])
    name, track = places[0].text_input("Name"), places[1].text_input("Track (optional)")
    if st.form_submit_button("Save"):
        drafts = [
            draft(name, one, scorer.resampling, {"track": track.strip() or None})
            for one in evaluations
        ]
        widgets.answer(" ".join(server.catalogue().store.save(drafts, as_seed=False)))
