"""Progress bars with the time left. They are drawn only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich import progress as bars
from rich.console import Console

_console = Console(stderr=True)
_is_hidden = ContextVar("is_hidden", default=False)


@contextmanager
def hidden() -> Iterator[None]:
    """Draw no bar that starts in the block, as for one batch of a longer job."""
    token = _is_hidden.set(True)
    try:
        yield
    finally:
        _is_hidden.reset(token)


@contextmanager
def progress(label: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yields the function that advances the bar."""
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    is_off = _is_hidden.get() or not _console.is_terminal
    with bars.Progress(
        *columns, console=_console, transient=True, redirect_stdout=False, disable=is_off
    ) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda steps: bar.advance(task, steps)
