"""The entry script. A server that hosts a task has only the pages that cannot reach its gold."""

from importlib.util import find_spec

import streamlit as st

from mwebench_dashboard import address, server, widgets

PAGES = {
    "home": "Home",
    "ranking": "Ranking",
    "system": "System",
    "compare": "Compare",
    "errors": "Errors",
    "crosslingual": "Cross-lingual",
    "score": "Score a file",
    "benchmarks": "Benchmarks",
}
if all(map(find_spec, ["sentencex", "torch", "transformers"])):
    PAGES["try_it"] = "Try it"
HOSTED_PAGES = {"ranking": "Ranking", "submit": "Submit", "rules": "Rules"}

st.set_page_config(page_title="mwebench", layout="wide")
widgets.add_styles()
titles = HOSTED_PAGES if server.hosts_a_task() else PAGES
pages = [st.Page(f"views/{name}.py", title=title) for name, title in titles.items()]
page = st.navigation(pages, position="top")
with address.keeping_choices(page.url_path), widgets.showing_problems():
    page.run()
