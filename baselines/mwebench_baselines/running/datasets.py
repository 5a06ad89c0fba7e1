"""The data that a run reads: one language of a benchmark's split, or a user's file."""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.arrays import digest
from mwebench.benchmarks.declaration import DataFile, Part, find_benchmark
from mwebench.benchmarks.download import obtain
from mwebench.faults import refusal
from mwebench.identification.corpus import Corpus
from mwebench.identification.scan import chunks
from mwebench.identification.sentences import Sentence, read_for_systems, sentences_of
from mwebench.idiomaticity.judge import part_uses
from mwebench.idiomaticity.uses import Use, read_uses
from mwebench.metrics import IDENTIFICATION, UNKNOWN_LANGUAGE
from mwebench.sources import Source

TENTH, REST = "tenth", "rest"


class Dataset(NamedTuple):
    """`portion` is the held-out `TENTH` of the file, the `REST`, or empty for all of it."""

    benchmark: str = ""
    split: str = ""
    language: str = ""
    path: str = ""
    portion: str = ""

    def __str__(self) -> str:
        name = f"{self.part}" if self.benchmark else Path(self.path).name
        return name + {TENTH: ", a held-out tenth", REST: ", less a tenth", "": ""}[self.portion]

    @property
    def part(self) -> Part:
        return find_benchmark(self.benchmark).part(self.split, self.language)

    @property
    def files(self) -> list[DataFile]:
        """The benchmark files that it needs. Where no gold is published, the inputs will do."""
        if not self.benchmark:
            return []
        part = self.part
        labelled = part.gold.published or part.gold.path.is_file()
        if part.benchmark.task is IDENTIFICATION:
            return [part.gold if labelled or not part.inputs else part.inputs]
        return part.files if labelled else part.files[:1]


@dataclass(frozen=True, eq=False)
class Loaded:
    """`examples` still have their labels. `corpus` is there for .cupt data."""

    examples: Sequence[Any]
    labelled: bool
    source: Source
    corpus: Corpus | None = None

    @cached_property
    def hash(self) -> str:
        return content_hash(self.examples)

    @cached_property
    def blind(self) -> list[Any]:
        hidden: dict[str, Any] = {"mwes": ()} if self.corpus else {"label": None}
        return [replace(example, **hidden) for example in self.examples]

    @cached_property
    def blind_hash(self) -> str:
        return content_hash(self.blind)

    @cached_property
    def texts(self) -> list[str]:
        """What tells that two examples are one sentence, however it was cut into words."""
        return [_text(example) for example in self.examples]


def content_hash(examples: Sequence[Any]) -> str:
    return digest("\n".join(map(repr, examples)).encode())


def _text(example: Sentence | Use) -> str:
    text = example.mwe + example.target if isinstance(example, Use) else "".join(example.forms)
    return unicodedata.normalize("NFC", "".join(text.split()))


def load(dataset: Dataset) -> Loaded:
    paths = [obtain(file) for file in dataset.files] or [Path(dataset.path)]
    if absent := [path for path in paths if not path.is_file()]:
        raise refusal("there is no such file", "Check the path.", str(absent[0]))
    return _load(dataset, tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=64)
def _load(dataset: Dataset, stamp: tuple[tuple[Path, int], ...]) -> Loaded:
    source = Source.of(stamp[-1][0])
    if source.is_cupt:
        corpus = read_for_systems(source)
        if dataset.portion:
            source = _cut(source, corpus, dataset.portion)
            corpus = read_for_systems(source)
        sentences = sentences_of(corpus, dataset.language or UNKNOWN_LANGUAGE)
        return Loaded(sentences, not corpus.is_blind, source, corpus)
    if dataset.benchmark:
        uses = part_uses(dataset.part, labelled=dataset.part.gold in dataset.files)
    else:
        uses = read_uses(source)
    if dataset.language:
        uses = [
            replace(u, language=dataset.language) if u.language == UNKNOWN_LANGUAGE else u
            for u in uses
        ]
        if not (uses := [use for use in uses if use.language == dataset.language]):
            raise refusal(f"it has no rows in {dataset.language}", "Check --lang.", source.name)
    return Loaded(uses, uses[0].label is not None, source)


def _cut(source: Source, corpus: Corpus, portion: str) -> Source:
    """The tenth is the same for every system and seed, so that their scores can be compared."""
    if len(corpus) < 10:
        cause = "it has too few sentences to hold out a tenth"
        raise refusal(cause, "Give --dev or --test.", source.name)
    held = set(random.Random(0).sample(range(len(corpus)), len(corpus) // 10))
    with source.open() as stream:
        lines = b"".join(chunks(stream)).split(b"\n")
    ends = [0, *corpus.lines[corpus.starts[1:] - 1].tolist()]
    blocks = (
        b"\n".join(lines[ends[at] : ends[at + 1]]).strip(b"\n") + b"\n\n"
        for at in range(len(corpus))
        if (at in held) == (portion == TENTH)
    )
    header = f"# global.columns = {' '.join(corpus.header)}\n".encode()
    return Source.from_bytes(f"{source.name} ({portion})", header + b"".join(blocks))
