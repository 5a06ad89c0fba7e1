"""Find the gold for .cupt predictions, keep it, and align them with it."""

from collections.abc import Callable, Sequence
from typing import Any

from mwebench.benchmarks.declaration import Part, builtin
from mwebench.benchmarks.download import obtain
from mwebench.evaluation import Choice, Evaluation
from mwebench.faults import Fault, InputError, counted, listed, refusal
from mwebench.identification import recognise
from mwebench.identification.align import align_file, align_lists, same_words
from mwebench.identification.corpus import Corpus
from mwebench.identification.gold import Alignment, Gold
from mwebench.identification.scan import read_cupt
from mwebench.identification.seen import Seen
from mwebench.metrics import IDENTIFICATION, UNKNOWN_LANGUAGE
from mwebench.sources import Source


class Judge:
    """Throughout, a part of None stands for the user's own gold file."""

    def __init__(self, choice: Choice) -> None:
        self.choice = choice
        self._corpora: dict[str, Corpus] = {}
        self._golds: dict[str, tuple[Gold, list[str]]] = {}
        if choice.gold and len(choice.languages) > 1:
            raise refusal("one gold file is one language", "Give --lang once.")

    def prepare(self, everything: bool = False) -> None:
        """Read the gold now if the options say which it is, or all that they allow."""
        parts = self._parts()
        for part in parts if everything or len(parts) == 1 else ():
            self.gold(part)

    def gold(self, part: Part | None) -> tuple[Gold, list[str]]:
        """The gold of a part, and notes on it."""
        if str(part) not in self._golds:
            seen, notes = self._seen(part)
            self._golds[str(part)] = Gold(self._corpus(part), seen), notes
        return self._golds[str(part)]

    def evaluate(self, sources: Sequence[Source]) -> list[Evaluation]:
        groups: dict[object, list[tuple[Part | None, Alignment, list[str]]]] = {}

        def align(prediction: Corpus, part: Part | None) -> None:
            gold, notes = self.gold(part)
            alignment = gold.match(align_file(gold.corpus, prediction))
            if part and len(self._parts()) > 1:
                notes = [f"Recognised {prediction.name} as {part}.", *notes]
            if blanks := len(prediction.blank_lines):
                where = f"{counted(blanks, 'word')} of {prediction.name}"
                notes = [*notes, f'"_" on {where} is read as no MWE.']
            key = part and (part.benchmark.name, part.split.name)
            groups.setdefault(key, []).append((part, alignment, notes))

        self._each(sources, align, "score")
        return [self._evaluation(group) for group in groups.values()]

    def evaluate_memory(self, predictions: Any) -> Evaluation:
        if len(parts := self._parts()) > 1:
            cause = "predictions in memory do not say which gold they are for"
            raise refusal(cause, "Give gold, or benchmark, lang and split.")
        gold, notes = self.gold(parts[0])
        alignment = gold.match(align_lists(gold.corpus, predictions))
        return self._evaluation([(parts[0], alignment, notes)])

    def validate(self, sources: Sequence[Source]) -> list[str]:
        verdicts = []

        def check(prediction: Corpus, part: Part | None) -> None:
            corpus = self._corpus(part, blind=True)
            mwes = align_file(corpus, prediction)
            sizes = f"{counted(len(corpus), 'sentence')}, {counted(len(mwes), 'MWE')}"
            verdicts.append(f"{prediction.name} is valid for {part or corpus.name}: {sizes}.")

        self._each(sources, check, "validate")
        return verdicts

    def _parts(self) -> Sequence[Part | None]:
        return [None] if self.choice.gold else recognise.allowed_parts(self.choice)

    def _each(
        self, sources: Sequence[Source], use: Callable[[Corpus, Part | None], None], verb: str
    ) -> None:
        """Place and use every file, raising the faults of all together."""
        faults: list[Fault] = []
        names: dict[str, str] = {}
        for source in sources:
            part = None
            try:
                prediction = read_cupt(source, also=())
                if len(sources) > 1 and self._is_unwanted(prediction):
                    continue
                part = self._place(prediction, verb)
                if (other := names.setdefault(str(part), source.name)) != source.name:
                    cause = f"{other} and {source.name} are both for {part or 'the one gold file'}"
                    raise refusal(cause, "Keep one, or score them one at a time.")
                use(prediction, part)
            except InputError as error:
                if part and len(self._parts()) > 1 and error.faults[0].file == source.name:
                    faults.append(Fault(f"it was taken to be for {part}", file=source.name))
                faults += error.faults
        if faults:
            raise InputError(*faults)
        if missing := [
            language
            for language in self.choice.languages
            if not self.choice.gold and not any(f" {language} " in name for name in names)
        ]:
            raise refusal(f"there are no predictions for {listed(missing)}", "Check --lang.")

    def _is_unwanted(self, prediction: Corpus) -> bool:
        """Whether a file is for a language that --lang leaves out."""
        choice = self.choice
        if choice.gold or not choice.languages:
            return False
        everything = recognise.allowed_parts(Choice(benchmark=choice.benchmark))
        parts = recognise.candidates(prediction, everything)
        return bool(parts) and all(part.language not in choice.languages for part in parts)

    def _place(self, prediction: Corpus, verb: str) -> Part | None:
        if self.choice.gold:
            return None
        allowed = recognise.allowed_parts(self.choice)
        parts = recognise.candidates(prediction, allowed)
        if not parts:
            named = self.choice.benchmark
            wider = Choice(benchmark=named if named and named.name not in builtin() else None)
            for other in recognise.candidates(prediction, recognise.allowed_parts(wider)):
                cause = f"it looks like {other}, which is not what was asked for"
                remedy = "Leave out --benchmark, --lang and --split, or correct them."
                raise refusal(cause, remedy, prediction.name)
            unknown = recognise.unrecognised(prediction, allowed, verb)
            raise InputError(*prediction.faults, *unknown.faults)
        if len(parts) == 1:
            return parts[0]
        same = [part for part in parts if same_words(self._corpus(part, blind=True), prediction)]
        if len(same) > 1:
            cause = f"it has the words of {listed(same)}"
            raise refusal(cause, f"Choose one, as in {same[0].options}.", prediction.name)
        return (same or parts)[0]

    def _corpus(self, part: Part | None, blind: bool = False) -> Corpus:
        """The part's gold file or, if `blind` and that is not here, its blind file."""
        if part is None:
            assert self.choice.gold
            source = self.choice.gold
        else:
            file = part.inputs if blind and not part.gold.path.is_file() else None
            source = Source.of(obtain(file or part.gold, self.choice.download))
        if source.name not in self._corpora:
            self._corpora[source.name] = read_cupt(source)
        return self._corpora[source.name]

    def _seen(self, part: Part | None) -> tuple[Seen | None, list[str]]:
        left_out = "Seen and unseen scores are left out"
        if self.choice.train:
            return Seen.of(map(read_cupt, self.choice.train)), []
        if part is None:
            return None, [f"{left_out}: give the training data with --train."]
        self._corpus(part)
        try:
            paths = [obtain(other.gold, self.choice.download) for other in part.seen]
        except InputError as error:
            return None, [f"{left_out}: {error}"]
        if not paths:
            return None, [f"{left_out}: {part} has no seen data."]
        return Seen.of(map(read_cupt, paths)), []

    def _evaluation(self, group: Sequence[tuple[Part | None, Alignment, list[str]]]) -> Evaluation:
        choice, first = self.choice, group[0][0]
        own_language = next(iter(choice.languages), UNKNOWN_LANGUAGE)
        alignments = {part.language if part else own_language: one for part, one, _ in group}
        own_gold = {
            part.language if part else own_language: [
                Source.of(part.gold.path) if part else choice.gold,
                *choice.train,
            ]
            for part, _, _ in group
            if choice.gold or choice.train
        }
        return Evaluation(
            IDENTIFICATION,
            first.benchmark if first else choice.benchmark,
            first.split.name if first else choice.split,
            dict(sorted(alignments.items())),
            notes=[note for _, _, notes in group for note in notes],
            own_gold=own_gold,  # type: ignore[arg-type]
        )
