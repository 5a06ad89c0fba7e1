"""A system's mistakes, read off the same alignment that its counts come from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from mwebench.faults import listed, quoted, refusal
from mwebench.identification import gold as cupt
from mwebench.identification.corpus import WordId, word_id
from mwebench.idiomaticity import gold as sheet
from mwebench.metrics import IDIOMATICITY, Task
from mwebench.subjects import Subject

CORRECT = "correct"
KINDS = {
    "identification": ("missed", "spurious", "partial", "category"),
    "idiomaticity": ("false-idiomatic", "false-literal"),
}
NONE = "(none)"


class Mark(NamedTuple):
    """An MWE, or a label. `positions` are its places among the sentence's tokens, from 0."""

    category: str
    lemmas: str
    words: tuple[WordId, ...] = ()
    positions: tuple[int, ...] = ()
    slices: frozenset[str] = frozenset()


class Outcome(NamedTuple):
    """A gold MWE and the prediction paired with it. `unit` is a sentence's number or a row's ID."""

    kind: str
    language: str
    unit: int | str
    tokens: Sequence[str]
    gold: Mark | None
    predicted: Mark | None

    @property
    def marks(self) -> list[Mark]:
        return list(filter(None, (self.gold, self.predicted)))

    @property
    def lemmas(self) -> str:
        return self.marks[0].lemmas


@dataclass(frozen=True)
class Filter:
    """An outcome passes a test if its gold or its prediction does. Case does not matter."""

    kinds: Sequence[str] = ()
    slices: Sequence[str] = ()
    categories: Sequence[str] = ()
    lemmas: Sequence[str] = ()

    def check(self, task: Task, outcomes: Sequence[Outcome]) -> None:
        known = {
            "kind": KINDS[task.name],
            "slice": [m for m in task.metrics if m not in {"mwe", "token", "macro"}],
        }
        for what, given in (("kind", self.kinds), ("slice", self.slices)):
            if unknown := [name for name in given if name not in known[what]]:
                raise refusal(
                    f"there is no {what} {quoted(unknown[0])}",
                    f"Give one of {listed(known[what])}.",
                )
        names = {mark.category for one in outcomes for mark in one.marks}
        if absent := [c for c in self.categories if c.casefold() not in map(str.casefold, names)]:
            raise refusal(
                f"there is no category {quoted(absent[0])}", f"There are {listed(sorted(names))}."
            )
        found = {name for one in outcomes for mark in one.marks for name in mark.slices}
        if (
            outcomes
            and not found & {"seen", "unseen"}
            and set(self.slices) & {"seen", "unseen", "identical", "variant"}
        ):
            raise refusal("there is no seen data to slice by", "Give it with --train.")

    def passes(self, outcome: Outcome) -> bool:
        categories = {name.casefold() for name in self.categories}
        return (not self.kinds or outcome.kind in self.kinds) and any(
            mark.slices.issuperset(self.slices)
            and (not categories or mark.category.casefold() in categories)
            and set(" ".join(self.lemmas).casefold().split()) <= set(mark.lemmas.casefold().split())
            for mark in outcome.marks
        )


def outcomes_of(subject: Subject, languages: Sequence[str], seed: int | None) -> list[Outcome]:
    """Every gold and predicted item of one seed, by default the first, the correct ones too."""
    found: list[Outcome] = []
    for language in languages or subject.hashes:
        if language not in subject.hashes:
            raise refusal(f"{subject.name} has no {language}", f"It has {listed(subject.hashes)}.")
        aligned = subject.align(language)
        if seed is not None and seed not in aligned:
            raise refusal(f"{subject.name} has no seed {seed}", f"It has {listed(aligned)}.")
        alignment: Any = aligned[min(aligned) if seed is None else seed]
        read = _labels if subject.task is IDIOMATICITY else _mwes
        found += read(language, alignment)
    return found


def _labels(language: str, alignment: sheet.Alignment) -> Iterator[Outcome]:
    names = IDIOMATICITY.slices("macro")
    rows = zip(
        alignment.gold.uses,
        alignment.gold.labels.tolist(),
        alignment.predicted.tolist(),
        strict=True,
    )
    for use, *labels in rows:
        gold, predicted = (Mark(names[at], use.mwe, slices=frozenset([names[at]])) for at in labels)
        kind = CORRECT if gold == predicted else f"false-{predicted.category}"
        yield Outcome(kind, language, use.id, [use.target], gold, predicted)


