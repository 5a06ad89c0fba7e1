"""What a user asks `run` for, and how its entry is named and described."""

import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mwebench.base.arrays import digest
from mwebench.base.faults import refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import OWN, Benchmark, find_benchmark
from mwebench.results.entry import MAX_NAME, Board, checked_name
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import task_of, task_of_file
from mwebench_baselines import settings
from mwebench_baselines.system import Recipe, find_recipe

REGIMES = ("mono", "all", "heldout")


@dataclass(frozen=True)
class Request:
    """The options of `run`. `varied` names those that set it apart within one row of a grid."""

    system: str
    benchmark: str | None = None
    lang: Sequence[str] = ()
    split: str | None = None
    train: Sequence[str] = ()
    dev: str | None = None
    test: str | None = None
    regime: str | None = None
    train_lang: Sequence[str] = ()
    extra: Sequence[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0
    name: str | None = None
    varied: Sequence[str] = ()

    @cached_property
    def declaration(self) -> Benchmark | None:
        return find_benchmark(self.benchmark) if self.benchmark else None

    @property
    def scored_split(self) -> str:
        return (self.split or ("test" if self.test else "dev")).lower()

    @property
    def board(self) -> Board:
        return Board(self.declaration.name if self.declaration else OWN, self.scored_split)

    @cached_property
    def task(self) -> Task:
        if bool(self.benchmark) == bool(self.train):
            remedy = "Give either --benchmark, or --train with --dev or --test."
            raise refusal("it is not clear what to train on", remedy)
        if self.declaration:
            return task_of(self.declaration)
        return task_of_file(Source.of(self.train[0]))

    @cached_property
    def recipe(self) -> Recipe:
        return find_recipe(self.system, self.task)

    @cached_property
    def config(self) -> Any:
        preset: dict[str, object] = {}
        if benchmark := self.declaration:
            for key in (benchmark.setting, benchmark.name):
                preset |= self.recipe.presets.get(key or "", {})
        config = settings.configure(self.recipe.config, {**preset, **self.settings})
        # A model that this variant does not use must not set it apart from itself.
        unused = getattr(config, "irrelevant_models", ())
        return dataclasses.replace(config, **{key: getattr(type(config), key) for key in unused})

    @property
    def settled_regime(self) -> str:
        return self.regime or ("all" if self.train_lang else self._usual_regime)

    @property
    def entry_name(self) -> str:
        """By default the system's name, with whatever sets this run apart."""
        if self.name is not None:
            return _shortened(self.titled(checked_name(self.name)))
        replaced = settings.substitutions(self.config)
        parts = [
            Path(str(value)).name if key == "encoder" else f"{key}={settings.spelt(value)}"
            for key, value in self._changed().items()
            if key not in replaced or "encoder" in key or key in self.varied
        ]
        if self.settled_regime != self._usual_regime:
            parts.append(self.settled_regime)
        if self.train_lang:
            parts.append("+".join(self.train_lang))
        if self.train:
            parts.append("own files")
        parts += [f"+{Path(extra).name}" for extra in self.extra]
        return _shortened(f"{self.system} ({', '.join(parts)})" if parts else self.system)

    def titled(self, title: str) -> str:
        """The name or label of a grid's row, with this request's values for the row's lists."""
        values = dataclasses.asdict(self.config) | {
            "system": self.system,
            "regime": self.settled_regime,
            "train_lang": "+".join(self.train_lang),
        }
        parts = [f"{key}={settings.spelt(values[key])}" for key in self.varied]
        return f"{title} ({', '.join(parts)})" if parts else title

    @property
    def description(self) -> dict[str, Any]:
        """What every run of the entry has in common."""
        models = settings.models(self.config)
        return {
            "system": self.system,
            "track": "open" if models or self.extra else None if self.train else "closed",
            "encoder": models.get("encoder", ""),
            "regime": self.settled_regime,
            "train_languages": list(self.train_lang),
            "train_files": [Path(path).name for path in self.train],
            "extra": ", ".join(Path(extra).name for extra in self.extra),
            "configuration": dataclasses.asdict(self.config),
            "substitutions": settings.substitutions(self.config),
            **getattr(self.config, "entry_description", {}),
        }

    @property
    def command(self) -> str:
        """The `mwebench run` that repeats this."""
        options: list[tuple[str, object]] = [
            ("benchmark", self.benchmark),
            ("lang", ",".join(self.lang)),
            ("split", self.split),
            *(("train", path) for path in self.train),
            ("dev", self.dev),
            ("test", self.test),
            ("regime", self.regime),
            ("train-lang", ",".join(self.train_lang)),
            *(("extra", extra) for extra in self.extra),
            *(("set", f"{key}={settings.spelt(value)}") for key, value in self._changed().items()),
            ("seed", self.seed),
        ]
        words = [word for key, value in options if value for word in (f"--{key}", str(value))]
        return shlex.join(["mwebench", "run", self.system, *words])

    @property
    def _usual_regime(self) -> str:
        """SemEval's systems pool their languages, and PARSEME's do not."""
        return "all" if self.task.mixes_languages else "mono"

    def _changed(self) -> dict[str, Any]:
        usual = dataclasses.replace(self, settings={}).config
        return {k: v for k, v in dataclasses.asdict(self.config).items() if v != getattr(usual, k)}


def _shortened(name: str) -> str:
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 14]}… {digest(name.encode())}"
