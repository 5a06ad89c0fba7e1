"""Read an experiment's TOML file into cells, and narrow them. docs/experiments.md has its keys."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.languages import language_codes
from mwebench.base.typed_files import read_toml
from mwebench.benchmarks.declaration import find_benchmark
from mwebench_baselines import settings
from mwebench_baselines.revisions import cached_revision
from mwebench_baselines.running.datasets import Dataset
from mwebench_baselines.running.planning import plan, target_languages
from mwebench_baselines.running.request import Request

BUNDLED = Path(__file__).with_name("bundled")

_AXES = ("system", "benchmark", "split", "regime", "train_lang", "encoder")
_ROW_KEYS = (*_AXES, "lang", "extra", "set", "seeds", "name", "label", "paper", "paper_split")
_TOP_KEYS = ("title", "notes", "metrics", "rows")


@dataclass(frozen=True)
class Cell:
    """One row of the table: a request for each seed, and the reported entry to set beside it."""

    requests: Sequence[Request]
    label: str | None = None
    paper: str | None = None
    paper_split: str | None = None

    def changed(self, **changes: Any) -> "Cell":
        return replace(self, requests=[replace(one, **changes) for one in self.requests])


@dataclass(frozen=True)
class Grid:
    title: str
    cells: Sequence[Cell]
    metrics: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Narrowing:
    languages: Sequence[str] = ()
    encoders: Sequence[str] = ()
    seeds: Sequence[int] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    at_hand: bool = False


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.toml"))}


def read_grid(name: str) -> Grid:
    if name not in bundled() and not Path(name).is_file():
        remedy = f"Give a .toml file, or one of {listed(bundled())}."
        raise refusal(f"there is no experiment {quoted(name)}", remedy)
    path = bundled().get(name, Path(name))
    table = read_toml(path)
    defaults = {key: value for key, value in table.items() if key not in _TOP_KEYS}
    try:
        rows = [
            defaults | row | {"set": defaults.get("set", {}) | row.get("set", {})}
            for row in table.get("rows", [{}])
        ]
        cells = [cell for row in rows for cell in _cells(row, str(path))]
    except (TypeError, AttributeError) as error:
        cause = f"a value has the wrong type ({error})"
        raise refusal(cause, "See docs/experiments.md.", str(path)) from error
    metrics, notes = (list(map(str, _each(table.get(key, [])))) for key in ("metrics", "notes"))
    return Grid(str(table.get("title", path.stem)), cells, metrics, notes)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _cells(row: Mapping[str, Any], file: str) -> Iterator[Cell]:
    """A list of values for an axis or a setting makes a cell for each."""
    if unknown := [key for key in row if key not in _ROW_KEYS]:
        raise refusal(
            f"there is no key {listed(unknown)}",
            f"The keys are {listed(_ROW_KEYS + _TOP_KEYS)}.",
            file,
        )
    if missing := [key for key in ("system", "benchmark") if key not in row]:
        raise refusal(f"a row has no {listed(missing)}", "Name it there or at the top.", file)
    seeds = _each(row.get("seeds", 0))
    if not seeds or not all(type(seed) is int for seed in seeds):
        raise refusal("seeds must be whole numbers", "Write them as seeds = [0, 1, 2].", file)
    axes = {key: _each(row[key]) for key in _AXES if key in row}
    axes |= {key: _each(values) for key, values in row["set"].items()}
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        fixed = {key: str(chosen.pop(key)) for key in _AXES[:4] if key in chosen}
        request = Request(
            **fixed,  # type: ignore[arg-type]
            lang=language_codes(row.get("lang")),
            train_lang=language_codes(chosen.pop("train_lang", None)),
            extra=list(map(str, _each(row.get("extra", [])))),
            settings=chosen,
            name=row.get("name"),
        )
        requests = [replace(request, seed=seed) for seed in dict.fromkeys(seeds)]
        yield Cell(requests, row.get("label"), row.get("paper"), row.get("paper_split"))


def narrowed(grid: Grid, how: Narrowing) -> Grid:
    """The part of a grid that is asked for, with a note for each way in which it is narrowed."""
    known = {f.name for cell in grid.cells for f in dataclasses.fields(cell.requests[0].config)}
    if unknown := [key for key in how.settings if key.replace("-", "_") not in known]:
        raise refusal(
            f"no system here has the setting {listed(unknown)}", "See `mwebench systems`."
        )
    cells = [cell for cell in (_narrow(cell, how) for cell in grid.cells) if cell]
    if not cells:
        raise refusal("nothing is left of the grid", "`--dry-run` without narrowing shows it.")
    notes = list(grid.notes)
    if len(cells) < len(grid.cells):
        notes.append(f"Narrowed to {len(cells)} of the grid's {len(grid.cells)} rows.")
    originals = {tuple(cell.requests[0].lang) for cell in grid.cells}
    if fewer := {
        code
        for c in cells
        if tuple(c.requests[0].lang) not in originals
        for code in c.requests[0].lang
    }:
        notes.append(
            f"Narrowed to {listed(sorted(fewer))}, "
            "so averages and pooled training differ from the paper's."
        )
    if how.seeds:
        notes.append(f"Narrowed to the seeds {listed(how.seeds)}.")
    replaced = {
        item for c in cells for item in settings.substitutions(c.requests[0].config).items()
    }
    notes += [f"Not the paper's model: {key} is {value}." for key, value in sorted(replaced)]
    return replace(grid, cells=cells, notes=notes)


def _narrow(cell: Cell, how: Narrowing) -> Cell | None:
    request = cell.requests[0]
    fields = {f.name for f in dataclasses.fields(request.config)}
    own = {key: value for key, value in how.settings.items() if key.replace("-", "_") in fields}
    cell = cell.changed(settings={**request.settings, **own})
    if how.seeds:
        cell = replace(cell, requests=[replace(cell.requests[0], seed=seed) for seed in how.seeds])
    config = cell.requests[0].config
    models = settings.models(config)
    if hasattr(config, "is_possible") and not config.is_possible:
        return None
    encoder = models.get("encoder")
    if encoder and how.encoders and not {encoder, Path(encoder).name} & set(how.encoders):
        return None
    if how.at_hand and not all(map(model_is_here, models.values())):
        return None
    benchmark = find_benchmark(request.benchmark or "")
    usable = [
        code for code in benchmark.languages if code in (how.languages or benchmark.languages)
    ]
    if how.at_hand:
        usable = [code for code in usable if _has_data(request, code)]
    if len(usable) == len(benchmark.languages):
        return cell
    targets = [code for code in target_languages(request) if code in usable]
    pool = [code for code in request.train_lang or benchmark.languages if code in usable]
    if request.settled_regime == "mono" or request.task.mixes_languages:
        pool = list(request.train_lang)
    elif request.settled_regime == "heldout" and not request.extra:
        targets = [code for code in targets if set(pool) - {code}]
    return cell.changed(lang=targets, train_lang=pool) if targets else None


def _has_data(request: Request, language: str) -> bool:
    if request.task.mixes_languages or language not in target_languages(replace(request, lang=())):
        return request.task.mixes_languages
    alone = replace(request, lang=[language], regime="all", train_lang=[], extra=[])
    datasets: list[Dataset] = [one for job in plan(alone) for one in job.datasets]
    return all(
        file.path.is_file() for one in datasets if one.language == language for file in one.files
    )


def model_is_here(name: str) -> bool:
    return Path(name).is_dir() or cached_revision(name) is not None
