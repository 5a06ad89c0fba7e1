"""Typed settings: declaring them, and reading them from `--set` or TOML."""

import dataclasses
import math
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from mwebench.base.faults import Fault, listed, quoted, refuse_any
from mwebench_baselines.revisions import pinned, revision_of, split_revision

T = TypeVar("T")
OFF = "off"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def setting(
    default: T,
    doc: str,
    low: float = 0,
    high: float = math.inf,
    model: bool = False,
    since: tuple[int, ...] = (),
) -> T:
    """A field of a configuration. Numbers must be in `low..high`; `model` names a model.

    A setting that a later version adds, with a default that trains as before, gives that version
    as `since`. Runs that were finished without it are then still found.
    """
    about = {"doc": doc, "low": low, "high": high, "model": model, "since": since}
    return dataclasses.field(default=default, metadata=about)


def configure(config: type[T], given: Mapping[str, object]) -> T:
    """A configuration from text or from values of the right type."""
    fields = {field.name: field for field in dataclasses.fields(config)}  # type: ignore[arg-type]
    hints = typing.get_type_hints(config)
    values, faults = {}, []
    for key, value in given.items():
        name = key.replace("-", "_")
        if name not in fields:
            known = f"Its settings are {listed(fields, 40)}." if fields else "It has none."
            faults.append(Fault(f"the system has no setting {quoted(key)}", known))
            continue
        try:
            values[name] = _read(hints[name], value, fields[name].metadata)
        except ValueError as error:
            faults.append(Fault(f"{name} cannot be {quoted(str(value))}", f"Give {error}."))
    refuse_any(faults)
    return config(**values)


def _read(hint: Any, value: object, about: Mapping[str, Any]) -> object:
    text = str(value).strip()
    if type(None) in typing.get_args(hint):
        if value is None or text.lower() == "auto":
            return None
        hint = typing.get_args(hint)[0]
    if typing.get_origin(hint) is Literal:
        if text not in typing.get_args(hint):
            raise ValueError(f"one of {', '.join(typing.get_args(hint))}")
        return text
    if hint is bool:
        if text.lower() not in _TRUTH:
            raise ValueError("true or false")
        return _TRUTH[text.lower()]
    if hint not in (int, float):
        try:
            return msgspec.convert(
                text if isinstance(value, str | Path) else value, hint, strict=False
            )
        except msgspec.ValidationError as error:
            raise ValueError("text" if hint is str else f"a value of the type {hint}") from error
    low, high = about.get("low", -math.inf), about.get("high", math.inf)
    try:
        if low <= (number := hint(text)) <= high and math.isfinite(number):
            return number
    except ValueError:
        pass
    limit = "" if high == math.inf else f" to {high}"
    raise ValueError(f"a {'whole ' if hint is int else ''}number from {low}{limit}")


def spelt(value: object) -> str:
    """A value as `--set` takes it."""
    return (
        "auto" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )


def changed(config: Any) -> dict[str, Any]:
    """The settings that are not at their defaults."""
    values = ((field, getattr(config, field.name)) for field in dataclasses.fields(config))
    return {field.name: value for field, value in values if value != field.default}


def in_each_version(config: Any) -> list[dict[str, Any]]:
    """The settings' values; then, version by version, less those added since that are unchanged."""
    values, changes = dataclasses.asdict(config), changed(config)
    added = {f.name: f.metadata.get("since", ()) for f in dataclasses.fields(config)}
    return [values] + [
        {key: value for key, value in values.items() if added[key] < version or key in changes}
        for version in sorted(set(added.values()) - {()}, reverse=True)
    ]


def model_key(name: str) -> str:
    """What changes when a model does: its revision on the hub, or the times of a folder's files."""
    files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    return repr([pinned(name), *((path.name, path.stat().st_mtime_ns) for path in files)])


def revisions(config: Any) -> dict[str, str]:
    """The commit of each model of the hub that a configuration uses, by the model's name."""
    return {name: commit for name in models(config).values() if (commit := revision_of(name))}


def at_revisions(config: Any, commits: Mapping[str, str]) -> Any:
    """The configuration, with its models fixed at the commits that `revisions` gave."""
    fixed = {
        key: f"{split_revision(name)[0]}@{commits[name]}"
        for key, name in models(config).items()
        if name in commits
    }
    return dataclasses.replace(config, **fixed)


def models(config: Any) -> dict[str, str]:
    """The pretrained models that a configuration uses, by setting."""
    named = {
        field.name: getattr(config, field.name)
        for field in dataclasses.fields(config)
        if field.metadata.get("model") or field.name == "encoder"
    }
    unused = getattr(config, "unused_models", ())
    return {key: name for key, name in named.items() if name != OFF and key not in unused}


def substitutions(config: Any) -> dict[str, str]:
    """What stands in for each of the paper's models that is replaced or switched off."""
    about = {field.name for field in dataclasses.fields(config) if field.metadata.get("model")}
    return {name: value for name, value in changed(config).items() if name in about}
