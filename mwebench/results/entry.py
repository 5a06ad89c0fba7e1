"""An entry: one named system's predictions and scores on one split of one benchmark."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from mwebench.benchmarks.declaration import Part, builtin
from mwebench.counts import Counts
from mwebench.evaluation import Evaluation
from mwebench.faults import listed, printable, quoted, refusal
from mwebench.metrics import ALL, IDENTIFICATION, Task
from mwebench.report import Hashes, Score, signature, summarise
from mwebench.resampling import Resampling
from mwebench.results import standoff
from mwebench.sources import Source

OWN = "own"
MAX_NAME = 100
RUN_DETAILS = ("hardware", "seconds", "time", "date", "command")
"""What may differ between the runs of one system."""

Origin = Literal["stored", "shipped", "reported"]


class Board(NamedTuple):
    """What entries must share to be listed together."""

    benchmark: str
    split: str

    def __str__(self) -> str:
        return f"{self.benchmark} {self.split}"


@dataclass(frozen=True)
class Run:
    """One seed's predictions for one language. A split with no labels leaves `counts` empty.

    `predictions` and `counts` are the text of `standoff`. `details` says how the run was made.
    `gold_files` are the SHA-256 of a user's own gold and seen files, which the store keeps.
    """

    language: str
    seed: int
    predictions: str
    counts: str
    details: Mapping[str, Any] = field(default_factory=dict)
    gold_files: Sequence[str] = ()


@dataclass(frozen=True)
class Entry:
    """`scores` has each language and `ALL`. `system` is what all the runs have in common.

    A listing loads only the scores that it needs, and no runs. A reported entry has none.
    """

    name: str
    board: Board
    task: Task
    system: Mapping[str, Any]
    hashes: Mapping[str, Hashes]
    scores: Mapping[str, Mapping[str, Score]]
    resampling: Resampling = field(default_factory=Resampling)
    signature: str = ""
    notes: Sequence[str] = ()
    runs: Sequence[Run] = ()
    origin: Origin = "stored"

    @property
    def track(self) -> str | None:
        return self.system.get("track")

    @property
    def languages(self) -> list[str]:
        return list(self.hashes or (code for code in self.scores if code != ALL))

    @property
    def due_languages(self) -> list[str]:
        """Those that it should have covered: a hosted task asks for all of its own."""
        due = self.system.get("task_languages")
        return due if isinstance(due, list) else self.languages

    def counts(self) -> dict[str, list[Counts]]:
        """Each scored language's counts, seed by seed."""
        seeds: dict[str, list[Counts]] = {}
        for run in self.runs:
            if run.counts:
                counts = standoff.read_counts(run.counts, self.hashes[run.language].words)
                seeds.setdefault(run.language, []).append(counts)
        return seeds

    def with_runs(self, runs: Iterable[Run], hashes: Mapping[str, Hashes]) -> "Entry":
        """The entry with these runs, and the scores that follow from them."""
        runs = sorted(runs, key=lambda run: (run.language, run.seed))
        entry = replace(self, runs=runs, hashes=dict(sorted(hashes.items())))
        seeds = entry.counts()
        return replace(
            entry,
            scores=summarise(self.task, seeds, self.resampling) if seeds else {},
            signature=signature(*self.board, entry.hashes, self.resampling),
        )


class Draft(NamedTuple):
    """An entry to be saved, with the contents of the user's own gold files by SHA-256."""

    entry: Entry
    files: Mapping[str, bytes]


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or printable(name) != name or not name.isprintable():
        remedy = f"Give 1 to {MAX_NAME} printable characters."
        raise refusal(f"{quoted(name)} cannot be a name", remedy)
    return name


