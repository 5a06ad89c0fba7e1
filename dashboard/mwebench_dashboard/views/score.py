"""Score an upload, and perhaps save it."""

import streamlit as st

from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import builtin
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.render.scores import report_tables, report_title
from mwebench.render.table import percent, shown
from mwebench.results.drafts import draft
from mwebench.stats.resampling import Resampling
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

spec = GoldSpec.of(
    Source.from_bytes(gold.name, gold.getvalue()) if gold else None,
    benchmark=benchmark,
    lang=language,
    split=split,
)
evaluations = GoldResolver(spec, server.allows_save()).evaluate(
    Source.from_bytes(upload.name, upload.getvalue())
)
for evaluation in evaluations:
    report = evaluation.report(Resampling())
    metric = report.task.metrics.title(report.main_metric)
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
            draft(name, one, Resampling(), {"track": track.strip() or None}) for one in evaluations
        ]
        widgets.answer(" ".join(server.catalogue().store.save(drafts, as_seed=False)))
