"""Find the MWEs in a pasted text, with the ready English model."""

from threading import Lock
from typing import Any

import streamlit as st

import mwebench
from mwebench.base.faults import InputError, counted, refusal
from mwebench.base.home import kept_offline
from mwebench.render.table import Percent, Table
from mwebench_dashboard import server, widgets

MOST_CHARACTERS = 5_000
EXAMPLE = (
    "She made a quick decision and gave the job up, so in the long run it was a piece of cake."
)
NO_ENCODER = (
    "The model's encoder is not on this server, and downloads are off here. Whoever runs the "
    "server can download it (500 MB) by running this once, with a network: echo Hello | mwebench tag"
)


@st.cache_resource(show_spinner="Loading the model")
def shared_tagger() -> tuple[Any, Lock]:
    """Visitors share one model, and take turns with it."""
    if server.may_download():
        return mwebench.load("en"), Lock()
    try:
        with kept_offline():
            return mwebench.load("en"), Lock()
    except InputError as error:
        if "forbids downloads" not in str(error):
            raise
        raise widgets.NothingToShow(NO_ENCODER) from error


st.title("Try it")
with st.form("try"):
    label = f"English text, up to {MOST_CHARACTERS:,} characters"
    text = st.text_area(label, EXAMPLE, height=160)
    is_asked = st.form_submit_button("Find the MWEs")
st.caption(
    "The model is linker, trained on STREUSLE (Schneider et al., CC BY-SA 4.0). It runs on this "
    "server, and the text is not stored."
    + (" Its first use may download 500 MB." if server.may_download() else "")
)
if not is_asked:
    st.stop()
# The box's own limit would ignore a longer paste without a word.
if len(text) > MOST_CHARACTERS:
    cause = f"the text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}"
    raise refusal(cause, "Shorten it.")
if not text.strip():
    raise widgets.NothingToShow("Type or paste some text first.")

tagger, turn = shared_tagger()
with turn:
    tagged = tagger(text)
widgets.answer(f"{counted(len(tagged.mwes), 'MWE')} in {counted(len(tagged), 'sentence')}")
if tagged:
    st.html(tagged.to_html())
if rows := [(mwe.text, mwe.category, Percent(mwe.confidence)) for mwe in tagged.mwes]:
    widgets.table(Table("", ["MWE", "Category", "Confidence (%)"], rows))