def draft(
    name: str,
    evaluation: Evaluation,
    resampling: Resampling,
    system: Mapping[str, Any] | None = None,
    seed: int = 0,
    details: Mapping[str, Any] | None = None,
) -> Draft:
    """What `Store.save` takes, from predictions that have been aligned with their gold."""
    if not 0 <= seed < 1 << 32:
        raise refusal(f"{seed} cannot be a system's seed", "Give a whole number from 0 to 2^32-1.")
    files: dict[str, bytes] = {}
    runs, hashes = [], {}
    for language, alignment in evaluation.alignments.items():
        own = keep(_own_files(evaluation, language), files)
        hashes[language] = alignment.gold.hashes
        predictions = standoff.write_predictions(alignment)
        counts = standoff.write_counts(evaluation.task, alignment.counts)
        runs.append(Run(language, seed, predictions, counts, details or {}, own))
    if official := _official_part(evaluation, runs[0].gold_files):
        evaluation = replace(evaluation, benchmark=official.benchmark, split=official.split.name)
        if evaluation.task is IDENTIFICATION:
            hashes = {official.language: hashes[runs[0].language]}
            runs = [replace(runs[0], language=official.language)]
    benchmark = evaluation.benchmark
    unnamed = [hashes[runs[0].language].words[:8], None if benchmark else evaluation.setting]
    split = evaluation.split or "-".join(filter(None, unnamed))
    declared = benchmark.splits.get(split) if benchmark else None
    entry = Entry(
        checked_name(name),
        Board(benchmark.name if benchmark else OWN, split),
        evaluation.task,
        {key: value for key, value in (system or {}).items() if value is not None},
        {},
        {},
        resampling,
        notes=[declared.caveat] if declared and declared.caveat else [],
    )
    return Draft(entry.with_runs(runs, hashes), files)


def keep(sources: Iterable[Source], files: dict[str, bytes]) -> list[str]:
    """Add the contents to `files`, and give their keys there."""
    contents = [source.read() for source in sources]
    keys = [hashlib.sha256(content).hexdigest() for content in contents]
    files.update(zip(keys, contents, strict=True))
    return keys


def _own_files(evaluation: Evaluation, language: str) -> Sequence[Source]:
    benchmark = evaluation.benchmark
    if language in evaluation.own_gold or not benchmark or benchmark.name in builtin():
        return evaluation.own_gold.get(language, ())
    part = benchmark.part(evaluation.split or "", language)
    others = [one.gold for one in part.seen] if evaluation.task is IDENTIFICATION else [part.inputs]
    if not all(file and file.path.is_file() for file in others):
        others = []
    return [Source.of(file.path) for file in (part.gold, *others) if file]


def _official_part(evaluation: Evaluation, own_files: Sequence[str]) -> Part | None:
    """The bundled benchmark's part whose very file was given as the gold."""
    parts = (
        part
        for benchmark in builtin().values()
        for part in benchmark.parts()
        if benchmark.setting == evaluation.setting
        and evaluation.benchmark in {None, benchmark}
        and benchmark.sha256.get(part.gold.relative) in own_files[:1]
    )
    return next(parts, None)


def merged(old: Entry, new: Entry, overwrite: bool, as_seed: bool = True) -> Entry:
    """The stored entry with new seeds or languages; `old` itself if they add nothing.

    Nothing of `old` is given up unless `overwrite`. Unless the new runs are given `as_seed`,
    they add only languages, and overwrite the whole entry.
    """
    if overwrite and not as_seed:
        return old if old == new else new
    remedy = "Add --replace to overwrite it, or choose another name."
    taken = f"{quoted(old.name, MAX_NAME)} is already saved for {old.board}"
    differing = [
        key
        for key in {**old.system, **new.system}
        if old.system.get(key) != new.system.get(key, old.system.get(key))
    ]
    regolded = [
        code for code in new.hashes if old.hashes.get(code, new.hashes[code]) != new.hashes[code]
    ]
    if differing or regolded:
        if overwrite and differing:
            return new
        if not overwrite and regolded:
            cause = f"{taken}, against other gold or seen data for {listed(regolded)}"
            raise refusal(cause, f"{remedy} `mwebench results rescore` brings it up to date.")
        if not overwrite:
            raise refusal(f"{taken}, with another {listed(differing)}", remedy)
    runs = {(run.language, run.seed): run for run in old.runs if run.language not in regolded}
    changed = False
    for run in new.runs:
        before = runs.get((run.language, run.seed))
        if before and before.predictions == run.predictions:
            continue
        if (before if as_seed else run.language in old.hashes) and not overwrite:
            cause = f"{taken}, with other predictions for {run.language}"
            if as_seed:
                raise refusal(f"{cause} and seed {run.seed}", remedy)
            raise refusal(cause, f"{remedy} `score --system-seed N` adds a seed to it.")
        runs[run.language, run.seed], changed = run, True
    if not changed:
        return old
    notes = list(dict.fromkeys([*old.notes, *new.notes]))
    return replace(old, notes=notes).with_runs(runs.values(), {**old.hashes, **new.hashes})
