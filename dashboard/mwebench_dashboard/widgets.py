"""Displays. Streamlit reads most text as Markdown, so users' text goes through these."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mwebench.base.faults import InputError
from mwebench.render import highlight, page
from mwebench.render.charts import Chart
from mwebench.render.formats import render
from mwebench.render.page import element
from mwebench.render.table import Table, html, shown
from mwebench_dashboard.wording import in_page_terms

T = TypeVar("T")

_ROWS = 50


class NothingToShow(Exception):
    """Ends a page with a plain message, where nothing is wrong."""


def add_styles() -> None:
    own = Path(__file__).with_name("style.css").read_text("utf-8")
    st.html(f"{highlight.STYLE}<style>{page.STYLE}{own}</style>")


def answer(*lines: str) -> None:
    st.html("".join(element("p", line, "answer") for line in lines))


def aside(*lines: str) -> None:
    if said := list(filter(None, map(in_page_terms, lines))):
        st.html("".join(element("p", line, "aside") for line in said))


@contextmanager
def showing_problems() -> Iterator[None]:
    try:
        yield
    except NothingToShow as message:
        st.html(element("p", str(message), "notice"))
    except InputError as error:
        problem = element("p", in_page_terms(str(error)), "problem")
        st.html(f'<div role="alert">{problem}</div>')


def chart(drawing: Chart) -> None:
    # `st.html` removes SVG. The chart has escaped its text for both HTML and Markdown.
    if drawing:
        st.markdown(f'<div class="mwebench">{drawing.html()}</div>', unsafe_allow_html=True)


def table(found: Table, notes: bool = True) -> None:
    """A long table comes in pages, with a search."""
    if found.title:
        st.html(element("h2", found.title, "title"))
    if len(found.rows) > _ROWS:
        key = f"table {found.title} {found.columns}"
        wanted = st.text_input("Find in this table", key=f"find {key}", width=320).casefold()
        rows = [
            row
            for row in found.rows
            if not wanted or any(wanted in shown(cell, 1).casefold() for cell in row)
        ]
        found = found._replace(rows=page_of(rows, "rows", _ROWS, key), rules=(), bold=())
    st.html(f'<div class="mwebench">{html(found._replace(title="", notes=()), 1)}</div>')
    aside(*(found.notes if notes else ()))


def page_of(items: Sequence[T], what: str, size: int = 20, key: str = "") -> Sequence[T]:
    """The items of one page. If there are more, a control that turns pages says so."""
    if len(items) <= size:
        return items
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = -(-len(items) // size)
        end = size * st.pagination(pages, key=f"page of {len(items)} {what} {key}")
        aside(f"{what.title()} {end - size + 1:,} to {min(end, len(items)):,} of {len(items):,}")
    return items[end - size : end]


def downloads(csv: Callable[[], str], tables: Callable[[], Sequence[Table]]) -> None:
    files = {"CSV": (csv, "csv"), "LaTeX": (lambda: render(tables(), "latex"), "tex")}
    with st.container(horizontal=True):
        for label, (content, suffix) in files.items():
            st.download_button(
                label, content, f"mwebench.{suffix}", on_click="ignore", icon=":material/download:"
            )


def controls(*widths: int, name: str = "") -> Sequence[DeltaGenerator]:
    """Places for a row of controls. A page's second row needs a `name`."""
    return st.container(key=f"controls{name}").columns(widths)
