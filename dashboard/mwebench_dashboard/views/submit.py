"""A team signs in, uploads, and sees its own history."""

import streamlit as st

from mwebench.base.faults import InputError, refusal
from mwebench.base.sources import Source
from mwebench.hosting import submitting, teams
from mwebench.hosting.public import history_table
from mwebench.hosting.rules import time_text
from mwebench_dashboard import server, widgets

state = st.session_state


def send_form(token: str, phase_key: str) -> None:
    """Runs before the page is drawn again, and so with the phase that the team saw."""
    if file := state["upload"]:
        upload = Source.from_bytes(file.name, file.getvalue())
        send(token, state[phase_key], state["upload track"], upload)
    else:
        state["outcome"] = refusal("no file is attached", "Choose one, and submit again."), ()


def send(token: str, phase: str, track: str, upload: Source, partial: bool = False) -> None:
    """Submit, and leave the outcome for the page to show once."""
    outcome: int | InputError
    try:
        outcome = submitting.submit(server.competition(), token, phase, track, upload, partial)
    except InputError as error:
        outcome = error
    state["outcome"] = outcome, (token, phase, track, upload)


def show_outcome() -> None:
    outcome, sent = state.pop("outcome")
    if not isinstance(outcome, InputError):
        widgets.answer(f"Accepted as submission {outcome}.")
        return
    with widgets.showing_problems():
        raise outcome
    if isinstance(outcome, submitting.LanguagesMissing):
        st.button("Send it without those languages", on_click=send, args=(*sent, True))


st.title("Submit")
competition = server.competition()
token = st.text_input("Your team's token", type="password", key="token", persist_state="session")
if not token:
    raise widgets.NothingToShow("The organisers give each team a token.")
team = teams.sign_in(competition, token)
widgets.answer(f"Signed in as {team}")

rules = competition.rules
phases = [phase for phase in rules.phases if phase.is_open(competition.now())]
for phase in phases:
    today, in_all = submitting.remaining(competition, team, phase)
    widgets.aside(
        f"{phase.name} closes at {time_text(phase.closes)}. "
        f"You have {today} left today, {in_all} in all. An invalid upload costs nothing."
    )
if phases:
    names = [phase.name for phase in phases]
    with st.form("upload form"):
        places = widgets.controls(1, 1)
        places[0].selectbox("Phase", names, key=f"phase of {names}")
        places[1].selectbox("Track", rules.tracks, key="upload track")
        st.file_uploader(
            "Predictions",
            help="The Rules page says what to submit.",
            key="upload",
            max_upload_size=rules.max_upload_mib,
        )
        st.form_submit_button("Submit", on_click=send_form, args=(token, f"phase of {names}"))
else:
    st.info("No phase is open now. The Rules page has the dates.")
if "outcome" in state:
    show_outcome()

for phase in reversed(rules.phases):
    if (history := history_table(competition, team, phase)).rows:
        widgets.table(history)
