"""What the hosted task is: its dates, data, upload format, ranking and quotas."""

import re
from functools import partial
from html import escape

import streamlit as st

from mwebench.base.faults import listed
from mwebench.hosting import handouts
from mwebench.hosting.rules import time_text
from mwebench.results.folders import slug
from mwebench_dashboard import server, widgets

ADDRESS = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?)])")


def paragraphs(*texts: str) -> None:
    """Plain text, which wraps on a phone. Only web addresses become links."""
    for text in filter(str.strip, texts):
        pieces = (
            f'<a href="{piece}" style="color: inherit">{piece}</a>' if at % 2 else piece
            for at, piece in enumerate(map(escape, ADDRESS.split(text.strip())))
        )
        style = "white-space: pre-line; overflow-wrap: anywhere; margin: 0"
        st.html(f'<p style="{style}">{"".join(pieces)}</p>')


st.title("Rules")
competition = server.competition()
benchmark, rules, task = competition.benchmark, competition.rules, competition.task
widgets.answer(benchmark.title or benchmark.name)
paragraphs(rules.description)

st.subheader("Dates and data", anchor=False)
for number, phase in enumerate(rules.phases):
    with st.container(border=True):
        widgets.answer(phase.name)
        paragraphs(
            f"Opens {time_text(phase.opens)}\nCloses {time_text(phase.closes)}",
            f"It scores the {phase.split} split in {listed(competition.languages(phase), 100)}. "
            f"Scores are shown {'when it closes' if phase.hide_scores else 'at once'}. "
            f"A new day starts at midnight {phase.closes.tzname()}.",
        )
        if handouts.is_offered(competition, phase):
            st.download_button(
                "Download its data",
                partial(handouts.download, competition, phase),
                f"{slug(benchmark.name)}-{slug(phase.name)}.zip",
                key=f"data {number}",
                on_click="ignore",
                icon=":material/download:",
            )
        elif rules.downloads:
            widgets.aside("Its data can be downloaded here once it opens.")
widgets.aside(*filter(None, (benchmark.licence, benchmark.citation)))

st.subheader("What to submit", anchor=False)
paragraphs(
    task.how_to_submit,
    f"In each phase a team may submit {rules.per_day} times a day and {rules.in_all} times in all, "
    f"over all tracks, and up to {rules.max_upload_mib} MiB each time. Tracks: "
    f"{listed(rules.tracks, 100)}.",
)

st.subheader("Ranking", anchor=False)
metric = task.metrics.fixed[competition.main_metric]
languages = "A language that a submission skips counts as 0."
if not task.metrics.is_average(2):
    languages = "All languages are scored together."
paragraphs(
    f"Teams are ranked by {metric.title} F1. {metric.meaning}",
    f"A team's {rules.counts} submission in each track counts. "
    + (languages if len(benchmark.languages) > 1 else ""),
)
