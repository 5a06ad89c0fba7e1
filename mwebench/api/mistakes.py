"""Error analysis from Python."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from mwebench.analysis.mistakes import ErrorList, Filter, list_errors
from mwebench.analysis.outputs import OutputFinder
from mwebench.api import arguments
from mwebench.api.arguments import Data, Predictions, in_python_terms, speaking_python
from mwebench.api.display import Result
from mwebench.render.errors import errors_document, errors_html, errors_text
from mwebench.render.formats import Document
from mwebench.tasks.outcomes import Outcome

_SHOWN = 30


class Errors(Result):
    """The mistakes, each with its `kind`, `tokens`, `gold` and `predicted`; `totals` by kind."""

    def __init__(self, errors: ErrorList) -> None:
        self._errors = errors
        self.totals = errors.totals
        self.notes = list(map(in_python_terms, errors.notes))

    def __len__(self) -> int:
        return len(self._errors.mistakes)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._errors.mistakes)

    def __getitem__(self, at: int) -> Outcome:
        return self._errors.mistakes[at]

    def __repr__(self) -> str:
        from click import unstyle

        return unstyle(errors_text(self._errors, _SHOWN, ".to_text() lists all"))

    def _document(self) -> Document:
        return errors_document(self._errors)

    def _html(self) -> str:
        return errors_html(self._errors, _SHOWN)


def errors(
    predictions: Predictions,
    gold: Data | None = None,
    *,
    kind: str | Iterable[str] = (),
    slice: str | Iterable[str] = (),
    category: str | Iterable[str] = (),
    lemma: str | Iterable[str] = (),
    system_seed: int | None = None,
    train: Data | Iterable[Data] = (),
    benchmark: str | Path | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    truncated: bool = False,
) -> Errors:
    """The mistakes of a saved name, a file or predictions in memory, as `mwebench errors` lists them.

    `kind`, `slice`, `category` and `lemma` choose among them. The rest are `score`'s options.
    """
    with speaking_python():
        filters = {"kind": kind, "slice": slice, "category": category, "lemma": lemma}
        wanted = Filter(*(arguments.texts(name, value) for name, value in filters.items()))
        system_seed = arguments.number("system_seed", system_seed)
        finder = OutputFinder(*arguments.gold_options(gold, train, benchmark, lang, split))
        output = finder.only(arguments.marked(predictions, truncated))
        return Errors(list_errors(output, wanted, finder.spec.languages, system_seed))