def _mwes(language: str, alignment: cupt.Alignment) -> list[Outcome]:
    corpus = alignment.gold.corpus
    starts = corpus.starts.tolist()
    tokens = cache(lambda sentence: corpus.forms.text(starts[sentence], starts[sentence + 1]))
    golds, predictions = (
        _marks(alignment.gold, alignment.gold.side),
        _marks(alignment.gold, alignment.predicted),
    )
    matches = alignment.matches("all")
    left, right, _ = alignment.partial_pairs("all", matches)
    by_category = alignment.matches("category")
    agreed = {alignment.gold_sets[at]: at for at in by_category.golds[by_category.found].tolist()}
    pairs: list[tuple[str, int | None, int | None]] = [
        ("partial", *pair) for pair in zip(left.tolist(), right.tolist(), strict=True)
    ]
    exact = zip(
        matches.golds[matches.found].tolist(),
        matches.predictions[matches.correct].tolist(),
        strict=True,
    )
    for gold, predicted in exact:
        # Words annotated twice, in two categories, are right if either category is.
        if (same := agreed.get(alignment.gold_sets[gold])) is not None:
            predictions[predicted] = golds[gold] = golds[same]
        pairs.append(("category" if same is None else CORRECT, gold, predicted))
    pairs += [
        ("missed", at, None)
        for at in set(matches.golds[~matches.found].tolist()) - set(left.tolist())
    ]
    pairs += [
        ("spurious", None, at)
        for at in set(matches.predictions[~matches.correct].tolist()) - set(right.tolist())
    ]
    found = []
    for kind, one, other in pairs:
        sides = (None if one is None else golds[one], None if other is None else predictions[other])
        sentence = next(side for side in sides if side)[0]
        marks = (side and side[1] for side in sides)
        found.append(Outcome(kind, language, sentence + 1, tokens(sentence), *marks))
    return sorted(
        found, key=lambda outcome: (outcome.unit, outcome.marks[0].positions, outcome.kind)
    )


def _marks(gold: cupt.Gold, side: cupt.Side) -> list[tuple[int, Mark]]:
    corpus, mwes = gold.corpus, side.mwes
    lemmas = [cell.decode() for cell in corpus.lemmas.select(mwes.tokens).cells()]
    ids = [word_id(key) for key in corpus.ids[mwes.tokens].tolist()]
    positions = (mwes.tokens - corpus.starts[mwes.sentence].repeat(mwes.sizes)).tolist()
    labels = [
        (names, side.labels[key].tolist())
        for key, names in cupt.PARTITIONS.items()
        if key in side.labels
    ]
    bounds = mwes.offsets.tolist()
    marks = []
    for at, (sentence, category) in enumerate(
        zip(mwes.sentence.tolist(), mwes.category.tolist(), strict=True)
    ):
        span = slice(bounds[at], bounds[at + 1])
        slices = frozenset(names[found[at]] for names, found in labels if found[at] >= 0)
        mark = Mark(
            mwes.categories[category],
            " ".join(lemmas[span]),
            tuple(ids[span]),
            tuple(positions[span]),
            slices,
        )
        marks.append((sentence, mark))
    return marks


def confusion(outcomes: Iterable[Outcome]) -> Counter[tuple[str, str]]:
    """Counts by (gold category, predicted category). A partial match is on both margins."""
    cells: Counter[tuple[str, str]] = Counter()
    for one in outcomes:
        gold, predicted = (mark.category if mark else NONE for mark in (one.gold, one.predicted))
        cells.update(
            [(gold, NONE), (NONE, predicted)] if one.kind == "partial" else [(gold, predicted)]
        )
    return cells


def disagreements(
    a: Iterable[Outcome], b: Iterable[Outcome]
) -> list[tuple[list[Outcome], list[Outcome]]]:
    """Each unit for which two systems predicted other words or labels, with both's outcomes."""
    units: dict[tuple[str, int | str], tuple[list[Outcome], list[Outcome]]] = {}
    for side, outcomes in enumerate((a, b)):
        for one in outcomes:
            units.setdefault((one.language, one.unit), ([], []))[side].append(one)

    def said(outcomes: Iterable[Outcome]) -> set[object]:
        return {
            one.predicted.positions or one.predicted.category for one in outcomes if one.predicted
        }

    return [sides for _, sides in sorted(units.items()) if said(sides[0]) != said(sides[1])]
