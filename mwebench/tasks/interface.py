"""The Task interface. A task owns all that differs between identification and idiomaticity."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from mwebench.base.arrays import Ints
from mwebench.base.faults import Fault, listed, quoted, refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark, Part, Split
from mwebench.stats.metrics import Metrics
from mwebench.stats.scores import Score
from mwebench.tasks.annotations import Merged
from mwebench.tasks.gold import Alignment, Dataset, Gold
from mwebench.tasks.outcomes import Outcome

D = TypeVar("D", bound=Dataset)
G = TypeVar("G", bound=Gold)

IN_MEMORY = "the predictions"
ANSWER_COLUMN = re.compile(
    r"(y|model|system)?[\W_]*(pred(s|icted|ictions?)?|output|guess)[\W_]*(labels?|class|tags|mwes)?"
    r"|(labels?|tags|mwes)[\W_]*pred\w*",
    re.IGNORECASE,
)
"""The names under which people put predictions beside a copy of the gold's annotations."""

IGNORED = -100
"""In the labels that a model is shown, the number of a piece that stands for no word."""


def copied_gold_notes(unread: Mapping[str, bool], name: str) -> list[str]:
    """For predictions that are the gold's own annotations: a note on the columns beside them.

    People add their predictions to a copy of the gold under any name, such as their model's.
    `unread` says of each column whether it looks like the answer. If one does, this refuses.
    """
    for column in (column for column, is_answer in unread.items() if is_answer):
        cause = f"its annotations are the gold's own, and {quoted(column)} looks like the answer"
        remedy = "If it is, put it in the place of those annotations. If not, drop it."
        raise refusal(cause, remedy, name)
    note = (
        f"The annotations in {name} are exactly the gold's. Check that your predictions are not "
        f"in what is left unread: {listed(map(quoted, unread), 6)}."
    )
    return [note] if unread else []


class Truncated(NamedTuple):
    """Tags in memory that may stop before their sentences do."""

    given: object


class Decoded(NamedTuple):
    """A model's output as predictions in memory, and how many of the examples were cut short."""

    predictions: dict[str, Any]
    truncated: int = 0


class Format(ABC):
    """One kind of file. A task's `formats` list is the registry of those that it reads."""

    name: str
    suffixes: tuple[str, ...]

    @abstractmethod
    def recognises(self, source: Source) -> bool:
        """Whether the start of the file looks like this format."""


class Target(NamedTuple):
    """What one file of predictions can be for: some languages of a benchmark's split."""

    benchmark: Benchmark
    split: Split
    languages: tuple[str, ...]

    def __str__(self) -> str:
        if len(self.languages) == 1:
            return str(self.parts[0])
        return f"{self.benchmark.name} {self.split.name}"

    @property
    def parts(self) -> list[Part]:
        return [Part(self.benchmark, self.split, language) for language in self.languages]


class Validity(NamedTuple):
    """What a valid prediction holds, and what would still fail an upload to the shared task."""

    contents: str
    upload_faults: Sequence[Fault] = ()


class Prediction(ABC, Generic[D, G]):
    """A system's output as it was given, before it is lined up with a gold.

    One that does not `repeat_the_text` is recognised only if it also fits that text.
    """

    name: str
    setting: str | None = None
    repeats_the_text = True
    faults: Sequence[Fault] = ()

    @property
    @abstractmethod
    def size(self) -> str:
        """Such as `12 sentences`."""

    @abstractmethod
    def candidates(self, targets: Sequence[Target]) -> list[Target]:
        """The targets that it may be for, the likeliest first. Downloads nothing."""

    @abstractmethod
    def fits(self, datasets: Mapping[str, D]) -> bool:
        """Whether it is for the text of these languages."""

    @abstractmethod
    def validate(self, datasets: Mapping[str, D], benchmark: Benchmark | None) -> Validity:
        """Refuse it if it could not be scored on these, which need no labels."""

    @abstractmethod
    def align(self, golds: Mapping[str, G]) -> Mapping[str, Alignment]:
        """Line it up with each language's gold, or refuse it."""


class Scored(Protocol):
    """What the official text needs of a report."""

    @property
    def scores(self) -> Mapping[str, Score]: ...
    @property
    def languages(self) -> Mapping[str, Mapping[str, Score]]: ...
    @property
    def benchmark_languages(self) -> int | None: ...
    @property
    def setting(self) -> str | None: ...


