"""After Seen2Seen: find the lemmas of the training MWEs again, and keep the likely finds.

Each find is described by its word order, gaps, parts of speech and syntactic connection. A
logistic model learns on the training data's own finds which of them are MWEs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, to_builtins

from mwebench.base.arrays import Floats
from mwebench.base.faults import refusal
from mwebench.base.home import tell
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import LexiconConfig
from mwebench_baselines.identification.lemmas import (
    Lemmatiser,
    lack_lemmas,
    lemmatiser,
    like_training,
)
from mwebench_baselines.system import Dev, Setup, read_json, write_json

_MOST_FINDS = 200
_FEW_FORMS = 500  # A corpus of so few may well have lemmas that all equal their forms.
_VIEWS = ("any", "order", "tags", "link", "gap", "forms")
_SYNTACTIC = ("link", "between", "odds tags", "odds link")


class Find(NamedTuple):
    """The `words`, counted from 0, that have the lemmas of a lexicon `key`.

    `views` are the ways in which it can be like other finds, in the order of `_VIEWS`.
    """

    sentence: Sentence
    key: str
    words: tuple[int, ...]
    link: str
    views: list[str]


class _ForPlainText(Struct):
    """What stands in for the annotation that an input may lack.

    `lemmas` has each language's lemmas by form, and `supplied` the languages whose training data
    had none. `weights` read no syntax, and are used unless a sentence has it just if the training
    data `had_syntax`.
    """

    lemmas: dict[str, dict[str, str]]
    supplied: list[str]
    had_syntax: bool
    weights: dict[str, float]


class Lexicon:
    def __init__(self, config: LexiconConfig, setup: Setup) -> None:
        self.config = config
        self.categories: dict[str, str | None] = {}
        self.tallies: dict[str, tuple[int, int]] = {}
        self.weights: dict[str, float] = {}
        self.plain = _ForPlainText({}, [], False, {})
        self._by_lemma: dict[str, list[tuple[str, Counter[str]]]] = {}
        self._lemmatisers: dict[str, Lemmatiser] = {}

    def fit(self, train: Sequence[Sentence], dev: Dev[Sentence] | None) -> None:
        languages = _by_language(train)
        supplied = [code for code, own in languages.items() if lack_lemmas(own)]
        if UNKNOWN_LANGUAGE in supplied and len({f for s in train for f in s.forms}) > _FEW_FORMS:
            cause = "the training data has no lemmas, and supplying them needs its language"
            raise refusal(cause, "Give --lang, or for an extra file --extra LANG=FILE.")
        known = {code: _lemmas_by_form(own) for code, own in languages.items()}
        known |= {code: {} for code in supplied}
        self.plain = _ForPlainText(known, supplied, any(map(_has_syntax, train)), {})
        train = self._with_lemmas(train)
        categories: dict[str, Counter[str | None]] = defaultdict(Counter)
        for sentence in train:
            for mwe in sentence.mwes:
                lemmas = sorted(sentence.lemmas[int(word) - 1].casefold() for word in mwe.words)
                categories["\t".join(lemmas)][mwe.category] += 1
        self.categories = {key: seen.most_common(1)[0][0] for key, seen in categories.items()}
        self._index()
        finds = [find for sentence in train for find in self._finds(sentence)]
        labels = [_numbers(find) in {mwe.words for mwe in find.sentence.mwes} for find in finds]
        for find, is_right in zip(finds, labels, strict=True):
            for view in find.views:
                right, total = self.tallies.get(view, (0, 0))
                self.tallies[view] = (right + is_right, total + 1)
        # A find is described as if it were not in the training data, as a new one will be. An
        # MWE's only occurrence then has no other to go by, and looks like one seen once.
        described = list(map(self._describe, finds, labels))
        self.weights = _fit_logistic(described, labels)
        self.plain.weights = _fit_logistic(list(map(_without_syntax, described)), labels)

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        return list(map(self._best, self._with_lemmas(examples)))

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", [self.categories, self.tallies, self.weights])
        write_json(folder / "plain.json", to_builtins(self.plain))

    def load(self, folder: Path) -> None:
        kind: Any = tuple[dict[str, str | None], dict[str, tuple[int, int]], dict[str, float]]
        self.categories, self.tallies, self.weights = read_json(folder / "lexicon.json", kind)
        if (folder / "plain.json").exists():
            self.plain = read_json(folder / "plain.json", _ForPlainText)
        else:
            self.plain = _from_keys(self.categories)
        self._index()

    def _with_lemmas(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences, with lemmas of the kind that the lexicon is made of."""
        bare = {code for code, own in _by_language(sentences).items() if lack_lemmas(own)}
        bare.update(self.plain.supplied)
        return [
            replace(one, lemmas=tuple(map(self._lemmatiser(one.language), one.forms)))
            # Among corpora that have lemmas, one that has none is known by its lack of syntax.
            if one.language in bare or (one.lemmas == one.forms and not _has_syntax(one))
            else one
            for one in sentences
        ]

    def _lemmatiser(self, language: str) -> Lemmatiser:
        if language not in self._lemmatisers:
            plain = self.plain
            everything = {form: one for own in plain.lemmas.values() for form, one in own.items()}
            known = plain.lemmas.get(language, everything)
            self._lemmatisers[language] = like_training(language, known)
            if not lemmatiser(language):
                tell(
                    f"There are no lemmas, and no lemmatiser for the language {language}: "
                    "only inflections that occur in training are found. `run --lang` names it."
                )
        return self._lemmatisers[language]

    def _index(self) -> None:
        """File each key under its rarest lemma."""
        lemmas = {key: Counter(key.split("\t")) for key in self.categories}
        uses = Counter(lemma for counts in lemmas.values() for lemma in counts)
        self._by_lemma = {}
        for key, counts in lemmas.items():
            self._by_lemma.setdefault(min(counts, key=uses.__getitem__), []).append((key, counts))

    def _finds(self, sentence: Sentence) -> Iterator[Find]:
        lemmas = "\t".join(sentence.lemmas).casefold().split("\t")
        present = set(lemmas)
        for anchor in dict.fromkeys(filter(self._by_lemma.__contains__, lemmas)):
            for key, counts in self._by_lemma[anchor]:
                if present.issuperset(counts):
                    for words in _placings(lemmas, anchor, counts, self.config.max_gap + 1):
                        yield _find(sentence, key, words)

    def _describe(self, find: Find, own: bool | None = None) -> dict[str, float]:
        """A find's features. For one from the training data, `own` is its label."""
        sentence, key, words, link, views = find
        kind = link.split()[0]
        features = {"bias": 1.0, f"gap {_gap(words)}": 1.0, f"link {kind}": 1.0}
        features[f"link {link}"] = features[f"size {min(len(words), 3)}"] = 1.0
        features[f"category {self.categories[key]}, {kind}"] = 1.0
        between = set(range(words[0], words[-1])) - set(words)
        lemmas = {sentence.lemmas[at] for at in words}
        features["nearer"] = float(any(sentence.lemmas[at] in lemmas for at in between))
        features |= {f"between {sentence.tags[at]}": 1.0 for at in between}
        for name, view in zip(_VIEWS, views, strict=True):
            right, total = self.tallies.get(view, (0, 0))
            wrong = total - right - (own is False)
            right -= own is True
            if name == "any":
                right = max(right, 1)
            features[f"odds {name}"] = math.log((right + 0.5) / (wrong + 0.5))
        return features

    def _best(self, sentence: Sentence) -> list[MWE]:
        """The likely finds. Of those of one key that share a word, only the likeliest."""
        scored = []
        for find in self._finds(sentence):
            features, weights = self._describe(find), self.weights
            if self.plain.weights and self.plain.had_syntax != _has_syntax(sentence):
                features, weights = _without_syntax(features), self.plain.weights
            odds = sum(weights.get(name, 0) * value for name, value in features.items())
            scored.append((0.5 + math.tanh(odds / 2) / 2, find.key, _numbers(find)))
        kept, taken = [], set[tuple[str, int]]()
        for confidence, key, words in sorted(scored, reverse=True):
            claims = {(key, at) for at in words}
            if confidence >= self.config.threshold and not claims & taken:
                taken |= claims
                kept.append(MWE(words, self.categories[key], confidence))
        return kept


