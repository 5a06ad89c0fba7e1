"""A team signs in, uploads, and sees its own history."""

import streamlit as st

from mwebench.base.sources import Source
from mwebench.hosting.public import history_table
from mwebench_dashboard import server, widgets

st.title("Submit")
desk = server.desk()
token = st.text_input("Your team's token", type="password", key="token", persist_state="session")
if not token:
    st.info("The organisers give each team a token.")
    st.stop()
widgets.answer(f"Signed in as {desk.team_of(token)}")

if phases := [phase.name for phase in desk.rules.phases if phase.is_open(desk.now())]:
    with st.form("upload"):
        places = st.columns(2)
        phase = places[0].selectbox("Phase", phases)
        track = places[1].selectbox("Track", desk.rules.tracks)
        upload = st.file_uploader("Predictions: a .cupt file, a CSV or a zip")
        sent = st.form_submit_button("Submit")
    if sent and upload:
        with widgets.showing_problems():
            number = desk.submit(
                token, phase, track, Source.from_bytes(upload.name, upload.getvalue())
            )
            widgets.answer(f"Accepted as submission {number}.")
    for name in phases:
        today, in_all = desk.remaining(token, name)
        widgets.aside(
            f"{name}: {today} left today, {in_all} in all. An invalid upload costs nothing."
        )
else:
    st.info("No phase is open now. The Rules page has the dates.")

st.subheader("Your submissions", anchor=False)
widgets.table(history_table(desk, token))
