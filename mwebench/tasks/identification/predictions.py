"""Predicted MWEs, and telling from them which benchmark, language and split they are for."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import PurePath

from mwebench.base.faults import Fault, InputError, counted
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.identification import tags, words
from mwebench.tasks.identification.answers import Answers, Placed, Quoted
from mwebench.tasks.identification.corpus import Corpus
from mwebench.tasks.identification.dataset import CorpusDataset
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.registry import CUPT, read_corpus
from mwebench.tasks.identification.gold import CorpusAlignment, CorpusGold
from mwebench.tasks.identification.uploads import upload_faults
from mwebench.tasks.interface import Prediction, Target, Validity, copied_gold_notes

_OPENING_SENTENCES = 5
_OPENING_BYTES = 1 << 15


class MwePrediction(Prediction[CorpusDataset, CorpusGold]):
    """Predictions for one language. A subclass says how they get onto the gold's tokens."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def place(self, dataset: CorpusDataset) -> Placed: ...

    @property
    def size(self) -> str:
        return counted(len(self), "sentence")

    def validate(
        self, datasets: Mapping[str, CorpusDataset], benchmark: Benchmark | None
    ) -> Validity:
        (dataset,) = datasets.values()
        placed = self.place(dataset)
        notes = [*placed.notes, *self._lemma_notes(dataset.corpus)]
        contents = " ".join([f"{self.size}, {counted(len(placed.mwes), 'MWE')}.", *notes])
        return Validity(contents, self._upload_faults(benchmark))

    def _upload_faults(self, benchmark: Benchmark | None) -> list[Fault]:
        return []

    def align(self, golds: Mapping[str, CorpusGold]) -> dict[str, CorpusAlignment]:
        ((language, gold),) = golds.items()
        assert isinstance(gold.dataset, CorpusDataset)
        placed = self.place(gold.dataset)
        notes = [*placed.notes, *(self._lemma_notes(gold.corpus) if gold.seen else ())]
        return {language: CorpusAlignment(gold, placed.mwes, notes, placed.aligner)}

    def _lemma_notes(self, gold: Corpus) -> list[str]:
        return []

    def _of_this_size(self, targets: Sequence[Target]) -> list[Target]:
        return [one for one in targets if one.split.sizes.get(one.languages[0]) == len(self)]


class CorpusPrediction(MwePrediction):
    """A file that repeats the gold's words."""

    def __init__(self, source: Source, form: CorpusFormat, corpus: Corpus) -> None:
        self.source, self.format, self.corpus = source, form, corpus
        self.name, self.faults = source.name, corpus.faults

    def __len__(self) -> int:
        return len(self.corpus)

    def candidates(self, targets: Sequence[Target]) -> list[Target]:
        sized, opening = self._of_this_size(targets), _opening(self.corpus, _OPENING_SENTENCES)
        if alike := [target for target in sized if _opens_with(target, opening)]:
            return alike
        # A file that lost a sentence may have another split's count, so openings come first.
        alike = [target for target in targets if _opens_with(target, opening)]
        folder = PurePath(self.name).parent.name.upper()
        named = [target for target in targets if target.languages == (folder,)]
        return alike or sized or (named if len(named) == 1 else [])

    def fits(self, datasets: Mapping[str, CorpusDataset]) -> bool:
        (dataset,) = datasets.values()
        return not words.compare_words(dataset.corpus, self.corpus).fault

    def place(self, dataset: CorpusDataset) -> Placed:
        mwes, notes = words.on_gold_tokens(dataset.corpus, self.corpus)
        if self.format.is_blind(self.corpus):
            notes.append(f"{self.name} has no MWE at all, as the blind file has none.")
        return Placed(mwes, notes)

    def _upload_faults(self, benchmark: Benchmark | None) -> list[Fault]:
        if self.format is not CUPT:
            return []
        return upload_faults(self.source.read(), self.corpus, benchmark)

    def _lemma_notes(self, gold: Corpus) -> list[str]:
        if not (count := words.differing_lemmas(gold, self.corpus)):
            return []
        return [
            f"The lemmas of {counted(count, 'word')} in the MWEs of {self.name} differ from the "
            "gold's. mwebench uses the gold's; the official script would use these, and give "
            "other seen and unseen scores."
        ]


