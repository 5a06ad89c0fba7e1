"""TOML and JSON files, checked by msgspec against the types that describe them."""

import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mwebench.base.faults import refusal
from mwebench.base.sources import Source

T = TypeVar("T")


def typed(content: object, kind: type[T], remedy: str, file: str | None = None) -> T:
    """Plain dictionaries and lists as a `kind`, or a refusal that names the wrong value."""
    try:
        return msgspec.convert(content, kind, builtin_types=(datetime, date, time))
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace(" - at ", " at ")
        raise refusal(problem[:1].lower() + problem[1:300], remedy, file) from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Source.of(path).text())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise refusal(f"this is not TOML ({error})", "Correct it.", str(path)) from error


def read_json(path: Path, kind: type[T], remedy: str) -> T:
    try:
        content = msgspec.json.decode(Source.of(path).text())
    except (msgspec.DecodeError, RecursionError) as error:
        raise refusal(f"this is not JSON ({error})", remedy, str(path)) from error
    return typed(content, kind, remedy, str(path))
