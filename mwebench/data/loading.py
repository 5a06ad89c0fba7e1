"""The one way to load a dataset or a gold, for every command and page."""

from collections.abc import Sequence
from pathlib import Path

from mwebench.base.faults import InputError
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import DataFile, Part
from mwebench.data.obtaining import obtain
from mwebench.tasks.gold import Dataset, Gold
from mwebench.tasks.interface import Task
from mwebench.tasks.registry import main_metric_of, task_of

SEEN_LEFT_OUT = "Seen and unseen scores are left out"


def files_of(part: Part, labelled: bool = True) -> list[DataFile]:
    """What a part is read from. Unless it must be `labelled`, its inputs do for a missing gold."""
    if part.inputs and not (labelled or part.gold.path.is_file()):
        return [part.inputs]
    if part.inputs and task_of(part.benchmark).has_text_apart:
        return [part.gold, part.inputs]
    return [part.gold]


class GoldLoader:
    """Reads each file of a benchmark once. Missing ones are downloaded, if `download`."""

    def __init__(self, download: bool = True) -> None:
        self.download = download
        self._files: dict[tuple[object, ...], Dataset] = {}
        self._golds: dict[tuple[object, ...], Gold] = {}

    def dataset(self, part: Part, labelled: bool = True) -> Dataset:
        """One language of a split, from the files that `files_of` names."""
        return self.whole_file(part, labelled).only(part.language)

    def whole_file(self, part: Part, labelled: bool = True) -> Dataset:
        """As `dataset`, with whatever other languages its file has."""
        task, paths = task_of(part.benchmark), self._paths(files_of(part, labelled))
        key = (*paths, None if task.mixes_languages else part.language)
        if key not in self._files:
            first, *text = map(Source.of, paths)
            self._files[key] = task.read_dataset(first, part.language, *text)  # type: ignore[arg-type]
        return self._files[key]

    def seen(self, part: Part, also: Sequence[str] = ()) -> list[Source] | None:
        """The files of a part's seen data, `also` those of some other splits; None if it has none.

        The list is empty for a language that lacks those splits, and so has seen nothing.
        """
        if not (task_of(part.benchmark).has_seen_data and part.split.seen):
            return None
        more = [part.benchmark.part(split, part.language) for split in also]
        paths = self._paths([other.gold for other in (*part.seen, *more)])
        return list(map(Source.of, dict.fromkeys(paths)))

    def gold(self, part: Part, train: Sequence[Source] = (), also_seen: Sequence[str] = ()) -> Gold:
        """A part's gold, with its own seen data or with `train`. Missing seen data gets a note."""
        key = (part.gold.path, part.language, part.split.seen, *train, *also_seen)
        if key not in self._golds:
            dataset, notes = self.dataset(part), []
            try:
                seen = train or self.seen(part, also_seen)
            except InputError as error:
                seen, notes = None, [f"{SEEN_LEFT_OUT}: {error}"]
            if seen is None and not notes and task_of(part.benchmark).has_seen_data:
                notes = [f"{SEEN_LEFT_OUT}: {part} has no seen data."]
            self._golds[key] = dataset.gold(seen, main_metric_of(part.benchmark))
            self._golds[key].notes += notes
        return self._golds[key]

    def _paths(self, files: Sequence[DataFile]) -> list[Path]:
        return [obtain(file, self.download) for file in files]


def gold_from_files(
    task: Task, files: Sequence[Source], language: str, has_seen: bool, main_metric: str
) -> Gold:
    """A gold again, from its `Gold.files`."""
    first, *others = files
    text = others[0] if others and task.has_text_apart else None
    seen = others if task.has_seen_data and (others or has_seen) else None
    return task.read_dataset(first, language, text).only(language).gold(seen, main_metric)
