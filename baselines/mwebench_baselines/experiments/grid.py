"""Read an experiment's TOML file into cells, and narrow them. docs/experiments.md has its keys."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.languages import language_codes
from mwebench.base.typed_files import read_toml, typed
from mwebench.benchmarks.declaration import Benchmark
from mwebench.stats.metrics import BY_CATEGORY
from mwebench_baselines import settings
from mwebench_baselines.revisions import cached_revision
from mwebench_baselines.running.planning import plan, targets_of
from mwebench_baselines.running.request import Request

BUNDLED = Path(__file__).with_name("bundled")

_AXES = ("system", "benchmark", "split", "regime", "train_lang", "encoder")
_REMEDY = "docs/experiments.md lists the keys of a grid."

Texts = str | list[str]


class _Row(Struct, forbid_unknown_fields=True):
    system: Texts | None = None
    benchmark: Texts | None = None
    split: Texts | None = None
    regime: Texts | None = None
    train_lang: str | list[Texts] | None = None
    encoder: Texts | None = None
    lang: Texts | None = None
    extra: Texts | None = None
    set: dict[str, Any] = {}
    seeds: int | list[int] | None = None
    name: str | None = None
    label: str | None = None
    paper: str | None = None
    paper_split: str | None = None


class _File(_Row):
    """The keys of a row that stand at the top hold for every row."""

    title: str | None = None
    notes: Texts = []
    metrics: Texts = []
    rows: list[_Row] = []


@dataclass(frozen=True)
class Cell:
    """One row of the table: a request for each seed, and the reported entry to set beside it."""

    requests: Sequence[Request]
    label: str | None = None
    paper: str | None = None
    paper_split: str | None = None

    @property
    def title(self) -> str:
        request = self.requests[0]
        return request.titled(self.label) if self.label else request.entry_name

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
    top = typed(read_toml(path), _File, _REMEDY, str(path))
    cells: list[Cell] = []
    for row in top.rows or [_Row()]:
        shared = {key: getattr(top, key) for key, own in structs.asdict(row).items() if own is None}
        cells += _cells(structs.replace(row, **shared, set=top.set | row.set), str(path))
    for cell, metric in product(cells, _each(top.metrics)):
        _check_metric(metric, cell.requests[0])
    return Grid(top.title or path.stem, cells, _each(top.metrics), _each(top.notes))


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _cells(row: _Row, file: str) -> Iterator[Cell]:
    """A list of values for an axis or a setting makes a cell for each."""
    if missing := [key for key in ("system", "benchmark") if not getattr(row, key)]:
        raise refusal(f"a row has no {listed(missing)}", "Name it there or at the top.", file)
    axes = {key: _each(value) for key in _AXES if (value := getattr(row, key)) is not None}
    axes |= {key.replace("-", "_"): _each(values) for key, values in row.set.items()}
    seeds = dict.fromkeys(_each(0 if row.seeds is None else row.seeds))
    if empty := [key for key, values in {**axes, "seeds": seeds}.items() if not values]:
        raise refusal(f"the list of {listed(empty)} is empty", "Give it a value.", file)
    if misplaced := [key for key in row.set if key in _AXES and key != "encoder"]:
        raise refusal(f"{listed(misplaced)} is no setting", "Move it out of `set`.", file)
    # Another benchmark or split is another board, where the same name will do.
    varied = [key for key, values in axes.items() if values[1:] and key not in _AXES[1:3]]
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        request = Request(
            **{key: chosen.pop(key) for key in _AXES[:4] if key in chosen},
            lang=language_codes(row.lang),
            train_lang=sorted(language_codes(chosen.pop("train_lang", None))),
            extra=_each(row.extra or []),
            settings=chosen,
            name=row.name,
            varied=varied,
        )
        requests = [replace(request, seed=seed) for seed in seeds]
        yield Cell(requests, row.label, row.paper, row.paper_split)


def _check_metric(name: str, request: Request) -> None:
    key, known = request.task.metrics.named(name), _benchmark(request).categories
    category = key.removeprefix(BY_CATEGORY).removeprefix("token:")
    if key != category and known and category not in known:
        cause = f"{_benchmark(request).name} has no category {quoted(category)}"
        raise refusal(cause, f"Its categories are {listed(known, 40)}.")


def _benchmark(request: Request) -> Benchmark:
    assert request.declaration, "every row has a benchmark"
    return request.declaration


def narrowed(grid: Grid, how: Narrowing) -> Grid:
    """The part of a grid that is asked for, with a note for each way in which it is narrowed."""
    known = {f.name for cell in grid.cells for f in dataclasses.fields(cell.requests[0].config)}
    if unknown := [key for key in how.settings if key.replace("-", "_") not in known]:
        raise refusal(
            f"no system here has the setting {listed(unknown)}", "See `mwebench systems`."
        )
    cells = [cell for cell in (_narrow(cell, how) for cell in grid.cells) if cell]
    # Rows that differed only in a setting that is now fixed have become one.
    cells = [cell for at, cell in enumerate(cells) if cell not in cells[:at]]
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
    benchmark = _benchmark(request)
    usable = [
        code for code in benchmark.languages if code in (how.languages or benchmark.languages)
    ]
    if how.at_hand:
        usable = [code for code in usable if _has_data(request, code)]
    if len(usable) == len(benchmark.languages):
        return cell
    targets = [code for code in targets_of(request, benchmark) if code in usable]
    pool = [code for code in request.train_lang or benchmark.languages if code in usable]
    if request.settled_regime == "mono" or request.task.mixes_languages:
        pool = list(request.train_lang)
    elif request.settled_regime == "heldout" and not request.extra:
        targets = [code for code in targets if set(pool) - {code}]
    return cell.changed(lang=targets, train_lang=pool) if targets else None


def _has_data(request: Request, language: str) -> bool:
    if request.task.mixes_languages:
        return True
    if language not in targets_of(replace(request, lang=()), _benchmark(request)):
        return False
    alone = replace(request, lang=[language], regime="all", train_lang=[], extra=[])
    refs = [ref for job in plan(alone) for ref in job.datasets if ref.language == language]
    return all(file.path.is_file() for ref in refs for file in ref.files)


def model_is_here(name: str) -> bool:
    return Path(name).is_dir() or cached_revision(name) is not None
