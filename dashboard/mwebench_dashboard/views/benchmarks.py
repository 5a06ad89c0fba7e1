"""What the benchmarks hold, and what the metrics mean."""

import streamlit as st

from mwebench.benchmarks.declaration import builtin
from mwebench.data.obtaining import obtain
from mwebench.render.datasets import is_here, statistics
from mwebench.render.table import Cell, Table
from mwebench.results.catalogue import boards_of
from mwebench.stats.metrics import BY_CATEGORY
from mwebench.tasks.registry import task_of
from mwebench_dashboard import address, choices, server, widgets

st.title("Benchmarks")
place, usual = st.container(width=360), choices.USUAL_BENCHMARK
benchmark = builtin()[address.choose(place, "Benchmark", "benchmark", builtin(), default=usual)]
task = task_of(benchmark)
widgets.answer(benchmark.title)
widgets.aside(f"Licence: {benchmark.licence}", f"Cite: {benchmark.citation}")

st.subheader("Metrics", anchor=False)
widgets.table(Table("", ["Metric", "Meaning"], [one[:2] for one in task.metrics.fixed.values()]))
combined = (
    "pool their rows"
    if not task.metrics.is_average(2)
    else "are averaged in precision and recall, and F1 is that of the averages"
)
widgets.aside(
    f"Languages {combined}. Intervals are 95% bootstrap intervals over {task.metrics.unit}s."
)

st.subheader("Sizes", anchor=False)
splits = benchmark.splits.values()
rows: list[list[Cell]] = [
    [code, *(one.sizes.get(code) for one in splits)] for code in benchmark.languages
]
widgets.table(Table("", ["Language", *benchmark.splits], rows, [f"In {task.example}s."]))
catalogue = server.catalogue()
boards = boards_of(catalogue.index(benchmark.name))
metrics = {metric for board in boards for metric in catalogue.categories(board)}
if names := sorted(metric.removeprefix(BY_CATEGORY) for metric in metrics):
    widgets.aside(f"Categories: {', '.join(names)}.")

st.subheader("On this server", anchor=False)
missing = [
    file
    for part in benchmark.parts()
    for file in part.files
    if file.published and not file.path.is_file()
]
if missing and benchmark.source and server.may_download():
    with st.form("download"):
        language = st.selectbox("Language", dict.fromkeys(file.part.language for file in missing))
        if st.form_submit_button("Download"):
            with widgets.showing_problems(), st.spinner("Downloading"):
                for file in missing:
                    if file.part.language == language:
                        obtain(file)
if not any(map(is_here, benchmark.parts())):
    raise widgets.NothingToShow("None of its files is here. Rankings do not need them; errors do.")
widgets.table(statistics(benchmark, benchmark.parts())._replace(title=""))