def _by_language(sentences: Sequence[Sentence]) -> dict[str, list[Sentence]]:
    found = defaultdict(list)
    for sentence in sentences:
        found[sentence.language].append(sentence)
    return found


def _has_syntax(sentence: Sentence) -> bool:
    return max(sentence.heads, default=-1) >= 0


def _from_keys(keys: Iterable[str]) -> _ForPlainText:
    """For a model from before 0.3.0, whose only record of words is the lemmas of its keys."""
    lemmas = {lemma: lemma for key in keys for lemma in key.split("\t")}
    return _ForPlainText({"": lemmas}, [], False, {})


def _lemmas_by_form(sentences: Sequence[Sentence]) -> dict[str, str]:
    """For each form of a word of an MWE, its commonest lemma: in MWEs, if it is in any."""
    inside = Counter(
        (one.forms[int(word) - 1], one.lemmas[int(word) - 1])
        for one in sentences
        for mwe in one.mwes
        for word in mwe.words
    )
    wanted = {lemma.casefold() for _, lemma in inside}
    pairs = Counter(chain.from_iterable(zip(s.forms, s.lemmas, strict=True) for s in sentences))
    rising = [*reversed(pairs.most_common()), *reversed(inside.most_common())]
    lemmas = {form.casefold(): lemma.casefold() for (form, lemma), _ in rising}
    return {form: lemma for form, lemma in lemmas.items() if lemma in wanted}


