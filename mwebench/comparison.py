"""Compare systems on one split: their scores, paired tests, and differences by slice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mwebench.faults import listed, refusal
from mwebench.metrics import ALL, SEEN_METRICS, Task, metric_named
from mwebench.report import Score, metrics_of, signature, summarise
from mwebench.resampling import Resampling
from mwebench.scoring import Predictions
from mwebench.significance import holm, paired_tests
from mwebench.subjects import Finder, Subject, ambiguous, short_names

LEVEL = 0.05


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

    def to_dict(self) -> dict[str, Any]:
        """As `compare --format json` gives it."""
        from mwebench.render.comparisons import comparison_json

        return comparison_json(self)


def compare(
    *systems: Predictions,
    names: Sequence[str] = (),
    metric: str | Iterable[str] = (),
    resamples: int = 10_000,
    seed: int = 0,
    **choice: Any,
) -> Comparison:
    """Test every pair of systems: files, saved names or predictions in memory.

    They may also come as one list, or as one mapping from their names.
    `gold`, `train`, `benchmark`, `lang` and `split` are as for `Scorer`.
    """
    if len(systems) == 1 and isinstance(given := systems[0], Mapping | list | tuple):
        names = names or ([str(name) for name in given] if isinstance(given, Mapping) else ())
        systems = tuple(given.values() if isinstance(given, Mapping) else given)
    if len(systems) < 2:
        raise refusal("there is nothing to compare with", "Give two or more files or names.")
    if names and len(names) != len(systems):
        raise refusal(f"there are {len(names)} names for {len(systems)} systems", "Name each.")
    finder = Finder.of(**choice)
    labels = list(names) or short_names(systems)
    found = [finder.subjects(*given) for given in zip(systems, labels, strict=True)]
    subjects = _on_one_split(found)
    metrics = [metric] if isinstance(metric, str) else list(metric)
    languages = finder.scorer.choice.languages
    return compare_subjects(subjects, labels, metrics, languages, Resampling(resamples, seed))


def _on_one_split(found: Sequence[Sequence[Subject]]) -> list[Subject]:
    if all(len(options) == 1 for options in found):
        return [options[0] for options in found]

    def fits(a: Subject, b: Subject) -> bool:
        named = a.benchmark == b.benchmark and a.split == b.split
        unnamed = None in {a.benchmark, b.benchmark} and a.benchmark != b.benchmark
        return named or (unnamed and not set(a.hashes.values()).isdisjoint(b.hashes.values()))

    choices = [
        [first, *([one for one in options if fits(first, one)] for options in found[1:])]
        for first in found[0]
    ]
    complete: list[list[Any]] = [choice for choice in choices if all(choice)]
    if not complete:
        raise refusal("the systems have no split in common", "Compare outputs for one split.")
    first, *others = complete[0]
    if len(complete) > 1 or any(len(options) > 1 for options in others):
        raise ambiguous(
            [choice[0] for choice in complete] if complete[1:] else max(others, key=len)
        )
    return [first, *(options[0] for options in others)]


def compare_subjects(
    subjects: Sequence[Subject],
    names: Sequence[str],
    metrics: Sequence[str],
    languages: Sequence[str],
    resampling: Resampling,
) -> Comparison:
    if not resampling.resamples:
        raise refusal("a test needs resamples", "Give at least 100.")
    first, task = subjects[0], subjects[0].task
    metrics = list(dict.fromkeys(metric_named(task, name) for name in metrics or [""]))
    notes = list(dict.fromkeys(note for subject in subjects for note in subject.notes))
    shared = [code for code in first.hashes if all(code in one.hashes for one in subjects)]
    if absent := [code for code in languages if code not in shared]:
        raise refusal(f"not every system has {listed(absent)}", "Leave it out of --lang.")
    if not shared or any(one.task is not task for one in subjects):
        each = "; ".join(f"{one.name} has {listed(one.hashes)}" for one in subjects)
        raise refusal(f"the systems have no language of one task in common ({each})")
    if not languages and any(len(one.hashes) > len(shared) for one in subjects):
        notes.append(f"Compared on {listed(shared)}, which all the systems cover.")
    languages = sorted(languages or shared)
    in_full = not set(metrics) <= {*task.headline, *task.slices(task.headline[0])}
    systems = [{code: one.seeds(code, in_full) for code in languages} for one in subjects]
    same_seen = _check_gold(subjects, languages, set(metrics).intersection(SEEN_METRICS))
    repeats: Counter[str] = Counter()
    scores = {}
    for name, seeds in zip(names, systems, strict=True):
        repeats[name] += 1
        summary = summarise(
            task, seeds, Resampling(min(resampling.resamples, 1000), resampling.seed)
        )
        scores[name if repeats[name] == 1 else f"{name} ({repeats[name]})"] = {
            code: {m: score for m, score in found.items() if same_seen or m not in SEEN_METRICS}
            for code, found in summary.items()
        }
    for metric in metrics:
        if any(found[ALL].get(metric, Score(0, 0, None)).f1 is None for found in scores.values()):
            remedy = f"Give one of {listed(metrics_of(task, systems[0]), 12)}."
            raise refusal(f"there is no gold or seen data to score {metric} on", remedy)
    labels = list(scores)
    tests = [(m, test) for m in metrics for test in paired_tests(task, systems, m, resampling)]
    pairs = [
        Pair(labels[test.a], labels[test.b], metric, *test[2:], adjusted)
        for (metric, test), adjusted in zip(tests, holm([test.p for _, test in tests]), strict=True)
    ]
    hashes = {code: first.hashes[code] for code in languages}
    mark = signature(first.benchmark, first.split, hashes, resampling)
    return Comparison(
        task, first.benchmark, first.split, languages, metrics, scores, pairs, mark, notes
    )


def _check_gold(subjects: Sequence[Subject], languages: Sequence[str], seen: set[str]) -> bool:
    """Refuse systems that were scored against different gold. Says if the seen data agrees."""
    first, same_seen = subjects[0], True
    for other in subjects[1:]:
        for code in languages:
            a, b = first.hashes[code], other.hashes[code]
            both = f"{first.name} and {other.name}"
            if a.words != b.words:
                raise refusal(f"{both} are for different {code} text", "Compare on one split.")
            if a.annotations != b.annotations or (seen and a.seen != b.seen):
                cause = f"{both} were scored against different {code} gold or seen data"
                raise refusal(cause, "Run `mwebench results rescore` first.")
            same_seen &= a.seen == b.seen
    return same_seen
