"""Find the gold that an entry's predictions belong to."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from mwebench.base.faults import InputError, refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark, Part, builtin, find_benchmark
from mwebench.data.loading import GoldLoader, gold_from_files
from mwebench.evaluation.gold_spec import GoldSpec
from mwebench.results.entry import Entry, Run
from mwebench.results.store import Store
from mwebench.tasks.gold import Alignment, Dataset, Gold, Hashes


class Found(NamedTuple):
    """A gold, and whether it is from a user's own files, which an entry keeps copies of."""

    gold: Gold
    is_own: bool


def benchmark_of(entry: Entry, named: Benchmark | None = None) -> Benchmark | None:
    """The declaration of an entry's board: the one named, a bundled one, or the one it came from."""
    found = [named, builtin().get(entry.board.benchmark)]
    if entry.declaration:
        with suppress(InputError):
            found.append(find_benchmark(entry.declaration))
    fitting = (one for one in found if one and one.name == entry.board.benchmark)
    return next((one for one in fitting if entry.board.split in one.splits), None)


class SavedGolds:
    """By default a run has the gold that it was saved with, and each gold is read once.

    The gold file of `spec` is for the runs that were made on its text. With `current`, the other
    runs have their benchmark's gold and seen data as these are now, if they can.
    """

    def __init__(
        self,
        store: Store,
        spec: GoldSpec | None = None,
        download: bool = True,
        current: bool = False,
    ) -> None:
        self.store = store
        self.spec = spec or GoldSpec()
        self.current = current
        self.loader = GoldLoader(download)
        self._found: dict[object, Found] = {}

    def find(self, entry: Entry, run: Run) -> Found:
        key = (
            entry.board,
            run.language,
            entry.hashes[run.language],
            *run.gold_files,
            *_also_seen(entry, run),
        )
        if key not in self._found:
            self._found[key] = self._find(entry, run)
        return self._found[key]

    def align(self, entry: Entry, run: Run) -> Alignment:
        return self.find(entry, run).gold.align_standoff(run.predictions)

    def text(self, entry: Entry, run: Run) -> Dataset:
        """The text that the run was made on: the blind file will do."""
        if files := self.store.gold_files(run.gold_files):
            dataset = entry.task.read_dataset(files[0], run.language)
        else:
            dataset = self.loader.dataset(self._part(entry, run), labelled=False)
        _check_text(entry, run, dataset.hashes, entry.hashes[run.language])
        return dataset

    def _find(self, entry: Entry, run: Run) -> Found:
        hashes, files = entry.hashes[run.language], self.store.gold_files(run.gold_files)
        saved = None
        if files:
            has_seen = bool(hashes.seen)
            saved = gold_from_files(entry.task, files, run.language, has_seen, entry.main_metric)
        # An entry with no hash of its sentences has them in its stored gold.
        text = saved.hashes if saved and not hashes.text else hashes
        if self.spec.gold:
            own = self._given(entry, run, files)
            found = own.hashes if own else Hashes("")
            # The file may be for another of the entry's languages.
            if found.words == text.words or len(entry.hashes) == 1:
                _check_text(entry, run, found, text)
            if own and found.words == text.words:
                return Found(own, True)
        if saved and not self.current:
            return Found(saved, True)
        try:
            part = self._part(entry, run)
            gold = self._official(part, entry, run)
        except InputError:
            if saved:
                return Found(saved, True)
            raise
        _check_text(entry, run, gold.hashes, text)
        return Found(gold, bool(part.benchmark.path))

    def _given(self, entry: Entry, run: Run, files: Sequence[Source]) -> Gold | None:
        """The user's gold, with the run's seen data unless they gave some. None if not for it."""
        task, source = entry.task, self.spec.gold
        if not source or self.spec.task is not task:
            return None
        dataset = task.read_dataset(source, run.language)
        if run.language not in dataset.languages:
            return None
        seen: Sequence[Source] | None = self.spec.train or files[1:] or None
        if not (seen or files) and entry.hashes[run.language].seen:
            with suppress(InputError):
                seen = self.loader.seen(self._part(entry, run))
        return dataset.only(run.language).gold(seen, entry.main_metric)

    def _official(self, part: Part, entry: Entry, run: Run) -> Gold:
        hashes = entry.hashes[run.language]
        if hashes.annotations and not (hashes.seen or self.current):
            return self.loader.dataset(part).gold(None, entry.main_metric)
        gold = self.loader.gold(part, also_seen=_also_seen(entry, run))
        if self.current and hashes.seen and not gold.hashes.seen:
            raise refusal(f"the seen data of {part} is not here", "Run `mwebench data fetch`.")
        return gold

    def _part(self, entry: Entry, run: Run) -> Part:
        if not (benchmark := benchmark_of(entry, self.spec.benchmark)):
            cause = f"{entry.name} was scored against a user's own gold, which is not in this store"
            raise refusal(cause, "Give it with --gold, or its declaration with --benchmark.")
        return benchmark.part(entry.board.split, run.language)


def _also_seen(entry: Entry, run: Run) -> list[str]:
    """The splits of its own language and benchmark that a run was trained on: they count as seen."""
    bundled = builtin().get(entry.board.benchmark)
    trained = {corpus.get("data") for corpus in run.training if isinstance(corpus.get("data"), str)}
    parts = (part for part in bundled.parts() if part.language == run.language) if bundled else ()
    return [part.split.name for part in parts if str(part) in trained]


def _check_text(entry: Entry, run: Run, found: Hashes, wanted: Hashes) -> None:
    if not wanted.same_text(found):
        cause = f"{entry.name} was made on other {run.language} words than this gold has"
        remedy = "It cannot be rescored: run the system on the new text."
        raise refusal(cause, remedy)
