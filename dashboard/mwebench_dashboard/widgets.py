"""Controls and displays. Streamlit reads most text as Markdown, so users' text goes through these."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from mwebench.base.faults import InputError
from mwebench.render.formats import render
from mwebench.render.table import Percent, Table, shown
from mwebench.results.catalogue import Key, boards_of
from mwebench.results.entry import Board
from mwebench.tasks.outcomes import Mark, Outcome
from mwebench_dashboard import server

T = TypeVar("T")

_PAGE = 20
_USUAL_BOARD = Board("parseme-1.2", "test")
_STYLES = """<style>
.block-container { max-width: 1300px; padding: 5rem 2.5rem; }
.answer { font-size: 1.35rem; font-weight: 600; line-height: 1.4; margin: .3rem 0; }
.aside, .case header, .case th { opacity: .75; font-size: .88rem; font-weight: 400; }
.aside { margin: 0; }
.problem { white-space: pre-wrap; padding: .8rem 1rem; border-radius: .5rem; background: #D55E0026; }
.case { padding: .55rem 0; border-top: 1px solid #8884; }
.case table { width: 100%; border-collapse: collapse; }
.case th { width: 13rem; text-align: start; vertical-align: baseline; padding-right: 1rem; }
.case td { line-height: 1.75; text-align: start; }
.case mark { color: inherit; font-weight: 600; padding: .05em .25em; border-radius: .25em; }
.case mark.gold { background: #E69F0045; border-bottom: 2px solid #E69F00; }
.case mark.predicted { background: #56B4E945; border-bottom: 2px dashed #0072B2; }
.case .gap { text-decoration: underline dotted #888; text-underline-offset: .35em; }
</style>"""


def add_styles() -> None:
    st.html(_STYLES)


def answer(text: str) -> None:
    st.html(f'<p class="answer">{escape(text)}</p>')


def aside(*lines: str) -> None:
    if lines:
        coded = (re.sub("`(mwebench [^`]+)`", r"<code>\1</code>", escape(line)) for line in lines)
        st.html("".join(f'<p class="aside">{line}</p>' for line in coded))


@contextmanager
def showing_problems() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.html(f'<div class="problem" role="alert">{escape(str(error))}</div>')


def table(found: Table, notes: bool = True) -> None:
    """Percentages stay numbers, so that the columns sort."""
    columns: dict[str, list[Any]] = {}
    settings: dict[str, Any] = {}
    for at, title in enumerate(found.columns):
        name, cells = title or " " * (at + 1), [row[at] for row in found.rows]
        if share := next((cell for cell in cells if isinstance(cell, Percent)), None):
            columns[name] = [
                100 * cell.value if isinstance(cell, Percent) else None for cell in cells
            ]
            settings[name] = st.column_config.NumberColumn(
                format="%+.1f" if share.signed else "%.1f", width=max(50, 20 + 7 * len(name))
            )
        elif all(cell is None or isinstance(cell, int) for cell in cells):
            columns[name] = cells
            settings[name] = st.column_config.NumberColumn(
                format="%,d", width=max(50, 20 + 7 * len(name))
            )
        else:
            columns[name] = ["" if cell is None else shown(cell, 1) for cell in cells]
            longest = max(map(len, [name, *columns[name]]))
            settings[name] = st.column_config.TextColumn(width=min(20 + 7 * longest, 800))
    height = 35 * (min(len(found.rows), 20) + 1) + 3
    st.dataframe(
        pd.DataFrame(columns),
        hide_index=True,
        column_config=settings,
        height=height,
        placeholder="",
    )
    aside(*(found.notes if notes else ()))


def downloads(csv: Callable[[], str], tables: Sequence[Table]) -> None:
    with st.container(horizontal=True):
        st.download_button(
            "CSV", csv, "mwebench.csv", "text/csv", on_click="ignore", icon=":material/download:"
        )
        st.download_button(
            "LaTeX",
            lambda: render(tables, "latex"),
            "mwebench.tex",
            on_click="ignore",
            icon=":material/download:",
        )


def choose(
    place: Any,
    label: str,
    key: str,
    options: Iterable[T],
    name: Callable[[T], str] = str,
    default: T | None = None,
) -> T:
    """A choice that follows the visitor from page to page, and is kept in the address."""
    named = {name(option): option for option in options}
    state, last = st.session_state, f"last {key}"
    usual = next((text for text, option in named.items() if option == default), next(iter(named)))
    wishes = (state.get(key), st.query_params.get(key), state.get(last))
    state[key] = next((wish for wish in wishes if wish in named), usual)
    state[last] = chosen = place.selectbox(label, list(named), key=key)
    if st.query_params.get(key, usual) != chosen:
        st.query_params[key] = chosen
    return named[chosen]


def choose_board(
    places: Sequence[Any], keys: Sequence[Key], preferred: Sequence[Key] = ()
) -> Board:
    boards = boards_of(keys)
    if not boards:
        hosted = "No scores are public yet. The Rules page says when they will be."
        usual = "Nothing is here yet. `mwebench score predictions.cupt --save NAME` adds a result."
        st.info(hosted if server.hosts_a_task() else usual)
        st.stop()
    names = dict.fromkeys(board.benchmark for board in boards)
    benchmark = choose(places[0], "Benchmark", "benchmark", names, default=_USUAL_BOARD.benchmark)
    own = [board for board in boards if board.benchmark == benchmark]
    if st.session_state.get("split is for", benchmark) != benchmark:
        for key in ("split", "last split"):
            st.session_state.pop(key, None)
        st.query_params.pop("split", None)
    st.session_state["split is for"] = benchmark
    label = "Phase" if server.hosts_a_task() else "Split"
    return choose(
        places[1],
        label,
        "split",
        own,
        lambda board: board.split,
        next((key.board for key in preferred if key.board in own), None),
    )


def scored_keys() -> list[Key]:
    """The entries that have predictions and scores."""
    catalogue = server.catalogue()
    keys = [key for key in catalogue.index() if key.origin != "reported"]
    found = []
    for board in boards_of(keys):
        entries = [
            e
            for e in catalogue.listing(board, {"mwe", "macro"})
            if e.scores and e.origin != "reported"
        ]
        entries.sort(key=lambda e: -(e.scores["ALL"][e.task.metrics.headline[0]].f1 or 0))
        found += [Key(board, entry.name, entry.origin) for entry in entries]
    return found


def labels(keys: Sequence[Key]) -> dict[Key, str]:
    """Names, with the origin where two entries share one."""
    first = {key.name: key for key in sorted(keys, key=lambda key: key.origin == "stored")}
    return {
        key: key.name if first[key.name] == key else f"{key.name} ({key.origin})" for key in keys
    }


def choose_entry(place: Any, label: str, key: str, keys: Sequence[Key], default: int = 0) -> Key:
    return choose(
        place, label, key, keys, labels(keys).__getitem__, keys[min(default, len(keys) - 1)]
    )


def page_of(items: Sequence[T]) -> Sequence[T]:
    pages = -(-len(items) // _PAGE)
    number = int(st.number_input(f"Page (of {pages:,})", 1, pages, width=160)) if pages > 1 else 1
    return items[(number - 1) * _PAGE : number * _PAGE]


def sentence_row(label: str, tokens: Sequence[str], mark: Mark | None, side: str) -> str:
    """Each MWE has a row of its own, so overlaps never collide. Its gaps are dotted."""
    inside = set(mark.positions if mark else ())
    gaps = range(min(inside), max(inside)) if inside else range(0)
    words = (
        f'<mark class="{side}">{word}</mark>'
        if at in inside
        else f'<span class="gap">{word}</span>'
        if at in gaps
        else word
        for at, word in enumerate(map(escape, tokens))
    )
    title = f"{label}: {mark.category}" if mark else label
    return f'<tr><th>{escape(title)}</th><td dir="auto">{" ".join(words)}</td></tr>'


def case(outcome: Outcome, remark: str, rows: Iterable[str]) -> str:
    where = (
        f"Sentence {outcome.unit}"
        if outcome.marks[0].positions
        else f"ID {outcome.unit}, {outcome.lemmas}"
    )
    heading = escape(" · ".join(filter(None, [where, remark])))
    return (
        f'<section class="case"><header>{heading}</header><table>{"".join(rows)}</table></section>'
    )
