"""An experiment's table: our figure, its spread over seeds, and the paper's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mwebench.base.languages import ALL
from mwebench.render.table import Cell, Table, percent
from mwebench.results.catalogue import Catalogue, Key
from mwebench.results.entry import Entry
from mwebench.stats.scores import Score
from mwebench_baselines.experiments.grid import Cell as GridCell
from mwebench_baselines.experiments.grid import Grid

Done = tuple[GridCell, Entry | None]

_NO_SCORE = Score(None, None, None)
_WIDEST = 3


def results_tables(grid: Grid, entries: Mapping[int, Entry], long: bool) -> list[Table]:
    """A table for each task, since they share no metric; a `long` one holds them all."""
    parts: dict[str, list[Done]] = defaultdict(list)
    for at, cell in enumerate(grid.cells):
        parts["" if long else cell.requests[0].task.name].append((cell, entries.get(at)))
    return [
        _table(grid, f"{grid.title}: {task}" if len(parts) > 1 else grid.title, cells, long)
        for task, cells in parts.items()
    ]


def _table(grid: Grid, heading: str, cells: Sequence[Done], long: bool) -> Table:
    """A row for each cell and language, and for each metric if there are many or if `long`."""
    catalogue = Catalogue()
    reported = {key for key in catalogue.index() if key.origin == "reported"}
    found: list[dict[str, Cell]] = []
    rules, notes = [], [*grid.notes]
    for cell, entry in cells:
        request = cell.requests[0]
        task, board = request.task, request.board
        key = Key(
            board._replace(split=cell.paper_split or board.split), cell.paper or "", "reported"
        )
        paper = catalogue.entry(key).scores if key in reported else {}
        ours = entry.scores if entry else {}
        if entry and not ours:
            notes.append(f"{board} has no gold: its predictions are stored, ready to export.")
            continue
        notes += entry.notes if entry else []
        metrics = [task.metrics.named(name) for name in grid.metrics] or [
            m for m in task.metrics.headline if m != "link" or m in ours.get(ALL, {})
        ]
        languages = [code for code in ours if code != ALL]
        if len(metrics) > _WIDEST or len(languages) != 1:
            languages = [*(languages if len(metrics) <= _WIDEST else ()), ALL]
        if len(languages) > 1 or len(metrics) > _WIDEST:
            rules.append(len(found))
        seeds = len({run.seed for run in entry.runs}) if entry else 0
        for language in languages:
            head: dict[str, Cell] = {"System": cell.title}
            head |= {
                "Benchmark": board.benchmark,
                "Split": board.split,
                "Seeds": seeds,
                "Language": language,
            }
            apart = long or len(metrics) > _WIDEST
            for group in [[metric] for metric in metrics] if apart else [metrics]:
                row = head | ({"Metric": task.metrics.title(group[0])} if apart else {})
                for metric in group:
                    title = "" if apart else task.metrics.title(metric).removesuffix("-based") + " "
                    score = ours.get(language, {}).get(metric, _NO_SCORE)
                    row[f"{title}F1"] = percent(score.f1)
                    row[f"{title}±"] = percent(score.spread)
                    row[f"{title}paper"] = percent(
                        paper.get(language, {}).get(metric, _NO_SCORE).f1
                    )
                found.append(row)
    columns = [
        name
        for name in dict.fromkeys(name for row in found for name in row)
        if long or name.endswith("F1") or any(row.get(name) is not None for row in found)
    ]
    rows = [[row.get(name) for name in columns] for row in found]
    notes.append("In percent; ± is the standard deviation over seeds.")
    return Table(heading, columns, rows, list(dict.fromkeys(notes)), [at for at in rules if at])
