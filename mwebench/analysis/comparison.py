"""Compare systems on one split: their scores, paired tests, and differences by slice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mwebench.analysis.outputs import OutputFinder, SystemOutput, ambiguous, short_names
from mwebench.base import limits
from mwebench.base.faults import listed, refusal
from mwebench.base.languages import ALL
from mwebench.evaluation.report import signature
from mwebench.results.same_language import common_names
from mwebench.stats.metrics import SEEN_METRICS
from mwebench.stats.resampling import Resampling
from mwebench.stats.scores import Score, metrics_of, summarise
from mwebench.stats.significance import holm, paired_tests, swaps_needed
from mwebench.tasks.interface import Task


class Pair(NamedTuple):
    """`difference` is a less b. `p_adjusted` has Holm's correction over all the pairs."""

    a: str
    b: str
    metric: str
    difference: float
    interval: tuple[float, float] | None
    p: float
    p_adjusted: float


@dataclass(frozen=True)
class Comparison:
    """`scores[system][language][metric]`, where the language `ALL` covers all of them."""

    task: Task
    benchmark: str | None
    split: str | None
    languages: Sequence[str]
    metrics: Sequence[str]
    scores: Mapping[str, Mapping[str, Mapping[str, Score]]]
    pairs: Sequence[Pair]
    signature: str
    notes: Sequence[str]


def compare_given(
    systems: Sequence[object],
    names: Sequence[str],
    metrics: Sequence[str],
    finder: OutputFinder,
    resampling: Resampling,
) -> Comparison:
    """Compare files, saved names or predictions in memory, on the one split that they share."""
    if len(systems) < 2:
        raise refusal("there is nothing to compare with", "Give two or more files or names.")
    if names and len(names) != len(systems):
        raise refusal(f"there are {len(names)} names for {len(systems)} systems", "Name each.")
    names = list(names) or short_names(systems)
    outputs = on_one_split([finder.outputs(*given) for given in zip(systems, names, strict=True)])
    return compare_outputs(outputs, names, metrics, finder.spec.languages, resampling)


def on_one_split(found: Sequence[Sequence[SystemOutput]]) -> list[SystemOutput]:
    """Of each system's outputs, the one that is on the same split and text as the others'."""
    if all(len(options) == 1 for options in found):
        return [options[0] for options in found]

    def fits(a: SystemOutput, b: SystemOutput) -> bool:
        same_text = any(x.same_text(y) for x in a.hashes.values() for y in b.hashes.values())
        is_named = None not in {a.benchmark, b.benchmark} or a.benchmark == b.benchmark
        return same_text and (not is_named or (a.benchmark, a.split) == (b.benchmark, b.split))

    def unshadowed(options: Sequence[SystemOutput]) -> Sequence[SystemOutput]:
        """A shipped entry stands in where the stored one of its name does not fit."""
        return [one for one in options if not one.shadowed] or options

    usable = [
        unshadowed([one for one in own if all(any(fits(one, b) for b in other) for other in found)])
        for own in found
    ]
    if not all(usable):
        raise refusal("the systems have no split in common", "Compare outputs for one split.")
    if len(widest := max(usable, key=len)) > 1:
        raise ambiguous(widest)
    return [options[0] for options in usable]


