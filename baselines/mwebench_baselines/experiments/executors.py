"""Run jobs one after another, side by side on this machine, or on Slurm."""

import gc
import logging
import multiprocessing
import queue
import traceback
from collections.abc import Iterator, Mapping, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any

from mwebench.base.extras import needing
from mwebench.base.faults import InputError, refusal
from mwebench.base.home import home, tell
from mwebench_baselines.running.jobs import Job, execute

Work = Sequence[tuple[Job, Path]]
Outcomes = Iterator[tuple[int, str | None]]
"""As each job ends: its place in the work, and why it failed, if it did."""


def attempt(job: Job, folder: Path, device: str, keep_model: bool) -> str | None:
    """One failure must not stop a grid, so whatever goes wrong is handed back as text."""
    try:
        execute(job, folder, device, keep_model)
    except InputError as error:
        return str(error)
    except Exception as error:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "error.txt").write_text(traceback.format_exc(), encoding="utf-8")
        return f"{type(error).__name__}: {error} (see {folder / 'error.txt'})"
    finally:
        gc.collect()
    return None


def in_turn(work: Work, device: str, keep_models: bool) -> Outcomes:
    for at, (job, folder) in enumerate(work):
        tell(f"Run {at + 1} of {len(work)}: {folder.name}")
        yield at, attempt(job, folder, device, keep_models)


def side_by_side(work: Work, devices: Sequence[str], keep_models: bool) -> Outcomes:
    """A worker process for each device. One that dies is replaced."""
    context = multiprocessing.get_context("spawn")
    free: queue.Queue[tuple[str, futures.ProcessPoolExecutor]] = queue.Queue()
    for device in devices:
        free.put((device, futures.ProcessPoolExecutor(1, context)))

    def run(at: int) -> tuple[int, str | None]:
        device, worker = free.get()
        try:
            return at, worker.submit(attempt, *work[at], device, keep_models).result()
        except futures.BrokenExecutor:
            worker = futures.ProcessPoolExecutor(1, context)
            return at, "its process was killed, perhaps for want of memory"
        finally:
            free.put((device, worker))

    threads = futures.ThreadPoolExecutor(len(devices))
    try:
        for done in futures.as_completed([threads.submit(run, at) for at in range(len(work))]):
            yield done.result()
    finally:
        threads.shutdown(cancel_futures=True)
        while not free.empty():
            free.get()[1].shutdown()


def on_slurm(work: Work, options: Mapping[str, str], device: str, keep_models: bool) -> Outcomes:
    """One job array. `options` are sbatch's, such as partition, time and gres."""
    with needing("baselines", "Slurm"):
        import submitit
    # submitit logs to standard output, which is for the table.
    logging.getLogger("submitit").handlers = [logging.NullHandler()]
    if not work:
        return
    try:
        executor = submitit.SlurmExecutor(home() / "slurm")
    except RuntimeError as error:
        raise refusal("there is no Slurm here", "Run this where sbatch works.") from error
    sbatch: dict[str, Any] = {"time": "240"} | dict(options)
    executor.update_parameters(
        job_name="mwebench", time=sbatch.pop("time"), additional_parameters=sbatch
    )
    try:
        with executor.batch():
            jobs = [executor.submit(attempt, *item, device, keep_models) for item in work]
    except submitit.core.utils.FailedJobError as error:
        raise refusal(f"sbatch refused the jobs ({error})", "Check --slurm-set.") from error
    tell(f"Submitted {len(jobs)} jobs as {jobs[0].job_id}; their logs are in {home() / 'slurm'}.")
    places = {job.job_id: at for at, job in enumerate(jobs)}
    try:
        for job in submitit.helpers.as_completed(jobs, poll_frequency=2):
            failure = job.exception()
            yield places.pop(job.job_id), str(failure).strip()[:300] if failure else job.result()
    finally:
        for at in places.values():
            jobs[at].cancel(check=False)
