"""Make an entry of an evaluation. Its gold decides which board it goes on."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from mwebench.base.faults import InputError, refusal
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.base.sources import Source
from mwebench.benchmarks.declaration import OWN, Part, builtin
from mwebench.data.loading import GoldLoader
from mwebench.evaluation.report import Evaluation
from mwebench.results.counts_text import write_counts
from mwebench.results.entry import RUN_DETAILS, Board, Draft, Entry, Run, checked_name
from mwebench.stats.resampling import Resampling
from mwebench.tasks.gold import Gold


def draft(
    name: str,
    evaluation: Evaluation,
    resampling: Resampling,
    about: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Draft:
    """The entry, ready to be saved. `about` describes the system, and how this run was made."""
    if not (isinstance(seed, int) and 0 <= seed < 1 << 32):
        raise refusal(f"{seed} cannot be a system's seed", "Give a whole number from 0 to 2^32-1.")
    described = {**(about or {}), "aligner": evaluation.aligner}
    system = {key: value for key, value in described.items() if value is not None}
    details = {key: system.pop(key) for key in RUN_DETAILS if key in system}
    if evaluation.own_gold:
        evaluation = _on_its_benchmark(evaluation)
    benchmark = evaluation.benchmark
    keeps_files = evaluation.own_gold or evaluation.own_seen or (benchmark and benchmark.path)
    files: dict[str, Source] = {}
    runs = [
        Run(
            language,
            seed,
            alignment.standoff(),
            write_counts(evaluation.task.metrics, alignment.counts),
            details,
            keep(alignment.gold.files, files) if keeps_files else [],
        )
        for language, alignment in evaluation.alignments.items()
    ]
    by_text = [evaluation.hashes[runs[0].language].words[:8], evaluation.setting]
    split = evaluation.split or "-".join(filter(None, by_text))
    entry = Entry(
        checked_name(name),
        Board(benchmark.name if benchmark else OWN, split),
        evaluation.task,
        system,
        {},
        {},
        resampling,
        notes=replace(evaluation, own_gold=False).caveats,
        declared_metric=evaluation.main_metric,
        declaration=benchmark.path if benchmark else None,
    )
    return Draft(entry.with_runs(runs, evaluation.hashes), files)


def keep(sources: Iterable[Source], files: dict[str, Source]) -> list[str]:
    """Add copies of the sources to `files`, and give their keys there."""
    keys = []
    for source in sources:
        content = source.read()
        keys.append(hashlib.sha256(content).hexdigest())
        files[keys[-1]] = Source.from_bytes(PurePath(source.name).name, content)
    return keys


def _on_its_benchmark(evaluation: Evaluation) -> Evaluation:
    """A user's gold file counts as a benchmark's only if it is that gold, whatever is claimed."""
    named = evaluation.benchmark
    benchmarks = [named] if named else builtin().values()
    parts = [
        part
        for benchmark in benchmarks
        if benchmark.setting in {evaluation.setting, None}
        and benchmark.task == evaluation.task.name
        for part in benchmark.parts()
        if part.split.seen is not None
    ]
    found = {}
    for language, alignment in evaluation.alignments.items():
        sha256 = hashlib.sha256(alignment.gold.files[0].read()).hexdigest()
        for part in sorted(parts, key=lambda part: part.language != language):
            is_pinned = part.benchmark.sha256.get(part.gold.relative) == sha256
            may_be = named and language in {part.language, UNKNOWN_LANGUAGE}
            if is_pinned or (may_be and _is_gold_of(part, alignment.gold)):
                found[part.language] = part, alignment
                break
    boards = {(part.benchmark.name, part.split.name) for part, _ in found.values()}
    if len(found) < len(evaluation.alignments) or len(boards) > 1:
        return replace(evaluation, benchmark=None, split=None if named else evaluation.split)
    (benchmark, split, _), _ = next(iter(found.values()))
    alignments = {language: alignment for language, (_, alignment) in found.items()}
    return replace(evaluation, benchmark=benchmark, split=split.name, alignments=alignments)


def _is_gold_of(part: Part, gold: Gold) -> bool:
    try:
        official = GoldLoader(download=False).dataset(part).gold()
    except InputError:
        return False
    return official.hashes.same_gold(gold.hashes, with_seen=False)
