"""What every result can do: become a data frame or text, and show itself in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mwebench.api.arguments import in_python_terms, speaking_python
from mwebench.base.extras import needing
from mwebench.base.faults import listed, quoted, refusal
from mwebench.render import table
from mwebench.render.formats import FORMATS, Document, html_body, render

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(content: Any, columns: Sequence[str] | None = None) -> "DataFrame":
    with needing("pandas", "to_frame()"):
        import pandas

    return pandas.DataFrame(content, columns=columns)


class Result(ABC):
    """A result is shown through the same `Document` as on the command line."""

    @abstractmethod
    def _document(self) -> Document: ...

    def to_dict(self) -> dict[str, Any]:
        """The content of `--format json`."""
        content = self._document().json
        assert content
        return dict(content())

    def to_frame(self) -> "DataFrame":
        """The rows and columns of `--format csv`, in a pandas DataFrame. Scores are 0 to 1."""
        records = self._document().records
        assert records
        found = records()
        return data_frame(table.as_json(found)["rows"], found.columns)

    def to_text(self, format: str = "table") -> str:
        """What the command prints in a format, such as "latex", "markdown" or "html"."""
        from click import unstyle

        if not isinstance(format, str) or format not in FORMATS:
            cause = f"there is no format {quoted(str(format))}"
            raise refusal(cause, f"Give one of {listed(FORMATS)}.")
        document = self._document()

        def tables() -> list[table.Table]:
            found = document.tables()
            return [one._replace(notes=list(map(in_python_terms, one.notes))) for one in found]

        with speaking_python():
            return unstyle(render(document._replace(tables=tables), format))

    def _html(self) -> str:
        return html_body(self._document())

    def _repr_html_(self) -> str:
        from mwebench.render.page import element, fragment

        notes = (element("p", note, "note") for note in getattr(self, "notes", ()))
        return fragment([self._html(), *notes])
