"""Controls whose values live in the page's address, so that links, Back and Forward all work.

A run reads every choice from the address. When it ends, the defaults that it used are written into
the address as well, so that a copied link shows the same thing whatever is saved later.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from mwebench.base.faults import InputError, quoted, refusal

T = TypeVar("T")

_CHANGED = "changed"
"""In the address while a visitor's change is drawn, since other choices may no longer fit it."""

# Streamlit adds a step to the history for each write to the address; this adds none. It leaves
# alone a visitor who has moved on, and `run` makes it new, so that the browser runs it each time.
_COMPLETE = """<script>{{ // {run}
const pairs = query => [...new URLSearchParams(query)], isOurs = ([key]) => !/^embed/.test(key);
const now = pairs(location.search);
const isUnmoved = `${{now.filter(isOurs).sort()}}` === `${{pairs("{given}").sort()}}`;
if (isUnmoved && location.pathname.endsWith("/{path}")) history.replaceState(null, "",
  "?" + new URLSearchParams([...pairs("{complete}"), ...now.filter(pair => !isOurs(pair))]));
}}</script>"""


@contextmanager
def keeping_choices(path: str) -> Iterator[None]:
    """Put around the page at `path`. `view` is its choices, and `carried` those of earlier pages."""
    state = st.session_state
    given = {key: st.query_params.get_all(key) for key in st.query_params}
    state.view = {key: texts for key, texts in given.items() if key != _CHANGED}
    state.carried = state.get("carried", {})
    state.runs = state.get("runs", 0) + 1
    yield
    if complete := urlencode(state.view, doseq=True):
        script = _COMPLETE.format(
            run=state.runs, path=path, given=urlencode(given, doseq=True), complete=complete
        )
        st.html(script, unsafe_allow_javascript=True)


def wished(key: str) -> list[str]:
    """What the address says of a choice or, on a page opened from the menu, what was last chosen."""
    if st.query_params:
        return st.query_params.get_all(key)
    return list(st.session_state.carried.get(key, []))


def _is_link() -> bool:
    """A link's choices are shown or refused. Any others give way to a default if they do not fit."""
    return bool(st.query_params) and _CHANGED not in st.query_params


def _keep(key: str, texts: Sequence[str]) -> None:
    st.session_state.view[key] = st.session_state.carried[key] = list(filter(None, texts))


def _step(key: str, resets: Sequence[str]) -> None:
    """Add the visitor's change to the browser's history."""
    state = st.session_state
    _keep(key, state[key] if isinstance(state[key], list) else [state[key]])
    for other in resets:
        _keep(other, [])
    st.query_params.from_dict({**{k: v for k, v in state.view.items() if v}, _CHANGED: key})


def _bound(key: str, value: object, resets: Sequence[str] = ()) -> dict[str, Any]:
    st.session_state[key] = value
    return {"key": key, "on_change": _step, "args": (key, resets)}


def _unknown(label: str, wish: str) -> InputError:
    cause = f"This link asks for {quoted(wish, 100)} as “{label}”, which is not here"
    return refusal(cause, "Choose from that list.")


def _matching(wish: str, spellings: Mapping[str, str]) -> str | None:
    """The option that a wish spells exactly or, failing that, in another case."""
    alike = (text for spelling, text in spellings.items() if spelling.lower() == wish.lower())
    return spellings.get(wish) or next(alike, None)


def choose(
    place: Any,
    label: str,
    key: str,
    options: Iterable[T],
    name: Callable[[T], str] = str,
    default: T | None = None,
    spellings: Callable[[T], Sequence[str]] = lambda _: (),
    resets: Sequence[str] = (),
) -> T:
    """One of the options, which a link may give by its `name` or any of its `spellings`.

    The address gets the first spelling. A change here clears the choices in `resets`.
    """
    named = {name(option): option for option in options}
    known = {one: text for text in reversed(named) for one in spellings(named[text])}
    wish = next(reversed(wished(key)), "")
    text = _matching(wish, known | {text: text for text in named})
    if not text and not (wish and _is_link()):
        text = next((text for text in named if named[text] == default), next(iter(named)))
    place.selectbox(label, list(named), **_bound(key, text, resets))
    if not text:
        raise _unknown(label, wish)
    _keep(key, [*spellings(named[text]), text][:1])
    return named[text]


def choose_or_all(place: Any, label: str, key: str, options: Sequence[str]) -> list[str]:
    """A filter: one of the options in a list, or an empty list for all."""
    chosen = choose(
        place, label, key, ["", *options], lambda name: name or "All", "", lambda o: [o]
    )
    return [chosen] if chosen else []


def choose_several(
    place: Any, label: str, key: str, options: Sequence[str], placeholder: str
) -> list[str]:
    known = {option: option for option in options}
    wishes = (part for wish in wished(key) for part in wish.split(",") if part)
    found = {wish: _matching(wish, known) for wish in wishes}
    chosen = list(dict.fromkeys(filter(None, found.values())))
    place.multiselect(label, options, placeholder=placeholder, **_bound(key, chosen))
    for wish, option in found.items():
        if not option and _is_link():
            raise _unknown(label, wish)
    _keep(key, chosen)
    return chosen


def enter_text(place: Any, label: str, key: str) -> str:
    text = next(reversed(wished(key)), "")
    place.text_input(label, **_bound(key, text))
    _keep(key, [text])
    return text
