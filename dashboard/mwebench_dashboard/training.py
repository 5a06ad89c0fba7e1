"""Entries that differ only in the languages that they were trained on, for Cross-lingual."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import PurePath
from typing import Any

from mwebench.results.entry import Entry

REGIMES = {
    "mono": "a model for each language, trained on that language alone",
    "all": "one model, trained on all the languages",
    "heldout": "a model for each language, trained on every language but that one",
    "pooled": "trained on the benchmark's data and on further corpora",
}
_THESIS = "Thesis: "
_ENCODERS = {
    "bert-base-multilingual-cased": "mBERT",
    "xlm-roberta-base": "XLM-R",
    "mdeberta-v3-base": "mDeBERTa",
}


def _configuration(entry: Entry) -> Mapping[str, Any]:
    """Only the entries that mwebench trained have one."""
    found = entry.system.get("configuration")
    return found if isinstance(found, dict) else {}


def _encoder(entry: Entry) -> str:
    return PurePath(str(entry.system.get("encoder") or "")).name


def regime_of(entry: Entry) -> str | None:
    """One of `REGIMES`, or None if that is not known."""
    regime = entry.system.get("regime")
    if not (isinstance(regime, str) and regime in REGIMES):
        return None
    return "pooled" if entry.system.get("extra") and regime != "heldout" else regime


def _family_name(entry: Entry) -> str:
    if entry.origin == "reported":
        return f"{entry.name.rpartition(',')[0]} on {entry.board}"
    parts = (entry.system.get("system", entry.name), _encoder(entry), entry.system.get("extra"))
    return f"{', '.join(map(str, filter(None, parts)))} on {entry.board}"


def _same_settings(a: Entry, b: Entry) -> bool:
    ours, theirs = _configuration(a), _configuration(b)
    return all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())


def _shipped_first(entries: Iterable[Entry]) -> list[Entry]:
    """So that saving a run never changes what a name stands for."""
    return sorted((one for one in entries if one.scores), key=lambda one: one.origin == "stored")


def families(entries: Iterable[Entry]) -> dict[str, dict[str, Entry]]:
    """Each system's entries by regime. A run with other settings starts a numbered family."""
    found: dict[str, dict[str, Entry]] = {}
    for entry in _shipped_first(entries):
        if not (regime := regime_of(entry)):
            continue
        for number in count(1):
            name = _family_name(entry) + (f" ({number})" if number > 1 else "")
            family = found.setdefault(name, {})
            if regime not in family and all(_same_settings(entry, o) for o in family.values()):
                family[regime] = entry
                break
    return {name: {r: one[r] for r in REGIMES if r in one} for name, one in found.items()}


def _grid_row(entry: Entry) -> str | None:
    if entry.origin == "reported":
        return entry.name.removeprefix(_THESIS) if "regime" in entry.system else None
    settings = _configuration(entry)
    if entry.system.get("system") != "bert" or not settings or entry.system.get("extra"):
        return None
    languages = "+".join(entry.system.get("train_languages") or ["EN", "PT"]).lower()
    down = "_down" if settings.get("downsample") else ""
    return f"{_ENCODERS.get(_encoder(entry), _encoder(entry))}, {languages}{down}"


def grid_rows(entries: Iterable[Entry]) -> dict[str, Entry]:
    """The entries that belong in the thesis's Table 5.1, named as its rows are."""
    rows: dict[str, Entry] = {}
    for entry in _shipped_first(entries):
        if row := _grid_row(entry):
            rows[f"{row} ({entry.name})" if row in rows else row] = entry
    return dict(sorted(rows.items()))
