"""The one way in to scoring, for the command line, Python and the web page."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from mwebench.benchmarks.declaration import Benchmark, find_benchmark
from mwebench.evaluation import Choice, Evaluation
from mwebench.faults import listed, quoted, refusal
from mwebench.identification.corpus import MWE
from mwebench.identification.token_lists import are_token_lists, as_source
from mwebench.metrics import (
    ALL,
    IDENTIFICATION,
    IDIOMATICITY,
    LANGUAGE_CODE,
    UNKNOWN_LANGUAGE,
    Task,
)
from mwebench.report import Report
from mwebench.resampling import Resampling
from mwebench.sources import Readable, Source, members

Data = Readable | Iterable[Any]
"""A file, or sentences as the `conllu` package parses them."""

Predictions = Data | Iterable[Iterable[MWE]] | Mapping[Any, Any]
"""Also a folder or zip, one list of MWEs a sentence, or labels by ID."""

_FILE = (str, os.PathLike, Source)


class _Judge(Protocol):
    def prepare(self, everything: bool = False) -> None: ...
    def evaluate(self, sources: Sequence[Source]) -> list[Evaluation]: ...
    def evaluate_memory(self, predictions: Any) -> Evaluation: ...
    def validate(self, sources: Sequence[Source]) -> list[str]: ...


class Scorer:
    """Scores any number of predictions, reading each gold file once.

    Give `gold` (and `train` for the seen data), or `benchmark`, `lang` and `split`. What is
    left out is recognised from each prediction file. `resamples=0` leaves out the intervals.
    A gold that the options name is read at once, unless `lazy`.
    """

    def __init__(
        self,
        gold: Data | None = None,
        *,
        train: Data | Iterable[Data] = (),
        benchmark: str | Benchmark | None = None,
        lang: str | Iterable[str] = (),
        split: str | None = None,
        resamples: int = 1000,
        seed: int = 0,
        download: bool = True,
        lazy: bool = False,
    ) -> None:
        declared = find_benchmark(benchmark) if benchmark else None
        languages = language_codes(lang)
        if declared and gold is None:
            languages = tuple(map(declared.language, languages))
            split = declared.split(split).name if split else None
        files = [train] if isinstance(train, _FILE) else list(train)
        self.choice = Choice(
            None if gold is None else _source(gold, "the gold"),
            [
                _source(one, "the seen data")
                for one in ([files] if are_token_lists(files) else files)
            ],
            declared,
            languages,
            split.lower() if split else None,
            download,
        )
        self.resampling = Resampling(resamples, seed)
        self._judges: dict[Task, _Judge] = {}
        if not lazy and (task := self._named_task()):
            self._judge(task).prepare()

    def read_all_gold(self) -> None:
        """Read every gold file that the options allow, so that no later error is about one."""
        if task := self._named_task():
            self._judge(task).prepare(everything=True)

    def score(self, predictions: Predictions) -> Report:
        """The report on predictions for one benchmark."""
        first, *others = reports = self.score_all(predictions)
        if others:
            names = listed(report.benchmark or report.setting for report in reports)
            raise refusal(f"the predictions are for {names}", "Name one, or call `score_all`.")
        return first

    def score_all(self, predictions: Predictions) -> list[Report]:
        """A report for each benchmark: a SemEval file can enter both settings."""
        return [evaluation.report(self.resampling) for evaluation in self.evaluate(predictions)]

    def evaluate(self, predictions: Predictions) -> list[Evaluation]:
        """Align predictions with their gold, or raise `InputError`."""
        if isinstance(predictions, _FILE):
            files = self._files(predictions)
            return [one for task in files for one in self._judge(task).evaluate(files[task])]
        if isinstance(predictions, Mapping):
            return [self._judge(IDIOMATICITY).evaluate_memory(predictions)]
        if not isinstance(predictions, Iterable):
            remedy = "Give a path, a list of MWEs for each sentence, or labels by ID."
            raise refusal(f"a {type(predictions).__name__} is not a prediction", remedy)
        sentences = list(predictions)
        if are_token_lists(sentences):
            return self.evaluate(as_source(sentences, "the predictions"))
        return [self._judge(IDENTIFICATION).evaluate_memory(sentences)]

    def validate(self, predictions: Readable) -> list[str]:
        """Check files against the blind or gold file: a verdict on each, or `InputError`."""
        files = self._files(predictions)
        return [line for task in files for line in self._judge(task).validate(files[task])]

    def _named_task(self) -> Task | None:
        if self.choice.gold:
            return _task_of(self.choice.gold)
        return self.choice.benchmark.task if self.choice.benchmark else None

    def _judge(self, task: Task) -> _Judge:
        if (named := self._named_task()) and named is not task:
            kinds = {IDENTIFICATION: "MWEs in .cupt sentences", IDIOMATICITY: "a table of labels"}
            cause = f"the predictions are {kinds[task]}, but the gold is {kinds[named]}"
            raise refusal(cause, "Give the gold or benchmark that they are for.")
        if task not in self._judges:
            if task is IDENTIFICATION:
                from mwebench.identification import judge as for_cupt

                self._judges[task] = for_cupt.Judge(self.choice)
            else:
                from mwebench.idiomaticity import judge as for_sheets

                self._judges[task] = for_sheets.Judge(self.choice)
        return self._judges[task]

    def _files(self, given: Readable) -> dict[Task, list[Source]]:
        sources, is_folder = members(given)
        named = self._named_task()
        if not is_folder:
            (source,) = sources
            is_plain = source.is_cupt or source.suffix in {".csv", ".tsv"}
            return {_task_of(source) if is_plain or not named else named: sources}
        from mwebench.idiomaticity.sheet import looks_like_predictions

        files: dict[Task, list[Source]] = {}
        for source in sources:
            wanted = source.is_cupt or looks_like_predictions(source)
            if wanted and named in {None, _task_of(source)}:
                files.setdefault(_task_of(source), []).append(source)
        if not files:
            name = given.name if isinstance(given, Source) else str(given)
            remedy = "It should hold LANG/test.system.cupt files or task2_subtaska.csv."
            raise refusal("there are no predictions in it", remedy, name)
        return files


def score(
    predictions: Predictions,
    gold: Data | None = None,
    *,
    train: Data | Iterable[Data] = (),
    benchmark: str | None = None,
    lang: str | Iterable[str] = (),
    split: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Report:
    """Score predictions once. The options are those of `Scorer`."""
    return Scorer(
        gold,
        train=train,
        benchmark=benchmark,
        lang=lang,
        split=split,
        resamples=resamples,
        seed=seed,
    ).score(predictions)


def language_codes(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """Upper-case codes from `"ga"`, `"GA,DE"` or a list of such."""
    texts = [given] if isinstance(given, str) else given or ()
    codes = [code for text in texts for code in text.replace(",", " ").upper().split()]
    for code in codes:
        if not LANGUAGE_CODE.fullmatch(code) or code == ALL:
            remedy = "Give a code such as GA, or leave it out for all languages."
            raise refusal(f"{quoted(code)} is not a language code", remedy)
    return tuple(dict.fromkeys(UNKNOWN_LANGUAGE if code == "UND" else code for code in codes))


def _source(data: Data, name: str) -> Source:
    return Source.of(data) if isinstance(data, _FILE) else as_source(data, name)


def _task_of(source: Source) -> Task:
    return IDENTIFICATION if source.is_cupt else IDIOMATICITY
