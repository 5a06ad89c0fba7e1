"""Score an upload, and perhaps save it."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import builtin
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.resolver import GoldResolver
from mwebench.render.scores import report_tables, report_title
from mwebench.render.table import percent, shown
from mwebench.results.saving import save_evaluations
from mwebench.stats.resampling import Resampling
from mwebench.tasks.registry import TASKS
from mwebench_dashboard import server, widgets


def source(file: UploadedFile) -> Source:
    return Source.from_bytes(file.name, file.getvalue())


st.title("Score a file")
upload = st.file_uploader("Predictions")
formats = ", ".join(form.name for task in TASKS.values() for form in task.formats)
widgets.aside(f"One file ({formats}), or a zip with one for each language.")
with st.expander("Your own gold, or a file that is not recognised"):
    places = widgets.controls(1, 1, 1)
    splits = {split.name for one in builtin().values() for split in one.scored_splits}
    benchmark = places[0].selectbox("Benchmark", list(builtin()), None)
    split = places[1].selectbox("Split", sorted(splits), None)
    language = places[2].text_input("Language", placeholder="Such as EN")
    gold = st.file_uploader("Gold file")
    seen = st.file_uploader(
        "Seen data",
        accept_multiple_files=True,
        help="The annotated files that the system was trained on, for seen and unseen scores.",
    )
if not upload:
    raise widgets.NothingToShow(
        "The benchmark, language and split are recognised from the contents."
    )

spec = GoldSpec.of(source(gold) if gold else None, map(source, seen), benchmark, language, split)
with st.spinner("Scoring"):
    evaluations = GoldResolver(spec, server.allows_save()).evaluate(source(upload))
for evaluation in evaluations:
    report = evaluation.report(Resampling())
    metric = report.task.metrics.title(report.main_metric)
    widgets.answer(f"{report_title(report)}: {metric} F1 {shown(percent(report.f1), 1)}")
    widgets.aside(*report.notes)
    slices, *others = report_tables(report)
    for found in (slices._replace(title=""), *others):
        widgets.table(found)

if not server.allows_save():
    raise widgets.NothingToShow("Saving is off on this server. Whoever runs it can turn it on.")
with st.form("save"):
    places = widgets.controls(3, 2, 2, name="saving")
    name, track = places[0].text_input("Name"), places[1].text_input("Track (optional)")
    seed = places[2].number_input(
        "Seed (optional)", 0, value=None, help="Keep it as one of several runs of this system."
    )
    replace = st.checkbox("Replace what is saved under this name")
    if st.form_submit_button("Save"):
        with widgets.showing_problems():
            about = {"track": track.strip() or None}
            widgets.answer(*save_evaluations(name, evaluations, Resampling(), about, seed, replace))
