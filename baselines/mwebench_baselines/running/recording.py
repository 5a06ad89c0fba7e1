"""Turn finished jobs into official files, scores and entries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mwebench.base.faults import counted, listed
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.data.loading import GoldLoader
from mwebench.evaluation.report import Evaluation
from mwebench.results.drafts import draft
from mwebench.results.entry import Draft, Entry, Run
from mwebench.stats.resampling import Resampling
from mwebench.tasks.gold import Gold
from mwebench.tasks.interface import Submitted
from mwebench.tasks.registry import main_metric_of
from mwebench_baselines.running.datasets import REST, DataRef, load
from mwebench_baselines.running.planning import seen_data
from mwebench_baselines.running.request import Request
from mwebench_baselines.running.run_folder import Output


class Record(NamedTuple):
    """No evaluation if there is no gold, and no draft if there is no benchmark either."""

    evaluation: Evaluation | None
    draft: Draft | None


def official_files(request: Request, outputs: Sequence[Output]) -> dict[str, bytes]:
    """`LANG/test.system.cupt` files or the SemEval CSV, by their relative paths."""
    benchmark = request.declaration
    setting = benchmark.setting if benchmark else None
    submitted = [
        Submitted(benchmark, setting, language, rows, partial(load(one.target).data.only, language))
        for one in outputs
        for language, rows in _by_language(one).items()
    ]
    found = request.task.official_files(submitted).items()
    return {name.removeprefix(f"{UNKNOWN_LANGUAGE}/"): content for name, content in found}


def record(request: Request, outputs: Sequence[Output], loader: GoldLoader | None = None) -> Record:
    """Score one request's outputs, and make their entry. Requests may share a `loader`."""
    loader = loader or GoldLoader()
    name, system, benchmark = request.entry_name, request.description, request.declaration
    notes = list(dict.fromkeys(note for one in outputs for note in _data_notes(request, one)))
    if all(load(output.target).data.is_labelled for output in outputs):
        alignments = {
            language: _gold(request, output, language, loader).align_standoff(rows)
            for output in outputs
            for language, rows in _by_language(output).items()
        }
        for alignment in alignments.values():
            alignment.aligner = system.get("aligner")
        gold_notes = [note for one in alignments.values() for note in one.gold.notes]
        evaluation = Evaluation(
            request.task,
            benchmark,
            request.scored_split if benchmark else None,
            alignments,
            benchmark.setting if benchmark else None,
            [*gold_notes, *_system_notes(request, outputs), *notes],
            own_gold=not benchmark,
            own_seen=not benchmark or any(output.target.portion for output in outputs),
        )
        entry, gold_files = draft(name, evaluation, Resampling(), system, request.seed)
    elif benchmark:
        evaluation, gold_files = None, {}
        runs = [Run(one.target.language, request.seed, one.predictions, "") for one in outputs]
        hashes = {one.target.language: load(one.target).data.hashes for one in outputs}
        entry = Entry(name, request.board, request.task, system, {}, {}, declaration=benchmark.path)
        entry = entry.with_runs(runs, hashes)
    else:
        return Record(None, None)
    details = {output.target.language: output.details for output in outputs}
    command = {"command": request.command}
    runs = [
        replace(run, details={**details.get(run.language, outputs[0].details), **command})
        for run in entry.runs
    ]
    entry = replace(entry, runs=runs, notes=[*entry.notes, *notes])
    return Record(evaluation, Draft(entry, gold_files))


def _by_language(output: Output) -> dict[str, str]:
    return load(output.target).data.standoff_by_language(output.predictions)


def _gold(request: Request, output: Output, language: str, loader: GoldLoader) -> Gold:
    target = output.target
    if target.benchmark and not target.portion:
        return loader.gold(target.part)
    seen = [load(ref).data for ref in _seen(request, output)]
    main_metric = main_metric_of(request.declaration) if request.declaration else ""
    return load(target).data.only(language).gold(seen, main_metric)


def _seen(request: Request, output: Output) -> list[DataRef]:
    """The seen data of a target. With own files it includes dev, as in PARSEME 1.2."""
    job, target = output.job, output.target
    if request.declaration:
        refs = seen_data(request.declaration, request.scored_split, [target.language])
        held = target._replace(portion="")
        return [ref._replace(portion=REST) if ref == held else ref for ref in refs]
    own = {str(Path(path).resolve()) for path in request.train}
    dev = [ref for ref in job.dev if ref != target and load(ref).data.is_labelled]
    return [*(ref for ref in job.train if ref.path in own), *dev]


def _data_notes(request: Request, output: Output) -> list[str]:
    """Where the scored or the seen data is not what a reader would take it for."""
    job, target, notes = output.job, output.target, []
    if target.portion:
        name = target.language or "this corpus"
        notes.append(f"With no dev split, {name} is scored on a held-out tenth of train.")
    if request.task.has_seen_data:
        seen = _seen(request, output)
        unlearnt = [str(ref) for ref in seen if ref not in job.train and not ref.benchmark]
        unlearnt += [
            f"{counted(one.dropped, request.task.example)} of {one.ref} that the scored split has"
            for one in job.training
            if one.dropped and one.ref in seen
        ]
        if unlearnt:
            notes.append(f"Counted as seen, but not trained on: {listed(unlearnt)}.")
    return notes


def _system_notes(request: Request, outputs: Sequence[Output]) -> list[str]:
    replaced = request.description["substitutions"].items()
    notes = [f"Not the paper's model: {setting} is {model}." for setting, model in replaced]
    notes += [f"{one.target}: {said}" for one in outputs if (said := one.details.get("caveat"))]
    if any("epoch chosen on dev" in one.details and one.target in one.job.dev for one in outputs):
        notes.append(
            "The epoch was chosen on this split, as published, so the score is optimistic."
        )
    return notes
