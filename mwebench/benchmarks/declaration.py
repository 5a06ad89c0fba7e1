"""A benchmark is a TOML file. docs/data.md describes its keys."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.faults import listed, quoted, refusal
from mwebench.home import home
from mwebench.metrics import LANGUAGE_CODE, TASKS, Task
from mwebench.sources import Source

_DECLARATIONS = Path(__file__).parent / "declarations"


@dataclass(frozen=True)
class Split:
    """`inputs` is the file without labels. A split is scored if it says what is `seen`."""

    name: str
    languages: Sequence[str]
    gold: str
    inputs: str | None = None
    seen: Sequence[str] | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    published: bool = True
    ids: str | None = None
    caveat: str | None = None


@dataclass(frozen=True, eq=False)
class Benchmark:
    name: str
    task: Task
    languages: Sequence[str]
    splits: Mapping[str, Split]
    folder: str = "."
    title: str = ""
    main_metric: str = ""
    setting: str | None = None
    source: str | None = None
    repository_folder: str | None = None
    pinned: bool = False
    sha256: Mapping[str, str] = field(default_factory=dict)
    licence: str = ""
    licence_file: str | None = None
    citation: str = ""

    @property
    def scored_splits(self) -> list[Split]:
        return [split for split in self.splits.values() if split.seen is not None]

    def split(self, name: str) -> Split:
        if name.lower() not in self.splits:
            cause = f"{self.name} has no split {quoted(name)}"
            raise refusal(cause, f"Its splits are {listed(self.splits)}.")
        return self.splits[name.lower()]

    def language(self, code: str) -> str:
        if code.upper() not in self.languages:
            cause = f"{self.name} has no language {quoted(code)}"
            raise refusal(cause, f"Its languages are {listed(self.languages)}.")
        return code.upper()

    def parts(self) -> Iterator["Part"]:
        for language in self.languages:
            for split in self.splits.values():
                if language in split.languages:
                    yield Part(self, split, language)

    def part(self, split: str, language: str) -> "Part":
        part = Part(self, self.split(split), self.language(language))
        if part.language not in part.split.languages:
            others = [other.split.name for other in self.parts() if other.language == part.language]
            cause = f"{self.name} has no {part.split.name} split for {part.language}"
            raise refusal(cause, f"It has {listed(others)}.")
        return part


class Part(NamedTuple):
    """One language of one split."""

    benchmark: Benchmark
    split: Split
    language: str

    def __str__(self) -> str:
        return f"{self.benchmark.name} {self.language} {self.split.name}"

    @property
    def options(self) -> str:
        return f"--benchmark {self.benchmark.name} --lang {self.language} --split {self.split.name}"

    @property
    def gold(self) -> "DataFile":
        return DataFile(self, self.split.gold, self.split.published)

    @property
    def inputs(self) -> "DataFile | None":
        return DataFile(self, self.split.inputs) if self.split.inputs else None

    @property
    def files(self) -> list["DataFile"]:
        return list(filter(None, [self.inputs, self.gold]))

    @property
    def seen(self) -> list["Part"]:
        """The parts that count as seen for this one, which are also those to train on."""
        splits = (self.benchmark.splits[name] for name in self.split.seen or ())
        return [self._replace(split=split) for split in splits if self.language in split.languages]


class DataFile(NamedTuple):
    part: Part
    pattern: str
    published: bool = True

    @property
    def relative(self) -> str:
        return self.pattern.replace("{lang}", self.part.language)

    @property
    def path(self) -> Path:
        return home() / "data" / self.part.benchmark.folder / self.relative


@cache
def builtin() -> dict[str, Benchmark]:
    """The benchmarks that ship with mwebench, by name."""
    files = sorted(_DECLARATIONS.glob("*.toml"))
    declared = [tomllib.loads(path.read_text(encoding="utf-8")) for path in files]
    # Benchmarks that share their data are one file with a table for each variant.
    tables = [
        {key: value for key, value in table.items() if key != "variants"} | variant
        for table in declared
        for variant in table.get("variants", [{}])
    ]
    return {table["name"]: declare(table) for table in tables}


def find_benchmark(given: str | Benchmark) -> Benchmark:
    """A bundled benchmark by name, or a user's own by the path of its declaration."""
    if isinstance(given, Benchmark):
        return given
    if str(given).lower() in builtin():
        return builtin()[given.lower()]
    if str(given).endswith(".toml"):
        table = read_toml(Path(given))
        folder = Path(given).resolve().parent / str(table.get("folder", "."))
        benchmark = declare(table | {"folder": str(folder)}, str(given))
        if benchmark.name in builtin():
            cause = f"the name {benchmark.name} is that of a bundled benchmark"
            raise refusal(cause, "Choose another.", str(given))
        return benchmark
    remedy = f"Give one of {listed(builtin())}, or the path of a .toml declaration."
    raise refusal(f"there is no benchmark {quoted(str(given))}", remedy)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Source.of(path).read().decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise refusal(f"this is not TOML in UTF-8 ({error})", "Correct it.", str(path)) from error


def declare(table: Mapping[str, Any], file: str | None = None) -> Benchmark:
    """A benchmark from the tables of a declaration."""
    try:
        task = TASKS[table["task"]]
        languages = [code.upper() for code in table["languages"]]
        training = {"seen": table["training"]} if "training" in table else {}
        splits = {
            name: Split(
                name,
                **{"languages": list(split.get("sizes", languages))}
                | (training if "inputs" in split else {})
                | split,
            )
            for name, split in table["splits"].items()
        }
        given = {key: value for key, value in table.items() if key not in {"training", "host"}}
        read: dict[str, Any] = {"task": task, "languages": languages, "splits": splits}
        given.setdefault("main_metric", task.headline[0])
        benchmark = Benchmark(**given | read)
        problems = [
            f"the split {name} is not declared"
            for split in splits.values()
            for name in split.seen or ()
            if name not in splits
        ]
    except (KeyError, TypeError, AttributeError) as error:
        problems = [f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)]
    else:
        if isinstance(table["languages"], str) or not all(map(LANGUAGE_CODE.fullmatch, languages)):
            problems.append("languages must be a list of codes")
        if benchmark.main_metric not in task.metrics:
            problems.append(f"main_metric must be one of {listed(task.metrics)}")
    if problems:
        cause = f"this is not a benchmark declaration: {'; '.join(problems)}"
        raise refusal(cause, "docs/data.md lists the keys.", file)
    return benchmark
