"""What this is, and who leads each benchmark."""

import runpy
from collections.abc import Sequence

import streamlit as st

from mwebench.benchmarks.declaration import OWN, builtin
from mwebench.render import overview
from mwebench.render.page import element
from mwebench.render.rankings import title
from mwebench.results.ranking import Ranking
from mwebench_dashboard import server, widgets

RANKING_CHOICES = ("benchmark", "split", "metric", "lang", "track")
INTRODUCTION = (
    "A multiword expression (MWE) is a group of words that works as one, such as *take a walk*, "
    "*give up* or *cold turkey*. This leaderboard shows how well systems **find** them in "
    "sentences, and how well they tell an **idiomatic** use from a literal one. Scores are F1, "
    "from 0 to 100: a system must be right in what it marks, and miss little."
)


def summary(ranking: Ranking) -> None:
    parts = [element("p", title(ranking), "aside")]
    parts += [element("p", sentence) for sentence in overview.headline(ranking, 1)]
    parts += [element("p", note, "aside") for note in overview.caveats(ranking)]
    st.html(f'<section class="card">{"".join(parts)}</section>')
    st.page_link(
        "views/ranking.py",
        label="See the ranking",
        icon=":material/leaderboard:",
        query_params=ranking.board._asdict(),
    )


def card(name: str, rankings: Sequence[Ranking]) -> None:
    """A bundled benchmark shows its test split, and another only if none is scored on that."""
    heading = "Own data" if name == OWN else name
    if name in builtin():
        heading = builtin()[name].title
        scored = next((one for one in rankings if one.groups), rankings[0])
        rankings = [one for one in rankings if one is scored or one is rankings[0]]
    st.html(element("h2", heading, "title"))
    for ranking in rankings:
        summary(ranking)


def home() -> None:
    st.title("Multiword expression leaderboard")
    st.markdown(INTRODUCTION)
    st.page_link("views/score.py", label="Score your own system", icon=":material/upload:")
    rankings: dict[str, list[Ranking]] = {}
    for ranking in server.overview():
        rankings.setdefault(ranking.board.benchmark, []).append(ranking)
    names = sorted(rankings, key=lambda name: not any(one.groups for one in rankings[name]))
    for start in range(0, len(names), 2):
        for place, name in zip(st.columns(2), names[start : start + 2], strict=False):
            with place.container(border=True, height="stretch", gap="xsmall"):
                card(name, rankings[name])
    if rankings:
        widgets.aside(overview.OVERVIEW_NOTE)
    if idle := [one.title for one in builtin().values() if one.name not in rankings]:
        st.subheader("With no result yet", anchor=False)
        st.html(f"<ul>{''.join(element('li', name) for name in idle)}</ul>")


# A link to the first page that makes a ranking's choices means that ranking.
if any(key in st.query_params for key in RANKING_CHOICES):
    runpy.run_module("mwebench_dashboard.views.ranking")
else:
    home()
