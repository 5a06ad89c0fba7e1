"""The tasks by name, and which task a benchmark or a file belongs to."""

from mwebench.base.faults import InputError, listed, quoted, refusal
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import Benchmark
from mwebench.tasks.identification.task import IDENTIFICATION
from mwebench.tasks.idiomaticity.task import IDIOMATICITY
from mwebench.tasks.interface import Task
from mwebench.tasks.recognition import format_of

TASKS: dict[str, Task] = {task.name: task for task in (IDENTIFICATION, IDIOMATICITY)}


def task_named(name: str, file: str | None = None) -> Task:
    if name not in TASKS:
        raise refusal(f"there is no task {quoted(name)}", f"There are {listed(TASKS)}.", file)
    return TASKS[name]


def task_of(benchmark: Benchmark) -> Task:
    task = task_named(benchmark.task, benchmark.path)
    if benchmark.main_metric and benchmark.main_metric not in task.metrics.fixed:
        cause = f"main_metric must be one of {listed(task.metrics.fixed)}"
        raise refusal(cause, "Correct it.", benchmark.path)
    return task


def main_metric_of(benchmark: Benchmark) -> str:
    return benchmark.main_metric or task_of(benchmark).metrics.headline[0]


def task_of_file(source: Source, expected: Task | None = None) -> Task:
    """The task with a format that the file is in. A file of another than `expected` is refused."""
    tasks = {form: task for task in TASKS.values() for form in task.formats}
    if expected and any(form.recognises(source) for form in expected.formats):
        return expected
    found = format_of(source, list(tasks))
    if found and expected not in {None, tasks[found]}:
        raise wrong_task(tasks[found], expected or tasks[found], source.name)
    if task := (tasks[found] if found else expected):
        return task
    if not source.head.strip():
        raise refusal("the file is empty", "Check that it was written to the end.", source.name)
    remedy = f"The formats are {listed(form.name for form in tasks)}; a CSV needs a header row."
    raise refusal("its format is not recognised", remedy, source.name)


def wrong_task(given: Task, expected: Task, name: str) -> InputError:
    cause = f"this is {given.contents}, but the gold is {expected.contents}"
    return refusal(cause, "Give the gold or benchmark that it is for.", name)
