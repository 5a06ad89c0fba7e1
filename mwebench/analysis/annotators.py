"""Several annotators' files side by side: the examples that they share, and where they differ."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mwebench.base.faults import counted, listed, refusal
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.annotations import Annotated, Merged
from mwebench.tasks.outcomes import Mark

Positions = tuple[int, ...]
KINDS = ("presence", "extent", "category")
"""Whether there is an MWE at all, which words it has, or which category or label."""


class Version(NamedTuple):
    """An example as one file has it, and its place there."""

    place: int
    example: Annotated


Versions = dict[str, Version]
"""One example, by the name of each file that has it."""


class Disagreement(NamedTuple):
    """A stretch of an example, with what each annotator of it marks there. None is the gold."""

    kind: str
    versions: Versions
    marks: Mapping[str, Sequence[Mark]]


def side_by_side(files: Mapping[str, Sequence[Annotated]]) -> list[Versions]:
    """Each example once, in order of file. Repeated ones are paired by ID, and else in order."""
    rows: list[Versions] = []
    by_key: dict[tuple[str, ...], list[Versions]] = defaultdict(list)
    for name, examples in files.items():
        own: dict[tuple[str, ...], list[Version]] = defaultdict(list)
        for place, example in enumerate(examples):
            own[example.key].append(Version(place, example))
        new = [one for key, same in own.items() for one in _paired(name, same, by_key[key])]
        for version in sorted(new, key=lambda version: version.place):
            rows.append({name: version})
            by_key[version.example.key].append(rows[-1])
    for row in rows:
        if len({tuple("".join(one.example.tokens).split()) for one in row.values()} - {()}) > 1:
            cause = f"ID {next(iter(row.values())).example.unit} has other text in {listed(row)}"
            raise refusal(cause, "Give annotations of the same rows.")
    return rows


def _paired(name: str, versions: list[Version], rows: list[Versions]) -> list[Version]:
    """Add one file's versions to the rows of the same key, and return those left over."""
    by_id: dict[str, deque[Versions]] = defaultdict(deque)
    for row in rows:
        by_id[max(one.example.id for one in row.values())].append(row)
    left = []
    for version in versions:
        if version.example.id and by_id[version.example.id]:
            by_id[version.example.id].popleft()[name] = version
        else:
            left.append(version)
    free = [row for row in rows if name not in row]
    for row, version in zip(free, left, strict=False):
        row[name] = version
    return left[len(free) :]


def finished(row: Versions) -> Versions:
    return {name: one for name, one in row.items() if not one.example.is_open}


def categories_by_words(marks: Sequence[Mark]) -> dict[Positions, str]:
    """For each set of marked words, its category in lower case, or "" for none."""
    found: dict[Positions, set[str]] = defaultdict(set)
    for mark in marks:
        found[mark.positions].add(mark.category)
    return {
        words: ";".join(sorted({name.casefold() for name in names - {UNLABELED}}))
        for words, names in found.items()
    }


def _disputed(row: Versions) -> set[Positions]:
    """The sets of words that some do not mark, or that are given different categories."""
    sides = [categories_by_words(one.example.marks) for one in row.values()]
    return {
        words
        for side in sides
        for words in side
        if not all(words in other for other in sides)
        or len({other[words] for other in sides} - {""}) > 1
    }


def disagreements_in(row: Versions) -> list[Disagreement]:
    """Disputed MWEs that share words make one disagreement."""
    row = finished(row)
    groups: list[set[Positions]] = []
    for words in sorted(_disputed(row)) if len(row) > 1 else ():
        touching = [one for one in groups if any(set(words).intersection(w) for w in one)]
        groups = [one for one in groups if one not in touching] + [{words}.union(*touching)]
    found = []
    for group in sorted(groups, key=min):
        marks = {
            name: [mark for mark in dict.fromkeys(one.example.marks) if mark.positions in group]
            for name, one in row.items()
        }
        word_sets = {frozenset(mark.positions for mark in own) for own in marks.values()}
        kind = "category" if len(word_sets) == 1 else "extent"
        found.append(Disagreement(kind if all(marks.values()) else "presence", row, marks))
    return found


def described(example: Annotated, marks: Sequence[Mark]) -> str:
    """Such as `gave up (2,4) VPC.full`, or `no MWE`."""
    texts = []
    for mark in marks:
        words = " ".join(example.tokens[at] for at in mark.positions)
        where = f"{words} ({','.join(map(str, mark.words))})" if words else ""
        texts.append(f"{where} {'' if mark.category == UNLABELED else mark.category}".strip())
    return "; ".join(texts) or "no MWE"


def merged(row: Versions, names: Sequence[str]) -> Merged:
    """What all of an example's annotators mark is kept, and the rest is left open."""
    first, (place, example) = next(iter(row.items()))
    file, done = names.index(first), finished(row)
    if not done:
        begun = [(name, one.example) for name, one in row.items() if one.example.marks]
        remarks = [f"{name}: {described(one, one.marks)}" for name, one in begun]
        return Merged(file, place, [], range(len(example.tokens)), ["not annotated", *remarks])
    disagreements, disputed = disagreements_in(row), _disputed(done)
    sides = [one.example.marks for one in done.values()]
    agreed: dict[Positions, list[Mark]] = {}
    for marks in sides:
        for words in {mark.positions for mark in marks} - disputed:
            if all(mark.category == UNLABELED for mark in agreed.get(words, ())):
                agreed[words] = list(dict.fromkeys(m for m in marks if m.positions == words))
    remarks = [f"annotated only in {listed(done)}"] if len(done) == 1 else []
    remarks += [
        f"disputed {one.kind} | "
        + " | ".join(f"{name}: {described(example, own)}" for name, own in one.marks.items())
        for one in disagreements
    ]
    # A dispute that lies wholly inside agreed MWEs would have no word to leave open.
    covered = {at for words in agreed for at in words}
    hidden = {at for words in disputed if covered.issuperset(words) for at in words}
    reopened = [mark for words in agreed if hidden.intersection(words) for mark in agreed[words]]
    if reopened:
        remarks.append(f"agreed, but shares words with a dispute: {described(example, reopened)}")
    kept = [mark for own in agreed.values() for mark in own if mark not in reopened]
    open_positions = {at for marks in sides for mark in marks for at in mark.positions}
    open_positions -= {at for mark in kept for at in mark.positions}
    return Merged(file, place, kept, sorted(open_positions), remarks)


def coverage_notes(rows: Sequence[Versions], names: Sequence[str], noun: str) -> list[str]:
    """What is left out of the comparison, and why."""
    notes = []
    alone = [(name, one.example) for row in rows if len(row) == 1 for name, one in row.items()]
    for name in names:
        own = [row[name].example for row in rows if name in row]
        reasons = {
            "in no other file": sum(owner == name for owner, _ in alone),
            'with "_" (not annotated) on some word': sum(one.is_open for one in own),
        }
        if said := [f"{count:,} {reason}" for reason, count in reasons.items() if count]:
            notes.append(f"Left out of the {counted(len(own), noun)} of {name}: {listed(said)}.")
    by_text: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for name, example in alone:
        by_text["".join("".join(example.tokens).split())][name] = tuple(example.tokens)
    if count := sum(len(set(splits.values())) > 1 for splits in by_text.values()):
        notes.append(f"The files split {counted(count, noun)} into different words.")
    return notes
