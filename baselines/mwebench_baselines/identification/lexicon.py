"""After Seen2Seen: find the lemmas of the training MWEs again, and keep the likely finds.

Each find is described by its word order, gaps, parts of speech and syntactic connection. A
logistic model learns on the training data's own finds which of them are MWEs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

from mwebench.base.arrays import Floats
from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import LexiconConfig
from mwebench_baselines.system import Dev, Setup, read_json, write_json

Find = tuple[str, tuple[int, ...]]
"""A lexicon key, and the positions from 0 of the words that have its lemmas."""

_MOST_FINDS = 200
_VIEWS = ("any", "order", "tags", "link", "gap", "forms")


class Lexicon:
    def __init__(self, config: LexiconConfig, setup: Setup) -> None:
        self.config = config
        self.categories: dict[str, str | None] = {}
        self.tallies: dict[str, list[int]] = {}
        self.weights: dict[str, float] = {}
        self._by_lemma: dict[str, list[tuple[str, Counter[str]]]] = {}

    def fit(self, train: Sequence[Sentence], dev: Dev[Sentence] | None) -> None:
        categories: dict[str, Counter[str | None]] = defaultdict(Counter)
        for sentence in train:
            for mwe in sentence.mwes:
                lemmas = sorted(sentence.lemmas[int(word) - 1].casefold() for word in mwe.words)
                categories["\t".join(lemmas)][mwe.category] += 1
        self.categories = {key: seen.most_common(1)[0][0] for key, seen in categories.items()}
        self._index()
        finds = [
            (sentence, find, tuple(at + 1 for at in find[1]) in {m.words for m in sentence.mwes})
            for sentence in train
            for find in self._finds(sentence)
        ]
        for sentence, find, right in finds:
            for view in _views(sentence, find):
                tally = self.tallies.setdefault(view, [0, 0])
                tally[0] += right
                tally[1] += 1
        # A find is described as if it were not in the training data, as a new one will be. An
        # MWE's only occurrence then has no other to go by, and looks like one seen once.
        described = [self._describe(sentence, find, right) for sentence, find, right in finds]
        self.weights = _fit_logistic(described, [right for _, _, right in finds])

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        return [list(self._best(sentence)) for sentence in examples]

    def save(self, folder: Path) -> None:
        write_json(folder / "lexicon.json", [self.categories, self.tallies, self.weights])

    def load(self, folder: Path) -> None:
        self.categories, self.tallies, self.weights = read_json(folder / "lexicon.json")
        self._index()

    def _index(self) -> None:
        lemmas = {key: Counter(key.split("\t")) for key in self.categories}
        uses = Counter(lemma for counts in lemmas.values() for lemma in counts)
        self._by_lemma = defaultdict(list)
        for key, counts in lemmas.items():
            self._by_lemma[min(counts, key=uses.__getitem__)].append((key, counts))

    def _finds(self, sentence: Sentence) -> Iterator[Find]:
        places: dict[str, list[int]] = defaultdict(list)
        for at, lemma in enumerate(sentence.lemmas):
            places[lemma.casefold()].append(at)
        reach = self.config.max_gap + 1
        for lemma, anchors in places.items():
            for key, counts in self._by_lemma.get(lemma, ()):
                if not all(other in places for other in counts):
                    continue
                found = set()
                for anchor in anchors:
                    near = (
                        combinations(
                            [
                                at
                                for at in places[other]
                                if abs(at - anchor) <= reach * counts.total()
                            ],
                            n,
                        )
                        for other, n in counts.items()
                    )
                    for parts in islice(
                        product(*(islice(c, _MOST_FINDS) for c in near)), _MOST_FINDS
                    ):
                        words = tuple(sorted(at for part in parts for at in part))
                        if all(b - a <= reach for a, b in pairwise(words)):
                            found.add(words)
                yield from ((key, words) for words in sorted(found))

    def _describe(
        self, sentence: Sentence, find: Find, own: bool | None = None
    ) -> dict[str, float]:
        key, words = find
        gap, link = _gap(words), _link(sentence, words)
        features = {"bias": 1.0, f"gap {gap}": 1.0, f"link {link.split()[0]}": 1.0}
        features[f"link {link}"] = features[f"size {min(len(words), 3)}"] = 1.0
        features[f"category {self.categories[key]}, {link.split()[0]}"] = 1.0
        between = set(range(words[0], words[-1])) - set(words)
        lemmas = {sentence.lemmas[at] for at in words}
        features["nearer"] = float(any(sentence.lemmas[at] in lemmas for at in between))
        features |= {f"between {sentence.tags[at]}": 1.0 for at in between}
        for name, view in zip(_VIEWS, _views(sentence, find), strict=True):
            right, total = self.tallies.get(view, (0, 0))
            wrong = total - right - (own is False)
            right -= own is True
            if name == "any":
                right = max(right, 1)
            features[f"odds {name}"] = math.log((right + 0.5) / (wrong + 0.5))
        return features

    def _best(self, sentence: Sentence) -> Iterator[MWE]:
        scored = []
        for find in self._finds(sentence):
            features = self._describe(sentence, find)
            odds = sum(self.weights.get(name, 0) * value for name, value in features.items())
            scored.append((0.5 + math.tanh(odds / 2) / 2, find))
        taken: set[tuple[str, int]] = set()
        for confidence, (key, words) in sorted(scored, reverse=True):
            claims = {(key, at) for at in words}
            if confidence >= self.config.threshold and not claims & taken:
                taken |= claims
                yield MWE(tuple(at + 1 for at in words), self.categories[key], confidence)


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


def _views(sentence: Sentence, find: Find) -> list[str]:
    """The ways in which a find can be like others of its key, in the order of `_VIEWS`."""
    key, words = find
    details: list[Any] = [
        "",
        " ".join(sentence.lemmas[at].casefold() for at in words),
        " ".join(sentence.tags[at] for at in words),
        _link(sentence, words),
        min(_gap(words), 3),
        " ".join(sentence.forms[at].casefold() for at in words),
    ]
    return [f"{key}\n{name}\n{detail}" for name, detail in zip(_VIEWS, details, strict=True)]


def _fit_logistic(rows: Sequence[dict[str, float]], labels: Sequence[bool]) -> dict[str, float]:
    """L2-regularised, by Newton's method: the plain install has no scikit-learn."""
    common = Counter(name for row in rows for name in row).most_common(300)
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
