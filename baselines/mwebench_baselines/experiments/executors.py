"""Run jobs one after another, side by side on this machine, or on Slurm."""

import gc
import logging
import math
import multiprocessing
import queue
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from concurrent import futures
from typing import Any

from mwebench.base import files
from mwebench.base.extras import needing
from mwebench.base.faults import InputError, quoted, refusal
from mwebench.base.home import home, tell
from mwebench_baselines.running.run_folder import RunFolder
from mwebench_baselines.running.training import execute

Work = Sequence[RunFolder]
Outcomes = Iterator[tuple[int, str | None]]
"""As each job ends: its place in the work, and why it failed, if it did."""


def attempt(folder: RunFolder, device: str, keep_model: bool) -> str | None:
    """One failure must not stop a grid, so whatever goes wrong is handed back as text."""
    try:
        execute(folder, device, keep_model)
    except InputError as error:
        return str(error)
    except Exception as error:
        files.write(log := folder.path / "error.txt", traceback.format_exc())
        return f"{type(error).__name__}: {error} (see {log})"
    finally:
        gc.collect()
    return None


def in_turn(work: Work, device: str, keep_models: bool) -> Outcomes:
    for at, folder in enumerate(work):
        tell(f"Run {at + 1} of {len(work)}: {folder.path.name}")
        yield at, attempt(folder, device, keep_models)


def side_by_side(work: Work, devices: Sequence[str], keep_models: bool) -> Outcomes:
    """A worker process for each device. One that dies is replaced."""
    context = multiprocessing.get_context("spawn")
    free: queue.Queue[tuple[str, futures.ProcessPoolExecutor]] = queue.Queue()
    for device in devices:
        free.put((device, futures.ProcessPoolExecutor(1, context)))

    def run(at: int) -> tuple[int, str | None]:
        device, worker = free.get()
        try:
            return at, worker.submit(attempt, work[at], device, keep_models).result()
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


class _Resumable:
    """`attempt`, in the form that submitit puts back in the queue when its time runs out."""

    def __call__(self, folder: RunFolder, device: str, keep_model: bool) -> str | None:
        return attempt(folder, device, keep_model)

    def checkpoint(self, *arguments: Any) -> Any:
        """Training saves its own checkpoints, so the same call goes on from the last."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self, *arguments)


def slurm_minutes(time: str) -> int:
    """sbatch's M, M:S, H:M:S, D-H, D-H:M or D-H:M:S as whole minutes, which submitit needs."""
    if match := re.fullmatch(r"(?:(\d{1,5})-)?(\d{1,7}(?::\d{1,7}){0,2})", time):
        numbers = list(map(int, match[2].split(":")))
        if not match[1] and len(numbers) < 3:
            numbers.insert(0, 0)
        hours, minutes, seconds = [*numbers, 0, 0][:3]
        if total := (int(match[1] or 0) * 24 + hours) * 60 + minutes + math.ceil(seconds / 60):
            return total
    remedy = "Give minutes, or a limit such as 2:00:00 or 1-12."
    raise refusal(f"{quoted(time)} cannot be Slurm's time", remedy)


def on_slurm(work: Work, options: Mapping[str, str], device: str, keep_models: bool) -> Outcomes:
    """One job array. `options` are sbatch's, such as partition, time and gres."""
    sbatch = dict(options)
    minutes = slurm_minutes(sbatch.pop("time", "240"))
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
    executor.update_parameters(job_name="mwebench", time=minutes, additional_parameters=sbatch)
    try:
        with executor.batch():
            jobs = [executor.submit(_Resumable(), one, device, keep_models) for one in work]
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
