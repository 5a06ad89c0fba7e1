"""Tell which of some formats a file is in."""

from collections.abc import Sequence
from typing import TypeVar

from mwebench.base.sources import Source
from mwebench.tasks.interface import Format

F = TypeVar("F", bound=Format)


def format_of(source: Source, formats: Sequence[F]) -> F | None:
    """The contents decide. The suffix breaks a tie, and speaks for a file that fits no format."""
    named = [form for form in formats if source.suffix in form.suffixes]
    fitting = (form for form in (*named, *formats) if form.recognises(source))
    return next(fitting, named[0] if named else None)
