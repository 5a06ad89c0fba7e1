"""A file's examples, the gold made of them, and predictions aligned with that gold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

from mwebench.base.arrays import digest
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.stats.counts import Counts
from mwebench.tasks.annotations import Annotated
from mwebench.tasks.outcomes import Outcome


class Hashes(NamedTuple):
    """What identifies the gold of one language. Without gold, `annotations` is empty.

    Where `words` is the hash of a table's IDs, `text` is that of what its rows say. Its first
    letter tells whether the rows have sentences or only expressions.
    """

    words: str
    annotations: str = ""
    seen: str | None = None
    text: str | None = None

    def same_text(self, other: "Hashes") -> bool:
        """False if the two are known to be of different text."""
        comparable = self.text and other.text and self.text[0] == other.text[0]
        return self.words == other.words and (not comparable or self.text == other.text)

    def same_gold(self, other: "Hashes", with_seen: bool = True) -> bool:
        same = self.same_text(other) and self.annotations == other.annotations
        return same and (not with_seen or self.seen == other.seen)


class Diversity(NamedTuple):
    """How varied the correctly predicted MWEs are, as PARSEME 2.0 defines it."""

    richness: float
    entropy: float
    evenness: float | None


class Dataset(ABC):
    """The examples of one file, labelled or not. Scoring, training and hosting all read this.

    An example is a `Sentence` or a `Use`. `sources` are the files that it was read from.
    """

    sources: tuple[Source, ...]

    @property
    def name(self) -> str:
        return self.sources[0].name

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def languages(self) -> list[str]:
        """In the order that the file first names them."""

    @property
    @abstractmethod
    def is_labelled(self) -> bool: ...

    @property
    @abstractmethod
    def hashes(self) -> Hashes:
        """Of its text alone."""

    @abstractmethod
    def only(self, *languages: str) -> "Dataset":
        """Its examples in these languages. A language that it lacks is refused."""

    @abstractmethod
    def subset(self, places: Sequence[int]) -> "Dataset":
        """The examples at these rising places, as if they were a file of their own."""

    @abstractmethod
    def examples(self, blind: bool = False) -> Sequence[Any]:
        """Every example, as systems get it; if `blind`, without its labels."""

    @abstractmethod
    def annotations(self) -> list[Annotated]:
        """Every example with what is marked in it, for concordances and agreement."""

    def require_text(self) -> None:  # noqa: B027  Most formats cannot lack it.
        """Refuse a file that a system could not read, such as one of labels alone."""

    def inputs_hash(self) -> str:
        """A hash of all that the blind examples hold."""
        return digest("\n".join(map(repr, self.examples(blind=True))).encode())

    def require_ids(self) -> None:  # noqa: B027  Most formats need none.
        """Refuse a file whose predictions could not be told apart in the official files."""

    def doubts(self) -> list[str]:
        """Notes on the examples that a system may not be able to make sense of."""
        return []

    def unannotated(self) -> set[int]:
        """The places of the examples that a labelled file leaves open. Training skips them."""
        return set()

    @abstractmethod
    def texts(self) -> list[str]:
        """For each example, a key that is equal for the same text, however it was tokenised."""

    @abstractmethod
    def gold(
        self,
        seen: "Sequence[Source | Dataset] | None" = None,
        main_metric: str = "",
        partial: bool = False,
    ) -> "Gold":
        """One language's examples, prepared for scoring.

        With no `seen` files nothing is seen, and with None the seen slices are left out.
        A file that is already read can be given as its dataset.
        `partial` allows what is not annotated, as in training data.
        """

    @abstractmethod
    def standoff(self, predictions: Sequence[Any], benchmark: Benchmark | None = None) -> str:
        """A system's prediction for each example as stand-off rows that the benchmark allows."""

    def standoff_by_language(self, rows: str) -> dict[str, str]:
        """The rows that `standoff` gave, for each of its languages."""
        return {self.languages[0]: rows}

    @abstractmethod
    def carried_over(self, rows: str, earlier: Self | None) -> str:
        """Stand-off rows that were made for this file before its text was corrected, for it now.

        `earlier` is the file as it was, if that is known. A new example is refused.
        """

    @abstractmethod
    def annotated_file(self, predictions: Sequence[Any], setting: str | None = None) -> bytes:
        """The user's file with a system's predictions added, and its text as it was."""

    @abstractmethod
    def blind_file(self) -> bytes:
        """The file with nothing left that gives its labels away."""

    @abstractmethod
    def statistics(self, seen: Sequence[Source] | None) -> dict[str, int | float | str | None]:
        """Its sizes, by column title. A float is a share."""


class Gold(ABC):
    """One language's annotations, prepared for counting predictions against.

    `files` are those that it was read from: the dataset's, and then the seen data.
    """

    dataset: Dataset
    files: tuple[Source, ...]
    main_metric: str
    notes: list[str]

    @property
    @abstractmethod
    def hashes(self) -> Hashes: ...

    @abstractmethod
    def align_standoff(self, rows: str) -> "Alignment":
        """Line up predictions that `Alignment.standoff` or `Dataset.standoff` wrote."""

    @abstractmethod
    def align_itself(self) -> "Alignment":
        """The alignment of a system that makes no mistake."""


class Alignment(ABC):
    """One language's predictions beside its gold: the source of counts and of mistakes.

    `aligner` names the method, if the predictions had to be found in the text.
    """

    gold: Gold
    notes: Sequence[str] = ()
    aligner: str | None = None

    @property
    @abstractmethod
    def counts(self) -> Counts: ...

    @property
    def diversity(self) -> Diversity | None:
        return None

    @abstractmethod
    def standoff(self) -> str:
        """The predictions as lines of text that hold nothing of the corpus."""

    @abstractmethod
    def outcomes(self, language: str) -> Iterable[Outcome]:
        """Every gold and predicted item, the correct ones too."""
