"""Turn finished jobs into official files, scores and entries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mwebench import files
from mwebench.benchmarks.declaration import find_benchmark
from mwebench.evaluation import Evaluation
from mwebench.identification.write import with_mwes
from mwebench.idiomaticity.submission import OFFICIAL_NAME, SETTINGS, ids_hash, submission_csv
from mwebench.report import Hashes, Report
from mwebench.resampling import Resampling
from mwebench.results import standoff
from mwebench.results.entry import Board, Draft, Entry, Run, draft
from mwebench.scoring import Scorer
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

    def in_memory(self) -> Any:
        corpus = load(self.target).corpus
        if corpus:
            return standoff.read_mwes(self.predictions, len(corpus))
        return standoff.read_labels(self.predictions)


class Record(NamedTuple):
    """No report if there is no gold, and no draft if there is no benchmark either."""

    report: Report | None
    draft: Draft | None


def write_official(request: Request, outputs: Sequence[Output], folder: Path) -> None:
    """Write `LANG/test.system.cupt` files, or the SemEval CSV."""
    rows = []
    declared = find_benchmark(request.benchmark).setting if request.benchmark else None
    for output in outputs:
        loaded, predictions = load(output.target), output.in_memory()
        if loaded.corpus:
            content = with_mwes(loaded.source, loaded.corpus, predictions)
            files.write(folder / output.target.language / "test.system.cupt", content)
        else:
            setting = declared or SETTINGS[0]
            rows += [
                (use.id, use.language, setting, predictions[use.id]) for use in loaded.examples
            ]
    if rows:
        files.write(folder / OFFICIAL_NAME, submission_csv(rows))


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
            own_gold={code: own for part in parts for code, own in part.own_gold.items()},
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
        hashes = {one.target.language: Hashes(_words(one.target), "") for one in outputs}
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


def _words(target: Dataset) -> str:
    loaded = load(target)
    return loaded.corpus.words.hash if loaded.corpus else ids_hash(u.id for u in loaded.examples)


def _evaluation(request: Request, output: Output) -> Evaluation:
    target = output.target
    if target.benchmark and not target.portion:
        scorer = Scorer(benchmark=target.benchmark, lang=target.language, split=target.split)
    else:
        own = {str(Path(path).resolve()) for path in request.train}
        seen = [one for one in output.job.train if one.path in own]
        seen += [one for one in output.job.dev if one != target and load(one).labelled]
        if target.benchmark:
            seen = [target._replace(portion=REST)]
        scorer = Scorer(
            load(target).source,
            train=[load(one).source for one in seen if not request.task.pooled],
            benchmark=target.benchmark or None,
            lang=target.language,
            split="dev" if target.benchmark else None,
        )
    return scorer.evaluate(output.in_memory())[0]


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
