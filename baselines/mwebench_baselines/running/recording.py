"""Turn finished jobs into official files, scores and entries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from mwebench.base import files
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.data.loading import GoldLoader
from mwebench.evaluation.report import Evaluation, Report
from mwebench.results.drafts import draft
from mwebench.results.entry import Board, Draft, Entry, Run
from mwebench.stats.resampling import Resampling
from mwebench.tasks.interface import Submitted
from mwebench.tasks.registry import main_metric_of
from mwebench_baselines.running.datasets import REST, Dataset, load
from mwebench_baselines.running.jobs import Job, output_path
from mwebench_baselines.running.request import Request
from mwebench_baselines.system import read_json


class Output(NamedTuple):
    """What a job predicted for one target."""

    job: Job
    target: Dataset
    predictions: str
    details: Mapping[str, Any]

    @staticmethod
    def read(job: Job, folder: Path, target: Dataset) -> "Output":
        saved = read_json(output_path(folder, target))
        return Output(job, target, saved["predictions"], saved["details"])


class Record(NamedTuple):
    """No report if there is no gold, and no draft if there is no benchmark either."""

    report: Report | None
    draft: Draft | None


def write_official(request: Request, outputs: Sequence[Output], folder: Path) -> None:
    """Write `LANG/test.system.cupt` files, or the SemEval CSV."""
    benchmark = find_benchmark(request.benchmark) if request.benchmark else None
    setting = benchmark.setting if benchmark else None
    submitted = [
        Submitted(benchmark, setting, language, rows, partial(load(one.target).data.only, language))
        for one in outputs
        for language, rows in _by_language(one).items()
    ]
    for name, content in request.task.official_files(submitted).items():
        files.write(folder / name.removeprefix(f"{UNKNOWN_LANGUAGE}/"), content)


def _by_language(output: Output) -> dict[str, str]:
    """The stand-off rows of each language in the target."""
    loaded = load(output.target)
    if len(loaded.data.languages) == 1:
        return {loaded.data.languages[0]: output.predictions}
    languages = {example.id: example.language for example in loaded.examples}
    rows = dict.fromkeys(loaded.data.languages, "")
    for row in output.predictions.splitlines(keepends=True):
        rows[languages[row.partition("\t")[0]]] += row
    return rows


def record(request: Request, outputs: Sequence[Output]) -> Record:
    """Score one request's outputs."""
    name, system, resampling = request.entry_name, request.description, Resampling()
    if all(load(output.target).labelled for output in outputs):
        parts = [_evaluation(request, output) for output in outputs]
        details = {
            code: one.details
            for one, part in zip(outputs, parts, strict=True)
            for code in part.alignments
        }
        evaluation = replace(
            parts[0],
            alignments={code: one for part in parts for code, one in part.alignments.items()},
            own_gold=any(part.own_gold for part in parts),
            notes=[note for part in parts for note in part.notes],
        )
        report, (entry, gold_files) = (
            evaluation.report(resampling),
            draft(name, evaluation, resampling, system, request.seed),
        )
        report = replace(report, notes=(*report.notes, *_notes(request, outputs)))
    elif request.benchmark:
        report, gold_files = None, {}
        details = {output.target.language: output.details for output in outputs}
        board = Board(find_benchmark(request.benchmark).name, outputs[0].target.split)
        runs = [Run(one.target.language, request.seed, one.predictions, "") for one in outputs]
        hashes = {one.target.language: load(one.target).data.hashes for one in outputs}
        entry = Entry(name, board, request.task, system, {}, {}).with_runs(runs, hashes)
    else:
        return Record(None, None)
    runs = [
        replace(
            run,
            details={**details.get(run.language, outputs[0].details), "command": request.command},
        )
        for run in entry.runs
    ]
    notes = [*entry.notes, *_held_out(outputs)]
    return Record(report, Draft(replace(entry, runs=runs, notes=notes), gold_files))


def _evaluation(request: Request, output: Output) -> Evaluation:
    target, data = output.target, load(output.target).data
    benchmark = find_benchmark(target.benchmark) if target.benchmark else None
    is_official = bool(benchmark and not target.portion)
    own = {str(Path(path).resolve()) for path in request.train}
    seen = [one for one in output.job.train if one.path in own]
    seen += [one for one in output.job.dev if one != target and load(one).labelled]
    if benchmark:
        seen = [target._replace(portion=REST)]
    alignments = {}
    for language, rows in _by_language(output).items():
        if is_official:
            gold = GoldLoader().gold(target.part)
        else:
            files = [load(one).data.sources[0] for one in seen]
            gold = data.only(language).gold(files, main_metric_of(benchmark) if benchmark else "")
        alignments[language] = gold.align_standoff(rows)
    return Evaluation(
        request.task,
        benchmark,
        (target.split if is_official else "dev") if benchmark else None,
        alignments,
        benchmark.setting if benchmark else None,
        [note for one in alignments.values() for note in one.gold.notes],
        own_gold=not benchmark,
        own_seen=not is_official,
    )


def _held_out(outputs: Sequence[Output]) -> list[str]:
    names = (one.target.language or "this corpus" for one in outputs if one.target.portion)
    return [f"With no dev split, {name} is scored on a held-out tenth of train." for name in names]


def _notes(request: Request, outputs: Sequence[Output]) -> list[str]:
    """What a reader of the score must be told with it."""
    replaced = request.description["substitutions"].items()
    notes = [f"Not the paper's model: {setting} is {model}." for setting, model in replaced]
    if any("epoch chosen on dev" in one.details and one.target in one.job.dev for one in outputs):
        notes.append(
            "The epoch was chosen on this split, as published, so the score is optimistic."
        )
    return [*notes, *_held_out(outputs)]
