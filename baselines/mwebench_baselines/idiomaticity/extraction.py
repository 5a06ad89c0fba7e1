"""The features of Itkonen, Tiedemann and Creutz (2022), section 3.3."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mwebench.base.arrays import Floats
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.locating import locate
from mwebench_baselines.idiomaticity.models import MASK, Candidates, Models
from mwebench_baselines.idiomaticity.surface import is_capitalised, is_quoted
from mwebench_baselines.settings import OFF

Columns = dict[str, Floats]

NAMES = (
    *("Hassub", "Top score", "Short", "FoundScore", "FoundIdx"),
    *("Top score 1", "FS", "Top score 2", "SS"),
    *("Sentiment", "Trans", "Prevdiff", "Nextdiff", "MWEdiff", "Quotes", "Caps"),
)
_NOT_FOUND = 10
_TARGETS = {"GL": "glg", "PT": "por", "ES": "spa", "FR": "fra", "IT": "ita", "RO": "ron"}


def extract(uses: Sequence[Use], config: Any, models: Models) -> Columns:
    """Every feature whose models `config` names and has not switched off."""

    def named(setting: str) -> str | None:
        return None if (name := getattr(config, setting, OFF)) == OFF else name

    columns = surface(uses)
    if masker := named("masker"):
        columns |= substitution(uses, masker, models) | part_substitution(uses, masker, models)
    if sentiment := named("sentiment"):
        columns["Sentiment"] = models.neutrality(sentiment, [use.target for use in uses])
    if (out := named("from_english")) and (back := named("to_english")):
        columns["Trans"] = back_translation(uses, out, back, models)
    if embedder := named("embedder"):
        columns |= similarities(uses, embedder, models)
    return {name: columns[name] for name in NAMES if name in columns}


def surface(uses: Sequence[Use]) -> Columns:
    """Whether each expression is in quotes, and whether it is capitalised."""
    found = [(use.target, locate(use.mwe, use.target)) for use in uses]
    return {
        "Quotes": np.array([is_quoted(*one) for one in found], float),
        "Caps": np.array([is_capitalised(*one) for one in found], float),
    }


def _fill(uses: Sequence[Use], part: int | None, name: str, models: Models) -> list[Candidates]:
    """Candidates for the expression or one of its parts; none where it cannot be located."""
    masked = {}
    for at, use in enumerate(uses):
        if found := locate(use.mwe, use.target):
            start, end = found[:2] if part is None else found.parts[part]
            before, after = (
                text.replace(MASK, " ") for text in (use.target[:start], use.target[end:])
            )
            masked[at] = before + MASK + after
    filled = dict(zip(masked, models.fill_masks(name, list(masked.values())), strict=True))
    return [filled.get(at, []) for at in range(len(uses))]


def _parts(use: Use) -> list[str]:
    found = locate(use.mwe, use.target)
    return [use.target[start:end].casefold() for start, end in found.parts] if found else []


def _is_word(candidate: str) -> bool:
    return bool(re.fullmatch(r"\w{3,}", candidate))


def substitution(uses: Sequence[Use], name: str, models: Models) -> Columns:
    """The features from masking the whole expression."""
    rows = []
    for use, candidates in zip(uses, _fill(uses, None, name, models), strict=True):
        parts = _parts(use)
        valid = [
            (at, word, score) for at, (word, score) in enumerate(candidates, 1) if _is_word(word)
        ]
        found = [(score, at) for at, word, score in valid if word.casefold() in parts]
        short = sum(len(word) < 3 for word, _ in candidates)
        top = candidates[0][1] if candidates else 0
        rows.append((bool(found), top, short, *(found[0] if found else (-1, _NOT_FOUND))))
    return dict(zip(NAMES[:5], np.array(rows, float).T, strict=True))


def part_substitution(uses: Sequence[Use], name: str, models: Models) -> Columns:
    """The features from masking the expression's first word, and then its last."""
    columns: Columns = {}
    for part, names in ((0, ("Top score 1", "FS")), (-1, ("Top score 2", "SS"))):
        rows = []
        for use, candidates in zip(uses, _fill(uses, part, name, models), strict=True):
            others = [one for one in candidates if one[0].casefold() != _parts(use)[part]]
            long = [score for word, score in others if len(word) >= 3]
            rows.append((long[0] if long else 0, len(others) - len(long)))
        columns |= zip(names, np.array(rows, float).T, strict=True)
    return columns


def back_translation(uses: Sequence[Use], out: str, back: str, models: Models) -> Floats:
    """Whether the expression is still there after a trip through Portuguese, or English."""
    english = [at for at, use in enumerate(uses) if use.language not in _TARGETS]
    others = [at for at, use in enumerate(uses) if use.language in _TARGETS]
    pivots = models.translate(back, "to_english", [uses[at].target for at in others])
    texts = [f">>por<< {uses[at].target}" for at in english]
    texts += [
        f">>{_TARGETS[uses[at].language]}<< {text}" for at, text in zip(others, pivots, strict=True)
    ]
    romance = models.translate(out, "from_english", texts)
    returned = (
        models.translate(back, "to_english", romance[: len(english)]) + romance[len(english) :]
    )
    survives = np.zeros(len(uses))
    for at, text in zip(english + others, returned, strict=True):
        survives[at] = locate(uses[at].mwe, text) is not None
    return survives


def similarities(uses: Sequence[Use], name: str, models: Models) -> Columns:
    """The sentence's cosine with the previous one, with the next and with the expression."""
    fields = ("target", "previous", "next", "mwe")
    texts = [getattr(use, field) for field in fields for use in uses]
    vectors = models.embed(name, texts).reshape(len(fields), len(uses), -1)
    vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    similarity = (vectors[0] * vectors[1:]).sum(-1).astype(float)
    # A sentence with no context has no similarity; the model then uses the training mean.
    similarity[np.array([not text for text in texts[len(uses) :]]).reshape(3, -1)] = np.nan
    return dict(zip(("Prevdiff", "Nextdiff", "MWEdiff"), similarity, strict=True))