class AnswerPrediction(MwePrediction):
    """MWEs, strings or tags for each sentence."""

    repeats_the_text = False

    def __init__(self, answers: Answers) -> None:
        self.answers, self.name = answers, answers.name
        mwes = (mwe for answer in answers.sentences for mwe in answer.mwes)
        self._has_strings = any(isinstance(mwe, Quoted) for mwe in mwes)

    def __len__(self) -> int:
        return len(self.answers.sentences)

    def candidates(self, targets: Sequence[Target]) -> list[Target]:
        """Word numbers alone would fit any text of their size, and so recognise none."""
        first = self.answers.sentences[:1]
        if not (self._has_strings or any(a.tags or a.id or a.words or a.text for a in first)):
            return []
        unsized = (target for target in targets if not target.split.sizes)
        here = [one for one in unsized if any(file.path.is_file() for file in one.parts[0].files)]
        return self._of_this_size(targets) + here

    def fits(self, datasets: Mapping[str, CorpusDataset]) -> bool:
        try:
            placed = self.place(*datasets.values())
        except InputError:
            return False
        return 2 * placed.unmatched <= placed.strings

    def align(self, golds: Mapping[str, CorpusGold]) -> dict[str, CorpusAlignment]:
        aligned = super().align(golds)
        (alignment,) = aligned.values()
        unread = self.answers.unread
        if unread and alignment.gold.dataset.name != self.name and self._is_the_gold(alignment):
            alignment.notes = [*alignment.notes, *copied_gold_notes(unread, self.name)]
        return aligned

    def _is_the_gold(self, alignment: CorpusAlignment) -> bool:
        """Whether these are the gold's MWEs, or its tags, which cannot hold every one of them."""
        tally, dataset = alignment.counts.totals["mwe"], alignment.gold.dataset
        if tally.correct == tally.predicted == tally.gold:
            return True
        if 2 * tally.correct < tally.gold or self.answers.sentences[0].tags is None:
            return False
        assert isinstance(dataset, CorpusDataset)
        ordered = self.answers.in_order_of(dataset.sentence_ids).sentences
        pairs = list(zip(ordered, dataset.examples(), strict=True))
        return any(
            all(one.tags == tags.encode_in(scheme, len(gold), gold.mwes) for one, gold in pairs)
            for scheme in tags.SCHEMES
        )

    def place(self, dataset: CorpusDataset) -> Placed:
        answers = self.answers.in_order_of(dataset.sentence_ids)
        return answers.place(dataset.with_contractions if self._has_strings else dataset.corpus)


def _opening(corpus: Corpus, sentences: int) -> set[str]:
    """The text of the first sentences."""
    bounds = corpus.words.starts[: sentences + 1].tolist()
    # Splitting off only the opening keeps this as quick for a large file as for a small one.
    forms = corpus.words.forms.data[: 1 << 16].split(b"\t", bounds[-1])[:-1]
    return {words.folded(b"".join(forms[a:b]).decode()) for a, b in pairwise(bounds)}


def _opens_with(target: Target, ours: set[str]) -> bool:
    """Whether most of the first sentences are among those of the target's file here."""
    path = next((file.path for file in target.parts[0].files if file.path.is_file()), None)
    if path is None:
        return False
    with path.open("rb") as stream:
        head = stream.read(_OPENING_BYTES)
    whole_sentences = head.rpartition(b"\n\n")[0] or path.read_bytes()
    try:
        theirs = read_corpus(Source.from_bytes(str(path), whole_sentences), ())
    except InputError:
        return False
    return 2 * len(ours & _opening(theirs, 2 * _OPENING_SENTENCES)) > min(len(ours), len(theirs))
