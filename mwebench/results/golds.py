"""Find the gold that an entry's predictions belong to."""

from collections.abc import Sequence

from mwebench.benchmarks.declaration import Part, builtin
from mwebench.benchmarks.download import obtain
from mwebench.evaluation import Choice
from mwebench.faults import refusal
from mwebench.identification.gold import Gold
from mwebench.identification.judge import Judge
from mwebench.identification.scan import read_cupt
from mwebench.identification.seen import Seen
from mwebench.idiomaticity import gold as sheet
from mwebench.idiomaticity.judge import part_uses
from mwebench.idiomaticity.uses import read_gold
from mwebench.metrics import IDENTIFICATION
from mwebench.results import standoff
from mwebench.results.entry import Entry, Run
from mwebench.results.store import Store
from mwebench.sources import Source


class Golds:
    """Each gold is read once. `own` is a gold file and its seen files, to use for every entry."""

    def __init__(self, store: Store, own: Sequence[Source] = (), download: bool = True) -> None:
        self.store = store
        self.own = own
        self.download = download
        self._read: dict[object, standoff.Gold] = {}

    def gold(self, entry: Entry, run: Run) -> standoff.Gold:
        """The gold as it is now, which has the entry's words but perhaps other annotations."""
        key = (entry.board, run.language, *run.gold_files)
        if key not in self._read:
            self._read[key] = self._load(entry, run)
        gold = self._read[key]
        check_words(entry, run, gold.hashes.words)
        return gold

    def align(self, entry: Entry, run: Run) -> standoff.Alignment:
        return standoff.align(self.gold(entry, run), run.predictions)

    def text(self, entry: Entry, run: Run) -> Source:
        """A .cupt file with the words that the run was made on: the blind file will do."""
        if files := self._files(run):
            return files[0]
        part = self._part(entry, run)
        file = part.inputs if part.inputs and not part.gold.path.is_file() else part.gold
        return Source.of(obtain(file, self.download))

    def _files(self, run: Run) -> Sequence[Source]:
        return self.own or (self.store.gold_files(run.gold_files) if run.gold_files else ())

    def _part(self, entry: Entry, run: Run) -> Part:
        benchmark = builtin().get(entry.board.benchmark)
        if not benchmark or entry.board.split not in benchmark.splits:
            cause = f"{entry.name} was scored against a user's own gold, which is not in this store"
            raise refusal(cause, "Give it with --gold.")
        return benchmark.part(entry.board.split, run.language)

    def _load(self, entry: Entry, run: Run) -> standoff.Gold:
        files = self._files(run)
        if entry.task is IDENTIFICATION:
            if not files:
                return Judge(Choice(download=self.download)).gold(self._part(entry, run))[0]
            return Gold(
                read_cupt(files[0]), Seen.of(map(read_cupt, files[1:])) if files[1:] else None
            )
        uses = (
            read_gold(*files[:2])
            if files
            else part_uses(self._part(entry, run), True, self.download)
        )
        if not (own := sheet.by_language(uses).get(run.language)):
            raise refusal(f"the gold has no {run.language}", "Give the gold that it was made for.")
        return sheet.Gold(own)


def check_words(entry: Entry, run: Run, words: str) -> None:
    if words != entry.hashes[run.language].words:
        cause = f"{entry.name} was made on other {run.language} words than this gold has"
        raise refusal(cause, "It cannot be rescored: run the system on the new text.")
