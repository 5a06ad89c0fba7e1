"""Carry out a grid: workers write files, and this one process writes the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mwebench.base.extras import needing
from mwebench.base.faults import Fault, InputError, counted, listed, refuse_any
from mwebench.base.home import tell
from mwebench.data.obtaining import obtain
from mwebench.render.table import Cell as Value
from mwebench.render.table import Table
from mwebench.results.catalogue import Catalogue
from mwebench.results.entry import Entry
from mwebench.results.merging import merged
from mwebench.results.store import Store
from mwebench_baselines import settings
from mwebench_baselines.experiments.executors import Outcomes, Work
from mwebench_baselines.experiments.grid import Grid, model_is_here
from mwebench_baselines.running.datasets import Dataset
from mwebench_baselines.running.jobs import Job, check_data, is_finished
from mwebench_baselines.running.planning import plan
from mwebench_baselines.running.recording import Output, record
from mwebench_baselines.running.request import Request


@dataclass
class Results:
    """An entry for each cell that has one, by the cell's place, and what went wrong."""

    entries: dict[int, Entry] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


class Schedule:
    """The grid's requests, and one job for each model, however many requests use it."""

    def __init__(self, grid: Grid, root: Path | None = None) -> None:
        self.root = root
        self.requests: list[tuple[int, Request, list[Job]]] = [
            (at, request, plan(request))
            for at, cell in enumerate(grid.cells)
            for request in cell.requests
        ]
        self.jobs: dict[object, Job] = {}
        self.names: dict[object, str] = {}
        for _, request, jobs in self.requests:
            for job in jobs:
                self.jobs[job.model] = self.jobs.get(job.model, job).joined(job)
                self.names.setdefault(job.model, request.entry_name)

    def dry_run(self) -> Table:
        """Each run, whether it is done, and what it lacks. Downloads nothing."""
        catalogue = Catalogue()
        names = set(self.names.values())
        keys = [key for key in catalogue.index() if key.origin == "shipped" and key.name in names]
        shipped = {run.details.get("job") for key in keys for run in catalogue.entry(key).runs}
        rows: list[list[Value]] = []
        for model, job in self.jobs.items():
            data = [
                str(one) for one in job.datasets if not all(f.path.is_file() for f in one.files)
            ]
            models = [
                name for name in settings.models(job.config).values() if not model_is_here(name)
            ]
            state = "finished" if not data and is_finished(job, job.folder(self.root)) else "to run"
            if not data and job.id in shipped:
                state += ", shipped"
            lacks = listed([*data, *models], 2) if state.startswith("to run") else ""
            rows.append(
                [self.names[model], job.seed, _brief(job.train), _brief(job.targets), state, lacks]
            )
        left = sum(str(row[4]).startswith("to run") for row in rows)
        note = f"{counted(len(rows), 'model')}, {left} to train. --fetch downloads what is missing."
        return Table(
            "Runs", ["System", "Seed", "Trains on", "Predicts", "State", "Missing"], rows, [note]
        )

    def fetch(self) -> None:
        """Download all data and models, for machines that have no network."""
        faults: list[Fault] = []
        datasets = {one for job in self.jobs.values() for one in job.datasets}
        models = {
            item for job in self.jobs.values() for item in settings.models(job.config).items()
        }
        for file in {f.path: f for one in sorted(datasets) for f in one.files}.values():
            try:
                obtain(file)
            except InputError as error:
                faults += error.faults
        for setting, name in sorted(models):
            try:
                with needing("baselines", "Fetching models"):
                    from mwebench_baselines.neural.hub import fetch_model
                fetch_model(name, setting)
            except InputError as error:
                faults += error.faults
        refuse_any(faults)

    def conduct(self, executor: Callable[[Work], Outcomes], overwrite: bool) -> Results:
        results, ready = Results(), {}
        for model, job in self.jobs.items():
            try:
                check_data([job])
                ready[model] = (job, job.folder(self.root))
            except InputError as error:
                results.failures.append(f"{self._title(job)}: {error.faults[0]}")
        # Jobs on the same content, such as both names of one corpus, share a folder.
        work: dict[Path, Job] = {}
        for job, folder in ready.values():
            if not is_finished(job, folder):
                work[folder] = work.get(folder, job).joined(job)
        tell(f"{counted(len(self.jobs), 'model')}: {len(work)} to train.")
        waiting = list(self.requests)

        def record_finished() -> None:
            for item in list(waiting):
                at, request, jobs = item
                if all(job.model in ready and is_finished(*ready[job.model]) for job in jobs):
                    waiting.remove(item)
                    outputs = [
                        Output.read(*ready[job.model], one) for job in jobs for one in job.targets
                    ]
                    _keep(request, outputs, at, results, overwrite)

        items = [(job, folder) for folder, job in work.items()]
        record_finished()
        for at, failure in executor(items):
            if failure:
                results.failures.append(f"{self._title(items[at][0])}: {failure}")
                tell(f"Failed: {results.failures[-1]}")
            record_finished()
        return results

    def _title(self, job: Job) -> str:
        return f"{self.names[job.model]}, seed {job.seed}, for {_brief(job.targets)}"


def _keep(
    request: Request, outputs: Sequence[Output], at: int, results: Results, overwrite: bool
) -> None:
    try:
        if draft := record(request, outputs).draft:
            before = results.entries.get(at)
            results.entries[at] = merged(before, draft.entry, False) if before else draft.entry
            Store().save([draft], overwrite)
    except InputError as error:
        results.failures.append(f"{request.entry_name} was not stored: {error}")


def _brief(datasets: Sequence[Dataset]) -> str:
    languages = dict.fromkeys(one.language or str(one) for one in datasets)
    splits = dict.fromkeys(one.split for one in datasets)
    codes = " ".join(languages) if len(languages) <= 5 else f"{len(languages)} languages"
    return f"{codes} {'+'.join(filter(None, splits))}".strip()
