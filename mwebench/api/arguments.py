"""Python's arguments: checking them, and naming them where a remedy would name an option."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from numbers import Integral
from typing import Any

from mwebench.base.faults import quoted, refusal, rewording, with_options_as
from mwebench.base.sources import Readable, Source, is_readable
from mwebench.benchmarks.declaration import builtin
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.in_memory import are_token_lists, token_lists_as_file
from mwebench.tasks.interface import Truncated

Data = Readable | Iterable[Any]
"""A path, an open file, or sentences as the `conllu` package parses them; as the gold, also what
`dataset` returns."""

Predictions = Data | Iterable[Iterable[MWE]] | Mapping[Any, Any]
"""Also a folder or zip; a list of tags, strings or MWEs for each sentence; labels by ID; a pandas
Series or DataFrame; or a mapping from language to any of those."""

_FUNCTIONS = {
    "`mwebench results`": "mwebench.rank()",
    "`mwebench validate`": "Scorer.validate",
    "`mwebench score PRED --save NAME`": "mwebench.save",
}


def in_python_terms(text: str) -> str:
    """`--system-seed` becomes `system_seed=`. A command stays as it is, unless it has a function."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = [with_options_as(part, _argument) for part in parts[::2]]
    return "".join(_FUNCTIONS.get(part, part) for part in parts)


def _argument(option: str) -> str:
    return "replace=True" if option == "replace" else f"{option.replace('-', '_')}="


def speaking_python() -> AbstractContextManager[None]:
    return rewording(in_python_terms)


def text(name: str, value: object, paths: bool = False) -> Any:
    """An argument that is a string or None or, if `paths`, also a path."""
    if not (value is None or isinstance(value, str) or (paths and isinstance(value, os.PathLike))):
        raise refusal(f"{name} cannot be {quoted(repr(value))}", "Give a string.")
    return value


def texts(name: str, value: object) -> list[str]:
    """An argument that is one string, several or None."""
    if value is None or isinstance(value, str):
        return [value] if value else []
    items = list(value) if isinstance(value, Iterable) else [value]
    if not all(isinstance(item, str) for item in items):
        raise refusal(
            f"{name} cannot be {quoted(repr(value))}", "Give a string, or a list of them."
        )
    return list(map(str, items))


def number(name: str, value: object) -> int | None:
    """An argument that is a whole number or None."""
    if value is None:
        return None
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise refusal(f"{name} cannot be {quoted(repr(value))}", "Give a whole number.")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise refusal(f"{name} cannot be {quoted(repr(value))}", "Give True or False.")
    return value


def marked(predictions: object, truncated: object) -> object:
    """The predictions, marked if they are `truncated`. A file or a saved name cannot be."""
    is_marked = flag("truncated", truncated) and not is_readable(predictions)
    return Truncated(predictions) if is_marked else predictions


def gold_options(
    gold: object, train: object, benchmark: object, lang: object, split: object
) -> tuple[Source | None, list[Source], str | None, list[str], str | None]:
    """The checked arguments of `GoldSpec.of`. A `dataset` as the gold stands for its own."""
    if hasattr(type(gold), "_gold_spec"):
        if benchmark or lang or split:
            remedy = "Leave out --benchmark, --lang and --split."
            raise refusal("a dataset as the gold already says which split it is", remedy)
        spec = gold._gold_spec()  # type: ignore[attr-defined]
        benchmark = spec.benchmark and (spec.benchmark.path or spec.benchmark.name)
        gold, lang, split = spec.gold, spec.languages, spec.split
    elif isinstance(gold, str) and gold in builtin() and not os.path.isfile(gold):  # noqa: PTH113
        raise refusal(f"{gold} is a benchmark, not a gold file", f'Give benchmark="{gold}".')
    return (
        None if gold is None else source("gold", gold),
        sources("train", train),
        text("benchmark", benchmark, paths=True),
        texts("lang", lang),
        text("split", split),
    )


def source(name: str, value: Any) -> Source:
    """An argument that is `Data`."""
    if is_readable(value):
        return Source.of(value)
    if isinstance(value, Iterable) and are_token_lists(sentences := list(value)):
        return token_lists_as_file(sentences, name)
    remedy = "Give a path, an open file, or sentences that conllu has parsed."
    raise refusal(f"{name} cannot be {quoted(repr(value))}", remedy)


def sources(name: str, value: Any) -> list[Source]:
    """An argument that is `Data`, a list of such, or None."""
    if value is None:
        return []
    items = [value] if is_readable(value) or not isinstance(value, Iterable) else list(value)
    return [source(name, item) for item in ([items] if are_token_lists(items) else items)]
