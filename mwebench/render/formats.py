"""The registry of output formats. A result is a `Document`, and each format renders any."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mwebench.render import table
from mwebench.render.table import Table


class Document(NamedTuple):
    """A result's views, each made only if it is asked for.

    `tables` are for reading, `records` is one long table for programs, and `json` the content
    of the JSON. `terminal`, `official` and `html` are text that stands in for the tables.
    """

    tables: Callable[[], Sequence[Table]]
    records: Callable[[], Table] | None = None
    json: Callable[[], Mapping[str, Any]] | None = None
    terminal: Callable[[], str] | None = None
    official: Callable[[], str] | None = None
    html: Callable[[], str] | None = None


def _by_table(write: Callable[[Table], str]) -> Callable[[Document], str]:
    return lambda document: "\n".join(map(write, document.tables()))


def _terminal(document: Document) -> str:
    return document.terminal() if document.terminal else _by_table(table.terminal)(document)


def _json(document: Document) -> str:
    import json

    content = (
        document.json()
        if document.json
        else {"tables": list(map(table.as_json, document.tables()))}
    )
    return json.dumps({"format_version": 1, **content}, indent=2, ensure_ascii=False) + "\n"


def _csv(document: Document) -> str:
    return table.csv(document.records()) if document.records else _by_table(table.csv)(document)


def html_body(document: Document) -> str:
    """Its HTML with no page around it, for `page.fragment` or `page.page`."""
    return document.html() if document.html else _by_table(table.html)(document)


def _html(document: Document) -> str:
    from mwebench.render.page import page

    return page("mwebench", [html_body(document)])


def _latex(document: Document) -> str:
    from mwebench.render.latex import latex

    return latex(document.tables())


def _official(document: Document) -> str:
    return document.official() if document.official else _terminal(document)


FORMATS: dict[str, Callable[[Document], str]] = {
    "table": _terminal,
    "json": _json,
    "markdown": _by_table(table.markdown),
    "html": _html,
    "latex": _latex,
    "csv": _csv,
    "official": _official,
}


def render(content: Document | Sequence[Table], form: str) -> str:
    """A document, or some plain tables, in one of `FORMATS`."""
    tables: Any = content
    return FORMATS[form](content if isinstance(content, Document) else Document(lambda: tables))
