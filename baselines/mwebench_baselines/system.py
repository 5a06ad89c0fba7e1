"""What a system is, and how systems are found. docs/systems.md shows how to add one."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, Protocol, TypeVar, overload

from mwebench.base import files
from mwebench.base.extras import needing
from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.typed_files import typed
from mwebench.tasks.identification.sentences import Sentence
from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.labels import Verdict as Verdict
from mwebench.tasks.interface import Task

Example = TypeVar("Example", Sentence, Use)
T = TypeVar("T")

DAMAGED = "Give a folder as `mwebench run` wrote it, or train the model again."


@dataclass(frozen=True)
class Dev(Generic[Example]):
    """Development examples without their labels, and the scorer's F1 of predictions for them."""

    examples: Sequence[Example]
    judge: Callable[[Sequence[Example], Sequence[Any]], float]

    def score(self, predictions: Sequence[Any]) -> float:
        return self.judge(self.examples, predictions)

    def only(self, languages: Collection[str]) -> "Dev[Example] | None":
        kept = [example for example in self.examples if example.language in languages]
        return Dev(kept, self.judge) if kept else None


@dataclass(frozen=True)
class Setup:
    """How a system is run. What it adds to `facts` is recorded with its scores."""

    seed: int = 0
    device: str = "auto"
    checkpoints: Path | None = None
    facts: dict[str, Any] = field(default_factory=dict)


class System(Protocol):
    """Examples are `Sentence`s, each given a list of `MWE`s, or `Use`s, each given a `Verdict`."""

    def __init__(self, config: Any, setup: Setup) -> None: ...
    def fit(self, train: Sequence[Any], dev: Dev[Any] | None) -> None: ...
    def predict(self, examples: Sequence[Any]) -> Sequence[Any]: ...
    def save(self, folder: Path) -> None: ...
    def load(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class Recipe:
    """What an entry point of the group `mwebench.systems` refers to.

    `config` is a frozen dataclass with a default for every setting. `system` is the class, or
    its `"module:Class"` name, so that listing the systems imports none of them. `presets` has
    other defaults by a benchmark's name, such as `streusle`, or its setting, such as `one_shot`.
    `is_revised_for` tells the examples on which the system no longer does as it first did, so that
    runs that were finished on them are not reused.
    """

    name: str
    task: Task
    summary: str
    config: type[Any]
    system: str | type[System]
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    is_revised_for: Callable[[Sequence[Any]], bool] | None = None

    def build(self, config: Any, setup: Setup) -> System:
        with needing("baselines", f"The {self.name} system"):
            system = resolve_name(self.system) if isinstance(self.system, str) else self.system
            return system(config, setup)


@cache
def recipes() -> list[Recipe]:
    """Every installed system. An entry point refers to a recipe or to a list of them."""
    loaded = [point.load() for point in metadata.entry_points(group="mwebench.systems")]
    return [one for found in loaded for one in ([found] if isinstance(found, Recipe) else found)]


def find_recipe(name: str, task: Task) -> Recipe:
    known = recipes()
    for recipe in known:
        if recipe.name == name and recipe.task is task:
            return recipe
    exists = any(recipe.name == name for recipe in known)
    cause = f"{name} is not for {task.name}" if exists else f"there is no system {quoted(name)}"
    names = listed(recipe.name for recipe in known if recipe.task is task)
    raise refusal(cause, f"The systems for {task.name} are {names}.")


def write_json(path: Path, content: object) -> None:
    files.write(path, json.dumps(content, ensure_ascii=False, indent=1) + "\n")


@overload
def read_json(path: Path) -> Any: ...
@overload
def read_json(path: Path, kind: type[T]) -> T: ...
def read_json(path: Path, kind: Any = Any) -> Any:
    """A file that `write_json` wrote, refused unless it has the type `kind`."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise refusal(f"cannot be read ({error})", DAMAGED, str(path)) from error
    return typed(content, kind, DAMAGED, str(path))
