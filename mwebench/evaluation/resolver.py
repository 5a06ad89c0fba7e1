"""Find the gold for predictions, and align them with it. Every interface scores through this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from mwebench.base.faults import Fault, InputError, collecting, listed, refusal
from mwebench.base.sources import is_readable
from mwebench.data.loading import SEEN_LEFT_OUT, GoldLoader
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.evaluation.handed_in import HandedIn, by_language, read_handed_in
from mwebench.evaluation.report import Evaluation
from mwebench.tasks.gold import Alignment, Dataset, Gold
from mwebench.tasks.interface import IN_MEMORY, Prediction, Target, Task
from mwebench.tasks.registry import main_metric_of

T = TypeVar("T")
AnyPrediction = Prediction[Any, Any]


class Checked(NamedTuple):
    """What is said of a valid prediction, and what an official upload of it would fail on."""

    verdict: str
    warnings: Sequence[Fault]


class GoldResolver:
    """Each gold is read once. Throughout, a target of None is the user's own gold file."""

    def __init__(self, spec: GoldSpec, download: bool = True) -> None:
        self.spec = spec
        self.task = spec.task
        self.loader = GoldLoader(download)
        self._of_language: dict[str, GoldResolver] = {}

    def read_gold(self, everything: bool = False) -> None:
        """Read the gold now if the options say which it is, or all that they allow."""
        if self.task:
            targets = self._targets(self.task)
            for target in targets if everything or len(targets) == 1 else ():
                self.golds(target)

    def golds(self, target: Target | None) -> Mapping[str, Gold]:
        """The gold of each of a target's languages."""
        if target is None:
            return self._own_golds
        return {part.language: self.loader.gold(part, self.spec.train) for part in target.parts}

    def evaluate(self, given: object) -> list[Evaluation]:
        """An evaluation for each benchmark, split and setting that the predictions are for."""
        evaluations: dict[object, Evaluation] = {}
        for new in self._by_language(given, GoldResolver._evaluations):
            key = (new.task, new.benchmark and new.benchmark.name, new.split, new.setting)
            if old := evaluations.get(key):
                together = dict(sorted({**old.alignments, **new.alignments}.items()))
                notes = list(dict.fromkeys([*old.notes, *new.notes]))
                new = replace(new, alignments=together, notes=notes)
            evaluations[key] = new
        return list(evaluations.values())

    def validate(self, given: object) -> list[Checked]:
        """Check predictions against the blind or gold files, or refuse them."""
        return self._by_language(given, GoldResolver._checked)

    def _by_language(
        self, given: object, use: Callable[["GoldResolver", object], list[T]]
    ) -> list[T]:
        """Use the predictions or, if they are a mapping from language, each as that language's."""
        spec, found = self.spec, by_language(given)
        is_one_language = self.task is not None and not self.task.mixes_languages
        if found is None:
            if is_one_language and spec.languages[1:] and not is_readable(given):
                remedy = f'Give a mapping from language, such as {{"{spec.languages[0]}": tags}}.'
                raise refusal(f"one list cannot be for {listed(spec.languages)}", remedy, IN_MEMORY)
            return use(self, given)
        if missing := [code for code in spec.languages if code not in found]:
            cause = f"there are no predictions for {listed(missing)}, only for {listed(found)}"
            raise refusal(cause, "Check --lang.")
        languages = spec.languages or list(found)
        if languages[1:] and (spec.train or (spec.gold and is_one_language)):
            cause = f"the gold or seen data given is one language's, not {listed(languages)}"
            raise refusal(cause, "Leave out --gold and --train, or choose one with --lang.")
        results: list[T] = []
        faults: list[Fault] = []
        for code in languages:
            own: list[Fault] = []
            with collecting(own):
                results += use(self._for_language(code), found[code])
            name = f"{IN_MEMORY} for {code}"
            faults += [one._replace(file=name) if one.file == IN_MEMORY else one for one in own]
        if faults:
            raise InputError(*faults)
        return results

    def _for_language(self, code: str) -> "GoldResolver":
        if list(self.spec.languages) == [code]:
            return self
        if code not in self._of_language:
            self._of_language[code] = GoldResolver(replace(self.spec, languages=(code,)))
            self._of_language[code].loader = self.loader
        return self._of_language[code]

    def _evaluations(self, given: object) -> list[Evaluation]:
        return [
            self._evaluation(handed, *aligned)
            for handed in read_handed_in(given, self.task)
            for aligned in self._each(handed, lambda one, target: one.align(self.golds(target)))
        ]

    def _checked(self, given: object) -> list[Checked]:
        def check(prediction: AnyPrediction, target: Target | None) -> Checked:
            benchmark = target.benchmark if target else self.spec.benchmark
            validity = prediction.validate(self._datasets(target), benchmark)
            faults = list(validity.upload_faults)
            if faults:
                cause = "it can be scored, but an official upload would fail on what follows"
                faults.insert(0, Fault(cause, file=prediction.name))
            # Only a benchmark with a validator of its own declares its categories.
            if faults and benchmark and benchmark.categories:
                raise InputError(*faults)
            where = target or self._own.name
            return Checked(f"{prediction.name} is valid for {where}: {validity.contents}", faults)

        handed = read_handed_in(given, self.task)
        return [checked for one in handed for _, _, checked in self._each(one, check)]

    def _targets(self, task: Task) -> Sequence[Target | None]:
        if self.spec.train and not task.has_seen_data:
            raise refusal(f"{task.name} has no seen data", "Leave out --train.")
        return [None] if self.spec.gold else self.spec.targets(task)

    def _each(
        self, handed: HandedIn, use: Callable[[AnyPrediction, Target | None], T]
    ) -> list[tuple[AnyPrediction, Target | None, T]]:
        """Recognise and use every prediction, raising the faults of all together."""
        spec, task, faults = self.spec, handed.task, list(handed.faults)
        targets = self._targets(task)
        setting = spec.benchmark.setting if spec.benchmark else None
        predictions = task.combined(handed.predictions, setting) if handed.predictions else ()
        results = []
        names: dict[tuple[str, str | None], str] = {}
        for prediction in predictions:
            target = None
            try:
                if len(predictions) > 1 and self._is_for_another_language(task, prediction):
                    continue
                target = targets[0] if len(targets) == 1 else self._recognise(task, prediction)
                if other := names.get((str(target), prediction.setting)):
                    cause = f"{other} and {prediction.name} are both for {target or 'the one gold file'}"
                    raise refusal(cause, "Keep one, or score them one at a time.")
                names[str(target), prediction.setting] = prediction.name
                results.append((prediction, target, use(prediction, target)))
            except InputError as error:
                if target and len(targets) > 1 and error.faults[0].file == prediction.name:
                    faults.append(Fault(f"it was taken to be for {target}", file=prediction.name))
                faults += error.faults
        if faults:
            raise InputError(*dict.fromkeys(faults))
        languages = {code for _, target, _ in results if target for code in target.languages}
        if not spec.gold and (missing := [at for at in spec.languages if at not in languages]):
            raise refusal(f"there are no predictions for {listed(missing)}", "Check --lang.")
        if spec.train and len(languages) > 1:
            cause = (
                f"the seen data given is one language's, but there are {listed(sorted(languages))}"
            )
            raise refusal(cause, "Leave out --train, or choose its language with --lang.")
        return results

    def _is_for_another_language(self, task: Task, prediction: AnyPrediction) -> bool:
        spec = self.spec
        if spec.gold or not spec.languages:
            return False
        found = prediction.candidates(GoldSpec(benchmark=spec.benchmark).targets(task))
        return bool(found) and all(set(spec.languages).isdisjoint(one.languages) for one in found)

    def _recognise(self, task: Task, prediction: AnyPrediction) -> Target:
        allowed = self.spec.targets(task)
        found = prediction.candidates(allowed)
        # The name of its folder decides only what its contents leave open.
        folder = PurePath(prediction.name).parent.name.upper()
        by_folder = [target for target in allowed if target.languages == (folder,)]
        if len(found) > 1 or not prediction.repeats_the_text:
            fitting = [target for target in found if prediction.fits(self._datasets(target))]
            if len(fitting) > 1 and len(by_folder) == 1 and by_folder[0] in fitting:
                return by_folder[0]
            if len(fitting) > 1:
                remedy = "Choose one with --benchmark and --split."
                raise refusal(f"it fits {listed(fitting)} alike", remedy, prediction.name)
            found = fitting or (found if prediction.repeats_the_text else [])
        if found:
            return found[0]
        if len(by_folder) == 1 and not prediction.repeats_the_text:
            prediction.validate(datasets := self._datasets(by_folder[0]), None)
            if prediction.fits(datasets):
                return by_folder[0]
        named = self.spec.benchmark
        everything = GoldSpec(benchmark=named if named and named.path else None).targets(task)
        for other in prediction.candidates(everything) if prediction.repeats_the_text else ():
            cause = f"it looks like {other}, which is not what was asked for"
            remedy = "Leave out --benchmark, --lang and --split, or correct them."
            raise refusal(cause, remedy, prediction.name)
        cause = f"its {prediction.size} are not recognised as those of any split"
        absent = (one for one in allowed if not one.parts[0].files[0].path.is_file())
        if unsized := [one.benchmark.name for one in absent if not one.split.sizes]:
            cause += f" (with no files here, {listed(dict.fromkeys(unsized))} cannot be)"
        remedy = (
            "For data of your own, give its gold with --gold. For a benchmark, name it with "
            "--benchmark, --lang and --split, which also shows how the file differs."
        )
        raise InputError(*prediction.faults, Fault(cause, remedy, prediction.name))

    def _datasets(self, target: Target | None) -> dict[str, Dataset]:
        """The text of each language, from the blind files where there is no gold."""
        if target is None:
            languages = self.spec.languages or self._own.languages
            return {code: self._own.only(*languages).only(code) for code in languages}
        return {part.language: self.loader.dataset(part, labelled=False) for part in target.parts}

    @cached_property
    def _own(self) -> Dataset:
        assert self.task
        assert self.spec.gold
        return self.task.read_dataset(self.spec.gold, next(iter(self.spec.languages), None))

    @cached_property
    def _own_golds(self) -> dict[str, Gold]:
        spec = self.spec
        main_metric = main_metric_of(spec.benchmark) if spec.benchmark else ""
        datasets = self._datasets(None)
        golds = {at: one.gold(spec.train or None, main_metric) for at, one in datasets.items()}
        for gold in (
            golds.values() if self.task and self.task.has_seen_data and not spec.train else ()
        ):
            gold.notes.append(f"{SEEN_LEFT_OUT}: give the training data with --train.")
        return golds

    def _evaluation(
        self,
        handed: HandedIn,
        prediction: AnyPrediction,
        target: Target | None,
        alignments: Mapping[str, Alignment],
    ) -> Evaluation:
        spec, notes = self.spec, list(handed.notes)
        if len(self._targets(handed.task)) > 1:
            notes.append(f"Recognised {prediction.name} as {target}.")
        notes += [note for one in alignments.values() for note in (*one.gold.notes, *one.notes)]
        if spec.train and any(map(_has_nothing_seen, alignments.values())):
            notes.append(
                "Hardly any MWE of the gold is in the seen data. Check that --train gives the "
                "training data of this language."
            )
        benchmark = target.benchmark if target else spec.benchmark
        return Evaluation(
            handed.task,
            benchmark,
            target.split.name if target else spec.split,
            alignments,
            prediction.setting or (benchmark.setting if benchmark else None),
            list(dict.fromkeys(notes)),
            own_gold=bool(spec.gold),
            own_seen=bool(spec.train),
        )


def _has_nothing_seen(alignment: Alignment) -> bool:
    """Under 2% of 50 or more MWEs. Even in PARSEME 1.2's small Irish corpus, 31% are seen."""
    seen, unseen = (alignment.counts.totals[name].gold for name in ("seen", "unseen"))
    return unseen >= 50 and seen < 0.02 * unseen
