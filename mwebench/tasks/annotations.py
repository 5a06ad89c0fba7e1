"""What one file marks in each of its examples, in terms that suit every task."""

from collections.abc import Sequence
from typing import NamedTuple

from mwebench.tasks.outcomes import CORRECT, Mark, Outcome

WEAK_SLICE = "weak"
"""Among the slices of a mark that exact-match scores leave out."""

NO_LEMMAS_SLICE = "no_lemmas"
"""Among the slices of a mark whose `lemmas` are only its forms."""


class Annotated(NamedTuple):
    """One example. `unit` is a sentence's number or a row's ID.

    `key` is equal for the same example in two files, and `id` tells apart those that share one.
    A mark with no positions labels the whole example. One that `is_open` is not annotated to
    the end. Examples of one `group` are resampled together.
    """

    unit: int | str
    language: str
    key: tuple[str, ...]
    tokens: Sequence[str]
    marks: Sequence[Mark]
    id: str = ""
    is_open: bool = False
    group: str = ""

    def outcome(self, mark: Mark) -> Outcome:
        """A mark in its sentence, in the form that is filtered and shown."""
        return Outcome(CORRECT, self.language, self.unit, self.tokens, mark, None)


class Merged(NamedTuple):
    """An example of a merged file: the one at `place` in the file numbered `file`, from 0.

    It has the `agreed` marks. The words at `open_positions` are left for an adjudicator, and
    `remarks` say why.
    """

    file: int
    place: int
    agreed: Sequence[Mark]
    open_positions: Sequence[int] = ()
    remarks: Sequence[str] = ()
