"""Refusals: what is wrong with an input, where, and what to do about it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

MAX_FAULTS = 20


class Fault(NamedTuple):
    """One thing wrong with one input."""

    cause: str
    remedy: str = ""
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = [self.file] if self.file else []
        if self.line:
            place.append(f"line {self.line}")
        prefix = ", ".join(place) + ": " if place else ""
        return printable(f"{prefix}{self.cause}. {self.remedy}".rstrip())


class InputError(ValueError):
    """Input that is refused. `faults` holds the independent faults found in it."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        lines = [str(fault) for fault in self.faults[:MAX_FAULTS]]
        if len(self.faults) > MAX_FAULTS:
            lines.append(f"Only the first {MAX_FAULTS} faults are shown.")
        return "\n".join(lines)


def refusal(
    cause: str, remedy: str = "", file: str | None = None, line: int | None = None
) -> InputError:
    """An error with a single fault."""
    return InputError(Fault(cause, remedy, file, line))


def refuse_any(faults: Sequence[Fault]) -> None:
    """Raise the faults of one file, if there are any, in the order of its lines."""
    if faults:
        raise InputError(*sorted(faults, key=lambda fault: fault.line or 0))


@contextmanager
def collecting(faults: list[Fault]) -> Iterator[None]:
    """Add the block's refusal to `faults`, so that independent ones can be raised together."""
    try:
        yield
    except InputError as error:
        faults += error.faults


def with_options_as(text: str, name: Callable[[str], str]) -> str:
    """Remedies and notes name the command line's options. Call each what `name` gives for it."""
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda option: name(option[1]), text)


@contextmanager
def rewording(reword: Callable[[str], str]) -> Iterator[None]:
    """Put the remedies of the block's refusal in the terms of another interface."""
    try:
        yield
    except InputError as error:
        faults = (fault._replace(remedy=reword(fault.remedy)) for fault in error.faults)
        raise InputError(*faults).with_traceback(error.__traceback__) from None


_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def printable(text: str) -> str:
    """Spell out control characters, so that a file cannot drive the terminal."""
    return text.translate(_ESCAPES)


def quoted(text: str, limit: int = 40) -> str:
    """A piece of the user's input, short enough for a message."""
    return f'"{text[:limit]}…"' if len(text) > limit else f'"{text}"'


def listed(items: Iterable[object], limit: int = 20) -> str:
    """`a, b and c`, cut short after `limit` items."""
    words = [str(item) for item in items]
    if len(words) > limit:
        words[limit:] = [f"{len(words) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    """`1 sentence`, `3 sentences`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
