"""Find the gold that an entry's predictions belong to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from mwebench.benchmarks.declaration import Part, builtin
from mwebench.benchmarks.download import obtain
from mwebench.faults import InputError, refusal
from mwebench.identification.gold import Gold
from mwebench.identification.scan import read_cupt
from mwebench.identification.seen import Seen
from mwebench.idiomaticity import gold as sheet
from mwebench.idiomaticity.uses import read_gold
from mwebench.metrics import IDENTIFICATION
from mwebench.results import standoff
from mwebench.results.entry import Entry, Run
from mwebench.results.store import Store
from mwebench.sources import Source

Found = tuple[standoff.Gold, Sequence[Source]]
"""A gold and, unless they are the benchmark's, its files: the gold, then the seen data."""


@dataclass
class Golds:
    """By default a run has the gold that it was saved with, and each gold is read once.

    `own` is a gold file and perhaps its seen files, for the runs that were made on its words.
    With `official`, the other runs have their benchmark's gold and seen data, if they can.
    """

    store: Store
    own: Sequence[Source] = ()
    download: bool = True
    official: bool = False
    _found: dict[object, Found] = field(default_factory=dict)

    def find(self, entry: Entry, run: Run) -> Found:
        hashes = entry.hashes[run.language]
        key = (entry.board, run.language, hashes, *run.gold_files)
        if key not in self._found:
            self._found[key] = self._find(entry, run)
        return self._found[key]

    def align(self, entry: Entry, run: Run) -> standoff.Alignment:
        return standoff.align(self.find(entry, run)[0], run.predictions)

    def text(self, entry: Entry, run: Run) -> Source:
        """A .cupt file with the words that the run was made on: the blind file will do."""
        if files := self.store.gold_files(run.gold_files):
            return files[0]
        part = _part(entry, run)
        file = part.inputs if part.inputs and not part.gold.path.is_file() else part.gold
        return Source.of(obtain(file, self.download))

    def _find(self, entry: Entry, run: Run) -> Found:
        saved = self.store.gold_files(run.gold_files)
        if self.own:
            seen = self.own[1:] or saved[1:]
            if not (seen or saved) and entry.hashes[run.language].seen:
                seen = self._seen(_part(entry, run))
            files = [self.own[0], *(seen if entry.task is IDENTIFICATION else ())]
            try:
                return _read(entry, run, files), files
            except _OtherWordsError:
                if len(entry.hashes) == 1:
                    raise
        elif self.official and saved:
            with suppress(InputError):
                return self._benchmarks(entry, run), ()
        return (_read(entry, run, saved), saved) if saved else (self._benchmarks(entry, run), ())

    def _benchmarks(self, entry: Entry, run: Run) -> standoff.Gold:
        part, hashes = _part(entry, run), entry.hashes[run.language]
        files = [Source.of(obtain(part.gold, self.download))]
        if entry.task is not IDENTIFICATION:
            files += [Source.of(obtain(part.inputs, self.download))] if part.inputs else []
        elif hashes.seen or self.official or not hashes.annotations:
            files += self._seen(part)
        gold = _read(entry, run, files)
        if self.official and hashes.seen and not gold.hashes.seen:
            raise refusal(f"the seen data of {part} is not here", "Run `mwebench data fetch`.")
        return gold

    def _seen(self, part: Part) -> list[Source]:
        try:
            return [Source.of(obtain(other.gold, self.download)) for other in part.seen]
        except InputError:
            return []


class _OtherWordsError(InputError):
    pass


def check_words(entry: Entry, run: Run, words: str | None) -> None:
    if words != entry.hashes[run.language].words:
        cause = f"{entry.name} was made on other {run.language} words than this gold has"
        remedy = "It cannot be rescored: run the system on the new text."
        raise _OtherWordsError(*refusal(cause, remedy).faults)


def _part(entry: Entry, run: Run) -> Part:
    benchmark = builtin().get(entry.board.benchmark)
    if not benchmark or entry.board.split not in benchmark.splits:
        cause = f"{entry.name} was scored against a user's own gold, which is not in this store"
        raise refusal(cause, "Give it with --gold.")
    return benchmark.part(entry.board.split, run.language)


def _read(entry: Entry, run: Run, files: Sequence[Source]) -> standoff.Gold:
    gold: standoff.Gold | None = None
    if entry.task is not IDENTIFICATION:
        if not files[0].is_cupt and (
            uses := sheet.by_language(read_gold(*files[:2])).get(run.language)
        ):
            gold = sheet.Gold(uses)
    elif files[0].is_cupt:
        gold = Gold(read_cupt(files[0]), Seen.of(map(read_cupt, files[1:])) if files[1:] else None)
    check_words(entry, run, gold.hashes.words if gold else None)
    assert gold
    return gold
