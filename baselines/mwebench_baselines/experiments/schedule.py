"""Carry out a grid: workers write files, and this one process writes the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from mwebench.base.extras import needing
from mwebench.base.faults import Fault, InputError, collecting, counted, listed, refusal, refuse_any
from mwebench.base.home import tell
from mwebench.data.loading import GoldLoader
from mwebench.data.obtaining import obtain
from mwebench.render.table import Cell, Table
from mwebench.results.catalogue import Catalogue, Key
from mwebench.results.entry import Board, Draft, Entry
from mwebench.results.merging import merged
from mwebench.results.store import Store
from mwebench_baselines import settings
from mwebench_baselines.experiments.executors import Outcomes, Work
from mwebench_baselines.experiments.grid import Grid, model_is_here
from mwebench_baselines.running.datasets import DataRef
from mwebench_baselines.running.jobs import Job, check_data
from mwebench_baselines.running.planning import plan
from mwebench_baselines.running.recording import record
from mwebench_baselines.running.request import Request
from mwebench_baselines.running.run_folder import RunFolder


@dataclass
class Results:
    """An entry for each cell that has one, by the cell's place, and what went wrong."""

    entries: dict[int, Entry] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


class _Planned(NamedTuple):
    cell: int
    request: Request
    jobs: list[Job]


class Schedule:
    """The grid's requests by the entry that they form, and one job for each model."""

    def __init__(self, grid: Grid, root: Path | None = None) -> None:
        self.root, self.loader = root, GoldLoader()
        self.entries: dict[tuple[Board, str], list[_Planned]] = {}
        self.jobs: dict[object, Job] = {}
        self.requests: dict[object, Request] = {}
        for at, cell in enumerate(grid.cells):
            for request in cell.requests:
                planned = _Planned(at, request, plan(request))
                same = self.entries.setdefault((request.board, request.entry_name), [])
                if same and same[0].request.description != request.description:
                    cause = f"two rows that differ are both {request.entry_name} on {request.board}"
                    raise refusal(cause, "Give each a `name` of its own.")
                same.append(planned)
                for job in planned.jobs:
                    self.jobs[job.model] = self.jobs.get(job.model, job).also_predicting(job)
                    self.requests.setdefault(job.model, request)

    def dry_run(self) -> Table:
        """Each run, whether it is done, and what it lacks. Downloads nothing."""
        catalogue, rows = Catalogue(), list[list[Cell]]()
        known = set(catalogue.index())
        for model, job in self.jobs.items():
            request = self.requests[model]
            data = [
                str(ref) for ref in job.datasets if not all(f.path.is_file() for f in ref.files)
            ]
            models = [one for one in settings.models(job.config).values() if not model_is_here(one)]
            is_done = not data and RunFolder.under(self.root, job).is_finished
            state = "finished" if is_done else "to run"
            if (key := Key(request.board, request.entry_name, "shipped")) in known:
                runs = {(run.language, run.seed) for run in catalogue.entry(key).runs}
                own = [ref for ref in job.targets if ref.portion or ref.split == key.board.split]
                if all((ref.language, job.seed) in runs for ref in own):
                    state += ", shipped"
            lacks = "" if is_done else listed([*data, *models], 2)
            trains, predicts = _brief(job.train), _brief(job.targets)
            rows.append([request.entry_name, job.seed, trains, predicts, state, lacks])
        left = sum(str(row[4]).startswith("to run") for row in rows)
        note = f"{counted(len(rows), 'model')}, {left} to train. --fetch downloads what is missing."
        columns = ["System", "Seed", "Trains on", "Predicts", "State", "Missing"]
        return Table("Runs", columns, rows, [note])

    def fetch(self) -> None:
        """Download all data and models, for machines that have no network."""
        faults: list[Fault] = []
        refs = {ref for job in self.jobs.values() for ref in job.datasets}
        models = {one for job in self.jobs.values() for one in settings.models(job.config).items()}
        for file in {file.path: file for ref in sorted(refs) for file in ref.files}.values():
            with collecting(faults):
                obtain(file)
        for setting, name in sorted(models):
            with collecting(faults), needing("baselines", "Fetching models"):
                from mwebench_baselines.neural.hub import fetch_model

                fetch_model(name, setting)
        refuse_any(faults)

    def run(self, executor: Callable[[Work], Outcomes], overwrite: bool) -> Results:
        """Train what is not finished. An entry is stored once the last of its jobs has ended."""
        results, paths = Results(), dict[object, Path]()
        # Jobs on the same content, such as both names of one corpus, share a folder.
        work: dict[Path, Job] = {}
        for model, job in self.jobs.items():
            try:
                check_data([job])
            except InputError as error:
                results.failures.append(f"{self._title(job)}: {error.faults[0]}")
                continue
            folder = RunFolder.under(self.root, job)
            paths[model] = folder.path
            if not folder.is_finished:
                work[folder.path] = work.get(folder.path, job).also_predicting(job)
        tell(f"{counted(len(self.jobs), 'model')}: {len(work)} to train.")
        folders, waiting = [RunFolder(job, path) for path, job in work.items()], dict(self.entries)

        def store_those_ready() -> None:
            for key, planned in list(waiting.items()):
                if not any(paths.get(job.model) in work for one in planned for job in one.jobs):
                    try:
                        self._store(waiting.pop(key), paths, results, overwrite)
                    except InputError as error:
                        results.failures.append(f"{key[1]} was not stored: {error}")

        store_those_ready()
        for at, failure in executor(folders):
            del work[folders[at].path]
            if failure:
                results.failures.append(f"{self._title(folders[at].job)}: {failure}")
                tell(f"Failed: {results.failures[-1]}")
            store_those_ready()
        return results

    def _store(
        self, planned: list[_Planned], paths: dict[object, Path], results: Results, overwrite: bool
    ) -> None:
        """Save an entry's finished seeds together, so that they can replace the old ones."""
        drafts = []
        for cell, request, jobs in planned:
            if not all(job.model in paths for job in jobs):
                continue
            # The scheduled job knows the folder by the id that it has with all its targets.
            folders = [RunFolder(self.jobs[job.model], paths[job.model]) for job in jobs]
            if all(folder.is_finished for folder in folders):
                pairs = zip(folders, jobs, strict=True)
                outputs = [folder.read(ref) for folder, job in pairs for ref in job.targets]
                if draft := record(request, outputs, self.loader).draft:
                    drafts.append(draft)
                    before = results.entries.get(cell)
                    results.entries[cell] = _joined(before, draft.entry) if before else draft.entry
        if drafts:
            entry = reduce(_joined, (draft.entry for draft in drafts))
            files = {key: file for draft in drafts for key, file in draft.files.items()}
            Store().save([Draft(entry, files)], overwrite)

    def _title(self, job: Job) -> str:
        return f"{self.requests[job.model].entry_name}, seed {job.seed}, for {_brief(job.targets)}"


def _joined(entry: Entry, more: Entry) -> Entry:
    return merged(entry, more, overwrite=False)


def _brief(refs: Sequence[DataRef]) -> str:
    languages = dict.fromkeys(ref.language or str(ref) for ref in refs)
    splits = dict.fromkeys(ref.split for ref in refs)
    codes = " ".join(languages) if len(languages) <= 5 else f"{len(languages)} languages"
    return f"{codes} {'+'.join(filter(None, splits))}".strip()