class Submitted(NamedTuple):
    """One language's stand-off predictions. `dataset` reads their text, if that is needed."""

    benchmark: Benchmark | None
    setting: str | None
    language: str
    standoff: str
    dataset: Callable[[], Any]


class Task(ABC):
    """Everything else calls this, and never asks which task it has.

    With `has_seen_data`, training files decide the seen slices. With `has_text_apart`, a split's
    `inputs` hold the text that its gold lacks. With `mixes_languages`, one file holds them all,
    and so systems train on them together. `settings` are those that one file may enter.
    `how_to_submit` tells the teams of a hosted task what to upload.
    """

    name: str
    contents: str
    example: str
    how_to_submit: str
    metrics: Metrics
    formats: Sequence[Format]
    has_seen_data = False
    has_text_apart = False
    mixes_languages = False
    settings: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()
    standoff_columns: tuple[str, ...]
    mistake_kinds: tuple[str, ...]
    mistake_slices: tuple[str, ...]

    def __reduce__(self) -> str:
        """There is one of each task, so it is pickled by the name of its constant."""
        return self.name.upper()

    def targets(self, benchmark: Benchmark, split: Split, languages: Sequence[str]) -> list[Target]:
        """What a file of predictions can be for, among these languages of a split."""
        if self.mixes_languages:
            return [Target(benchmark, split, tuple(languages))] if languages else []
        return [Target(benchmark, split, (language,)) for language in languages]

    @abstractmethod
    def read_dataset(
        self,
        source: Source,
        language: str | None = None,
        text: Source | None = None,
        labels: bool = True,
        for_systems: bool = False,
    ) -> Dataset:
        """Read a gold, training or blind file. `language` is for examples that name none.

        `text` is the file of inputs that goes with it. Without `labels`, any are ignored.
        `for_systems` says that its `examples` will be wanted, which may spare reading it twice.
        """

    @abstractmethod
    def read_predictions(self, source: Source) -> Sequence[Prediction[Any, Any]]:
        """The predictions in one file: one for each setting that it enters."""

    def is_prediction(self, source: Source) -> bool:
        """Whether a member of a folder or zip is meant as predictions for this task."""
        is_official = source.suffix == self.formats[0].suffixes[0]
        return is_official or any(form.recognises(source) for form in self.formats)

    def combined(
        self, predictions: Sequence[Prediction[Any, Any]], setting: str | None
    ) -> Sequence[Prediction[Any, Any]]:
        """The predictions of several files as they are scored, for one setting or for all."""
        return predictions

    @abstractmethod
    def predictions_in_memory(
        self, given: object, truncated: bool
    ) -> Sequence[Prediction[Any, Any]]:
        """Python objects as predictions; none if they are not of this task's kind."""

    def user_examples(self, dataset: Any, scheme: str) -> Sequence[Any]:
        """A dataset's examples for a model of the user's own, labelled in one of `schemes`."""
        return list(dataset.examples())

    @abstractmethod
    def label_names(self, examples: Sequence[Any], scheme: str) -> list[str]:
        """What a classifier of those examples chooses among."""

    @abstractmethod
    def decode(
        self, examples: Sequence[Any], labels: Sequence[str], predicted: Ints, given: Ints | None
    ) -> Decoded:
        """The predictions of a classifier that was `given` these examples' label numbers."""

    @abstractmethod
    def official_files(self, outputs: Sequence[Submitted]) -> dict[str, bytes]:
        """The files that the shared task takes, by their official names."""

    @abstractmethod
    def official_text(self, reports: Sequence[Scored]) -> list[str]:
        """The lines that the shared task's own script prints."""

    def merged_file(self, datasets: Sequence[Any], examples: Sequence[Merged]) -> bytes:
        """One file of several annotators' examples, with their disputes left open."""
        remedy = "Leave out --merge: --format csv lists the disagreements."
        raise refusal(
            f"{self.contents} cannot be merged, as it has no way to leave one open", remedy
        )

    def in_reading_order(self, mistakes: Sequence[Outcome]) -> Sequence[Outcome]:
        return mistakes

    @abstractmethod
    def mistake_lines(self, mistakes: Sequence[Outcome]) -> list[str]:
        """Mistakes as a terminal shows them."""

    @abstractmethod
    def mistake_json(self, mistake: Outcome) -> dict[str, Any]:
        """Where a mistake is, and its `gold` and `predicted` sides."""
