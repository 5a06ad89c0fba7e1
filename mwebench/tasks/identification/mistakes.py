"""A system's mistakes, read off the same matches that its counts come from."""

from functools import cache
from typing import Any

from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.stats.metrics import UNLABELED
from mwebench.tasks.identification.corpus import Corpus
from mwebench.tasks.identification.slices import PARTITIONS, Side, Sides
from mwebench.tasks.outcomes import CORRECT, Mark, Outcome

KINDS = ("missed", "spurious", "partial", "category")
NOT_FOUND = "(not in the sentence)"
_CONTEXT = 6


def outcomes_of(language: str, corpus: Corpus, sides: Sides) -> list[Outcome]:
    """Every gold and predicted MWE, paired as the token-based score pairs them."""
    golds, predictions = _marks(corpus, sides.gold), _marks(corpus, sides.predicted)
    matches, by_category = sides.matches("all"), sides.matches("category")
    left, right, _ = (side.tolist() for side in sides.partial_pairs("all", matches))
    pairs: list[tuple[str, int | None, int | None]] = [
        ("partial", *pair) for pair in zip(left, right, strict=True)
    ]
    word_sets = sides.word_sets[0]
    agreed = {word_sets[at]: at for at in by_category.golds[by_category.found].tolist()}
    exact = matches.golds[matches.found].tolist(), matches.predictions[matches.correct].tolist()
    names_categories = sides.predicted.mwes.used_categories() != [UNLABELED]
    for gold, predicted in zip(*exact, strict=True):
        # Words annotated twice, in two categories, are right if either category is.
        if (same := agreed.get(word_sets[gold])) is not None:
            predictions[predicted] = golds[gold] = golds[same]
        pairs.append(
            ("category" if same is None and names_categories else CORRECT, gold, predicted)
        )
    missed = set(matches.golds[~matches.found].tolist()) - set(left)
    spurious = set(matches.predictions[~matches.correct].tolist()) - set(right)
    pairs += [("missed", at, None) for at in missed] + [("spurious", None, at) for at in spurious]
    starts = corpus.starts.tolist()
    tokens = cache(lambda sentence: corpus.forms.text(starts[sentence], starts[sentence + 1]))
    found = []
    for kind, one, other in pairs:
        mwes, at = (sides.predicted.mwes, other) if one is None else (sides.gold.mwes, one)
        sentence = int(mwes.sentence[at])
        marks = None if one is None else golds[one], None if other is None else predictions[other]
        found.append(Outcome(kind, language, sentence + 1, tokens(sentence), *marks))
    return sorted(found, key=lambda one: (one.unit, one.marks[0].positions, one.kind))


def _marks(corpus: Corpus, side: Side) -> list[Mark]:
    mwes = side.mwes
    ids, bounds = corpus.ids_of(mwes.tokens), mwes.offsets.tolist()
    positions = (mwes.tokens - corpus.starts[mwes.sentence].repeat(mwes.sizes)).tolist()
    is_placed = (mwes.last < len(corpus.ids)).tolist()
    labels = [
        (PARTITIONS[key], side.labels[key].tolist()) for key in PARTITIONS.keys() & side.labels
    ]
    marks = []
    for at, category in enumerate(mwes.category.tolist()):
        span = slice(bounds[at], bounds[at + 1])
        marks.append(
            Mark(
                mwes.categories[category],
                b" ".join(side.lemmas[span]).decode() if is_placed[at] else NOT_FOUND,
                tuple(ids[span]),
                tuple(positions[span]) if is_placed[at] else (),
                frozenset(names[found[at]] for names, found in labels if found[at] >= 0),
            )
        )
    return marks


def mistake_lines(mistake: Outcome) -> list[str]:
    """A heading, and a line for each side with the MWE in its context."""
    language = "" if mistake.language == UNKNOWN_LANGUAGE else f"{mistake.language} "
    lines = [f"{language}sentence {mistake.unit}: {', '.join([mistake.kind, *mistake.notable])}"]
    width = max(len(mark.category) for mark in mistake.marks)
    for side, mark in (("gold", mistake.gold), ("predicted", mistake.predicted)):
        if mark:
            text = mistake.bracketed(mark, _CONTEXT) if mark.positions else NOT_FOUND
            lines.append(f"  {side:<9} {mark.category:<{width}}  {text}")
    return [*lines, ""]


def mark_json(mark: Mark | None) -> dict[str, Any] | None:
    if not mark:
        return None
    described = {"words": mark.words, "category": mark.category, "lemmas": mark.lemmas}
    return described | {"slices": sorted(mark.slices)}