def compare_outputs(
    outputs: Sequence[SystemOutput],
    names: Sequence[str],
    metrics: Sequence[str],
    languages: Sequence[str],
    resampling: Resampling,
) -> Comparison:
    """Test every pair on each metric: by default the main one, on all the shared languages."""
    if not resampling.resamples:
        raise refusal("a test needs resamples", "Give at least 100.")
    renamed = zip(outputs, common_names([output.hashes for output in outputs]), strict=True)
    outputs = [output.with_languages_as(codes) for output, codes in renamed]
    first, known = outputs[0], outputs[0].task.metrics
    metrics = list(dict.fromkeys(map(known.named, metrics or [first.main_metric])))
    swaps = swaps_needed(len(metrics) * len(outputs) * (len(outputs) - 1) // 2)
    if swaps > limits.RESAMPLES:
        cause = f"so many pairs need more than the limit of {limits.RESAMPLES:,} swaps"
        raise refusal(cause, "Compare fewer systems, or on fewer metrics.")
    notes = list(dict.fromkeys(note for output in outputs for note in output.notes))
    shared = _shared_languages(outputs, languages)
    if not languages and any(len(one.hashes) > len(shared) for one in outputs):
        notes.append(f"Compared on {listed(shared)}, which all the systems cover.")
    if swaps > resampling.resamples:
        notes.append(
            f"Small p-values come from {swaps:,} swaps, which Holm's correction needs here."
        )
    in_full = not set(metrics) <= {*known.headline, *known.headline_slices}
    systems = [{code: one.seeds(code, in_full) for code in shared} for one in outputs]
    same_seen = _check_gold(outputs, shared, needs_seen=not set(metrics).isdisjoint(SEEN_METRICS))
    scores = {}
    for name, seeds in zip(_distinct(names), systems, strict=True):
        summary = summarise(
            known, seeds, Resampling(min(resampling.resamples, 1000), resampling.seed)
        )
        scores[name] = {
            code: {m: score for m, score in found.items() if same_seen or m not in SEEN_METRICS}
            for code, found in summary.items()
        }
    for metric in metrics:
        if any(found[ALL].get(metric, Score()).f1 is None for found in scores.values()):
            remedy = f"Give one of {listed(metrics_of(known, systems[0]), 12)}."
            raise refusal(f"there is no gold or seen data to score {metric} on", remedy)
    labels = list(scores)
    tests = [
        (m, test) for m in metrics for test in paired_tests(known, systems, m, resampling, swaps)
    ]
    pairs = [
        Pair(labels[test.a], labels[test.b], metric, *test[2:], adjusted)
        for (metric, test), adjusted in zip(tests, holm([test.p for _, test in tests]), strict=True)
    ]
    aligner = next(filter(None, (output.aligner for output in outputs)), None)
    hashes = {code: first.hashes[code] for code in shared}
    mark = signature(first.benchmark, first.split, hashes, resampling, aligner)
    return Comparison(
        first.task, first.benchmark, first.split, shared, metrics, scores, pairs, mark, notes
    )


def _shared_languages(outputs: Sequence[SystemOutput], chosen: Sequence[str]) -> list[str]:
    shared = [code for code in outputs[0].hashes if all(code in one.hashes for one in outputs)]
    if absent := [code for code in chosen if code not in shared]:
        raise refusal(f"not every system has {listed(absent)}", "Leave it out of --lang.")
    if not shared or any(one.task is not outputs[0].task for one in outputs):
        each = "; ".join(f"{one.name} has {listed(one.hashes)}" for one in outputs)
        raise refusal(f"the systems have no language of one task in common ({each})")
    return sorted(chosen or shared)


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    repeats: Counter[str] = Counter()
    found = []
    for name in names:
        repeats[name] += 1
        found.append(name if repeats[name] == 1 else f"{name} ({repeats[name]})")
    return found


def _check_gold(
    outputs: Sequence[SystemOutput], languages: Sequence[str], needs_seen: bool
) -> bool:
    """Refuse systems that were scored against different gold. Says if the seen data agrees."""
    first, same_seen = outputs[0], True
    for other in outputs[1:]:
        for code in languages:
            a, b = first.hashes[code], other.hashes[code]
            both = f"{first.name} and {other.name}"
            if not a.same_text(b):
                raise refusal(f"{both} are for different {code} text", "Compare on one split.")
            if not a.same_gold(b, with_seen=needs_seen):
                cause = f"{both} were scored against different {code} gold or seen data"
                raise refusal(cause, "Run `mwebench results rescore` first.")
            same_seen &= a.seen == b.seen
    return same_seen
