"""A benchmark's examples, for training a model of one's own."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from mwebench.api import arguments
from mwebench.api.arguments import speaking_python
from mwebench.api.display import data_frame
from mwebench.api.model_output import label_numbers
from mwebench.base.faults import counted, listed, quoted, refusal
from mwebench.base.home import tell
from mwebench.base.languages import language_codes
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark, Part, find_benchmark, is_declared
from mwebench.data.loading import GoldLoader
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.tasks.gold import Dataset
from mwebench.tasks.interface import Decoded, Task
from mwebench.tasks.registry import task_of, task_of_file

if TYPE_CHECKING:
    from pandas import DataFrame


class Examples(Sequence[Any]):
    """A sequence of `TaggedSentence`s or of `Use`s, as `dataset` returns it.

    Unless they are of several splits, they serve as the `gold` of `Scorer`, `save` and the rest.
    """

    def __init__(
        self, name: str, task: Task, parts: Iterable[Dataset], scheme: str, spec: GoldSpec | None
    ) -> None:
        self.name = name
        self._task, self._scheme, self._spec = task, scheme, spec
        self._items = [item for part in parts for item in task.user_examples(part, scheme)]

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, at: int) -> Any: ...
    @overload
    def __getitem__(self, at: slice) -> list[Any]: ...
    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, str):
            raise refusal(f"{quoted(at)} is not a position", "For a column, use .to_dict()[name].")
        return self._items[at]

    def __repr__(self) -> str:
        return f"<Examples {self.name}: {counted(len(self), self._task.example)}>"

    @cached_property
    def labels(self) -> list[str]:
        """The names of the tags or classes, in the order of their numbers."""
        return self._task.label_names(self._items, self._scheme)

    def to_dict(self) -> dict[str, list[Any]]:
        """A list of plain values for each field, as `datasets.Dataset.from_dict` takes them."""
        names = [field.name for item in self._items[:1] for field in fields(item)]
        return {name: [_plain(getattr(item, name)) for item in self._items] for name in names}

    def to_frame(self) -> "DataFrame":
        """A pandas DataFrame with a row for each example."""
        return data_frame(self.to_dict())

    def decode(self, output: Any, labels: Sequence[str] | None = None) -> dict[str, Any]:
        """What `Trainer.predict` gave for these examples, as predictions to score or save.

        `labels` are the model's, by default `self.labels`. Words that were cut off are in no MWE.
        """
        predictions, truncated = self._decoded(output, labels)
        if truncated:
            tell(f"The model saw only the start of {counted(truncated, 'sentence')}.")
        return predictions

    def _gold_spec(self) -> GoldSpec:
        if self._spec is None:
            raise refusal(f"{self.name} is several splits", "Choose one with --split.")
        return self._spec

    def _decoded(self, output: Any, labels: Sequence[str] | None) -> Decoded:
        names = self.labels if labels is None else arguments.texts("labels", labels)
        predicted, given = label_numbers(output, len(names))
        if len(predicted) != len(self):
            cause = f"the output has {len(predicted):,} examples, but {self.name} has {len(self):,}"
            remedy = "Predict every example, in order, and give compute_metrics each such dataset."
            raise refusal(cause, remedy)
        return self._task.decode(self._items, names, predicted, given)


def _plain(value: Any) -> Any:
    """A list is copied, and the MWEs in one become dictionaries."""
    if not isinstance(value, list):
        return value
    if value and is_dataclass(value[0]):
        return [{"words": list(mwe.words), "category": mwe.category} for mwe in value]
    return list(value)


def dataset(
    benchmark: str | Path,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    *,
    scheme: str = "full",
) -> Examples:
    """The sentences or uses of a benchmark's split, by default its training data, or of a file.

    Several languages follow each other. `scheme` is that of the sentences' `tags`: "full" has
    categories and overlaps, and "gappy" has only the six tags O B I o b i.
    """
    with speaking_python():
        if arguments.text("benchmark", benchmark, paths=True) is None:
            raise refusal("there is no benchmark", 'Give one, such as "parseme-1.2".')
        languages = language_codes(arguments.texts("lang", lang))
        arguments.text("split", split)
        if not is_declared(str(benchmark)) and os.path.isfile(benchmark):  # noqa: PTH113
            return _of_file(Source.of(benchmark), languages, split, scheme)
        declared = find_benchmark(benchmark)
        task, parts = task_of(declared), _parts(declared, languages, split)
        _check_scheme(task, scheme)
        codes = list(dict.fromkeys(part.language for part in parts))
        splits = list(dict.fromkeys(part.split.name for part in parts))
        spec = None if splits[1:] else GoldSpec(None, (), declared, codes, splits[0])
        name = " ".join([declared.name, "+".join(codes), "+".join(splits)])
        loader = GoldLoader()
        return Examples(name, task, (_load(loader, part) for part in parts), scheme, spec)


def _load(loader: GoldLoader, part: Part) -> Dataset:
    """A published gold is fetched. The blind file stands in only for one that cannot be."""
    return loader.dataset(part, labelled=part.split.published and bool(part.benchmark.source))


def _of_file(source: Source, languages: Sequence[str], split: str | None, scheme: str) -> Examples:
    if split:
        raise refusal("a file has no splits", "Leave out --split.", source.name)
    task = task_of_file(source)
    _check_scheme(task, scheme)
    found = task.read_dataset(source, next(iter(languages), None))
    parts = [found.only(*languages) if languages else found]
    return Examples(source.name, task, parts, scheme, GoldSpec(source, languages=languages))


def _check_scheme(task: Task, scheme: object) -> None:
    if scheme not in ("full", *task.schemes):
        remedy = f"Give one of {listed(task.schemes)}." if task.schemes else "Leave it out."
        raise refusal(f"{task.name} has no scheme {quoted(str(scheme))}", remedy)


def _parts(benchmark: Benchmark, languages: Sequence[str], split: str | None) -> list[Part]:
    training = benchmark.training or ("train",)
    splits = [benchmark.split(name) for name in ([split] if split else training)]
    if split and splits[0].name == training[0] and training[1:]:
        tell(f"{benchmark.name} also trains on {listed(training[1:])}; with no split= you get all.")
    if not languages:
        languages = list(dict.fromkeys(code for one in splits for code in one.languages))
        if languages[1:] and not task_of(benchmark).mixes_languages:
            remedy = f"Choose among {listed(languages, 30)} with --lang."
            raise refusal(f"{benchmark.name} has a corpus for each language", remedy)
    parts = []
    for code in map(benchmark.language, languages):
        # A language that is in none of the splits is refused by the first.
        own = [one for one in splits if code in one.languages] or splits
        parts += [benchmark.part(one.name, code) for one in own]
    return parts
