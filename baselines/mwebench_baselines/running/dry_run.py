"""`run --dry-run`: what a request would train on, predict and send. It writes nothing."""

from typing import Any

from mwebench.render.table import Cell, Table
from mwebench_baselines.running.datasets import load
from mwebench_baselines.running.jobs import check_data
from mwebench_baselines.running.planning import plan
from mwebench_baselines.running.request import Request
from mwebench_baselines.system import Setup


def dry_run_table(request: Request) -> Table:
    """A row for each target. A system that `sends_requests` adds the columns of its `estimate`."""
    jobs = plan(request)
    check_data(jobs)
    rows: list[dict[str, Any]] = []
    for job in jobs:
        train = [example for one in job.training for example in one.examples]
        for target in job.targets:
            examples = load(target).blind
            sizes = {"Training examples": len(train), "Examples": len(examples)}
            rows.append({"Predicts": str(target), **sizes})
            if getattr(job.config, "sends_requests", False):
                system: Any = job.recipe.build(job.config, Setup(job.seed))
                rows[-1] |= system.estimate(train, examples)
    cells: list[list[Cell]] = [list(row.values()) for row in rows]
    if len(rows) > 1:
        columns = list(zip(*(row.values() for row in rows), strict=True))[2:]
        cells.append(["All", "", *(None if None in one else sum(one) for one in columns)])
    return Table(f"{request.entry_name}: nothing was run", list(rows[0]), cells)
