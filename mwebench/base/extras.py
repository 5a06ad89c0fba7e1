"""Turn a missing optional dependency into the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from mwebench.base.faults import refusal


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'In your clone of mwebench, run `pip install ".[{extra}]"`.'
        raise refusal(f"{what} needs {error.name}, from the {extra} extra", remedy) from error