def _placings(
    lemmas: Sequence[str], anchor: str, counts: Mapping[str, int], reach: int
) -> list[tuple[int, ...]]:
    """The sets of words that have these lemmas, each within `reach` of the next."""
    places = {one: [at for at, lemma in enumerate(lemmas) if lemma == one] for one in counts}
    found, widest = set(), reach * sum(counts.values())
    for centre in places[anchor]:
        near = (
            islice(
                combinations([at for at in places[one] if abs(at - centre) <= widest], n),
                _MOST_FINDS,
            )
            for one, n in counts.items()
        )
        for parts in islice(product(*near), _MOST_FINDS):
            words = tuple(sorted(chain(*parts)))
            if all(b - a <= reach for a, b in pairwise(words)):
                found.add(words)
    return sorted(found)


def _find(sentence: Sentence, key: str, words: tuple[int, ...]) -> Find:
    lemmas, tags, forms = (
        " ".join([column[at] for at in words])
        for column in (sentence.lemmas, sentence.tags, sentence.forms)
    )
    link = _link(sentence, words)
    details = ("", lemmas.casefold(), tags, link, min(_gap(words), 3), forms.casefold())
    views = [f"{key}\n{name}\n{detail}" for name, detail in zip(_VIEWS, details, strict=True)]
    return Find(sentence, key, words, link, views)


def _numbers(find: Find) -> tuple[int, ...]:
    return tuple(at + 1 for at in find.words)


def _gap(words: Sequence[int]) -> int:
    return (words[-1] - words[0] + 1 - len(words)).bit_length()


def _link(sentence: Sentence, words: Sequence[int]) -> str:
    """How the tree joins the words, and by which relations."""
    heads = sentence.heads
    if any(heads[at] < 0 for at in words):
        return "unknown"
    tops = [at for at in words if heads[at] - 1 not in words]
    relations = " ".join(sorted(sentence.relations[at] for at in words if at not in tops))
    if len(tops) == 1:
        return f"joined {relations}"
    above = {heads[at] for at in tops}
    if len(above) == 1:
        return "siblings"
    apart = sum(head == 0 or heads[head - 1] - 1 not in words for head in above)
    return "indirect" if apart <= 1 else "apart"


def _without_syntax(features: dict[str, float]) -> dict[str, float]:
    """The features that the words alone give. The category's loses the link after its comma."""
    kept = (name for name in features if not name.startswith(_SYNTACTIC))
    return {name.partition(", ")[0]: features[name] for name in kept}


def _fit_logistic(rows: Sequence[dict[str, float]], labels: Sequence[bool]) -> dict[str, float]:
    """L2-regularised, by Newton's method: the plain install has no scikit-learn."""
    common = Counter(chain.from_iterable(rows)).most_common(300)
    columns = {name: at for at, (name, _) in enumerate(common)}
    inputs = np.zeros((len(rows), len(columns)))
    for at, row in enumerate(rows):
        for name in row.keys() & columns.keys():
            inputs[at, columns[name]] = row[name]
    weights: Floats = np.zeros(len(columns))
    for _ in range(12):
        guess = 0.5 + np.tanh(inputs @ weights / 2) / 2
        curvature = (inputs.T * (guess * (1 - guess))) @ inputs + np.eye(len(columns))
        weights = weights - np.linalg.solve(curvature, inputs.T @ (guess - labels) + weights)
    return dict(zip(columns, weights.tolist(), strict=True))
