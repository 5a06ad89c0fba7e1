"""A benchmark is a TOML file. docs/data.md describes its keys."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, structs

from mwebench.base.faults import listed, quoted, refusal
from mwebench.base.home import home
from mwebench.base.languages import is_language_code
from mwebench.base.typed_files import read_toml, typed

OWN = "own"
"""The benchmark of the entries that were scored against a user's own gold."""

_DECLARATIONS = Path(__file__).parent / "declarations"
_REMEDY = "docs/data.md lists the keys of a benchmark declaration."


class Split(Struct, frozen=True, forbid_unknown_fields=True):
    """`inputs` is the file without labels. A split is scored if it says what is `seen`."""

    gold: str
    name: str = ""
    languages: tuple[str, ...] = ()
    inputs: str | None = None
    seen: tuple[str, ...] | None = None
    sizes: Mapping[str, int] = {}
    published: bool = True
    ids: str | None = None
    caveat: str | None = None


class Benchmark(Struct, frozen=True, forbid_unknown_fields=True):
    """`task` is the task's name. `path` is where a user's own declaration was read from."""

    name: str
    task: str
    languages: tuple[str, ...]
    splits: Mapping[str, Split]
    folder: str = "."
    title: str = ""
    main_metric: str = ""
    setting: str | None = None
    training: tuple[str, ...] | None = None
    categories: tuple[str, ...] = ()
    renamed_categories: Mapping[str, str] = {}
    source: str | None = None
    repository_folder: str | None = None
    pinned: bool = False
    sha256: Mapping[str, str] = {}
    licence: str = ""
    licence_file: str | None = None
    citation: str = ""
    host: Mapping[str, Any] = {}
    path: str | None = None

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
        """Every language of every split that has it."""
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
    """One file of a part. `pattern` is its path in the benchmark's folder, with `{lang}`."""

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
    benchmarks = {}
    for path in sorted(_DECLARATIONS.glob("*.toml")):
        table = read_toml(path)
        # Benchmarks that share their data are one file with a table for each variant.
        for variant in table.pop("variants", [{}]):
            benchmark = _declared(table | variant, str(path))
            benchmarks[benchmark.name] = benchmark
    return benchmarks


def is_declared(name: str) -> bool:
    """Whether `find_benchmark` takes this: a board may also be named after no declaration."""
    return name.lower() in builtin() or name.endswith(".toml")


def find_benchmark(given: str | Path | Benchmark) -> Benchmark:
    """A bundled benchmark by name, or a user's own by the path of its declaration."""
    if isinstance(given, Benchmark):
        return given
    name = str(given)
    if not is_declared(name):
        remedy = f"Give one of {listed(builtin())}, or the path of a .toml declaration."
        raise refusal(f"there is no benchmark {quoted(name)}", remedy)
    if name.lower() in builtin():
        return builtin()[name.lower()]
    path = Path(name).resolve()
    benchmark = _declared(read_toml(Path(name)), name)
    if benchmark.name.lower() in {*builtin(), OWN}:
        cause = f"the name {benchmark.name} is that of a bundled benchmark"
        raise refusal(cause, "Choose another.", name)
    return structs.replace(benchmark, folder=str(path.parent / benchmark.folder), path=str(path))


def _declared(table: Mapping[str, Any], file: str) -> Benchmark:
    """A benchmark with what its splits leave out filled in, and its names in the usual case."""
    benchmark = typed(table, Benchmark, _REMEDY, file)
    languages = tuple(dict.fromkeys(code.upper() for code in benchmark.languages))
    splits = {}
    for name, split in benchmark.splits.items():
        seen = benchmark.training if split.seen is None and split.inputs else split.seen
        sizes = {code.upper(): size for code, size in split.sizes.items()}
        splits[name.lower()] = structs.replace(
            split,
            name=name.lower(),
            languages=tuple(code.upper() for code in split.languages or sizes or languages),
            seen=seen and tuple(other.lower() for other in seen),
            sizes=sizes,
        )
    if not benchmark.name.strip() or not benchmark.name.isprintable():
        raise refusal("the benchmark has no printable name", _REMEDY, file)
    if not languages or not all(map(is_language_code, languages)):
        raise refusal("languages must be a list of codes", _REMEDY, file)
    if len(splits) < len(benchmark.splits):
        raise refusal("two splits differ only in case", "Rename one.", file)
    for split in splits.values():
        if unknown := [name for name in split.seen or () if name not in splits]:
            raise refusal(f"the split {listed(unknown)} is not declared", _REMEDY, file)
    return structs.replace(benchmark, languages=languages, splits=splits)
