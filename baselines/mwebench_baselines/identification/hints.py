"""What the linker reads besides the words: syntax, and MWEs known from training.

Every hint is a small whole number, with 0 for "not known".
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Ints
from mwebench.tasks.identification.sentences import Sentence

_STEPS = 4
_NEAR = 10
_COMMON = 5
PATHS = _STEPS * _STEPS + 2
RATES = 11
_PATHS = np.array(sorted(np.ndindex(_STEPS, _STEPS), key=sum))
_PATH_CODES = 2 + _PATHS @ [_STEPS, 1]


class Hints:
    def __init__(self, learnt: Mapping[str, Any]) -> None:
        self.tags, self.relations = (
            {name: at for at, name in enumerate(learnt[key], 1)} for key in ("tags", "relations")
        )
        self.words: Mapping[str, Sequence[int]] = learnt["words"]
        self.pairs: Mapping[str, Sequence[int]] = learnt["pairs"]
        self.partners: dict[str, dict[str, Sequence[int]]] = defaultdict(dict)
        for pair, tally in learnt["pairs"].items():
            one, other = pair.split("\t")
            self.partners[one][other] = self.partners[other][one] = tally

    @staticmethod
    def study(train: Sequence[Sentence]) -> dict[str, Any]:
        """For each lemma and pair of lemmas: in how many sentences it is in an MWE, and at all."""
        inside: Counter[str] = Counter()
        present: Counter[str] = Counter()
        for sentence in train:
            inside.update(_in_mwes(sentence))
            present.update(set(_keys(sentence)))
        pairs = {key: [count, 0] for key, count in sorted(inside.items()) if "\t" in key}
        hints = Hints({"tags": [], "relations": [], "words": {}, "pairs": pairs})
        for sentence in train:
            for pair in hints._pairs_present(sentence):
                pairs[pair][1] += 1
        return {
            "tags": sorted({tag for one in train for tag in one.tags} - {"_"}),
            "relations": sorted({_plain(name) for one in train for name in one.relations} - {"_"}),
            "words": {
                key: [inside[key], count]
                for key, count in sorted(present.items())
                if inside[key] or count >= _COMMON
            },
            "pairs": pairs,
        }

    def of(self, sentence: Sentence, training: bool) -> dict[str, NDArray[Any]]:
        """A training sentence is left out of its own tallies, so that it looks like a new one."""
        keys, size = _keys(sentence), len(sentence)
        own = _in_mwes(sentence) if training else set()
        counted = self._pairs_present(sentence) if training else set()
        words = []
        for key in keys:
            inside, present = self.words.get(key, (0, 0))
            words.append(_rate(inside - (key in own), present - training))
        pairs = np.zeros((size, size), np.uint8)
        for one, other, pair in self._known_pairs(keys):
            inside, present = self.partners[keys[one]][keys[other]]
            if inside > (pair in own):
                pairs[one, other] = _rate(inside - (pair in own), present - (pair in counted))
        return {
            "tag": np.array([self.tags.get(tag, 0) for tag in sentence.tags]),
            "relation": np.array([self.relations.get(_plain(r), 0) for r in sentence.relations]),
            "word_rate": np.array(words),
            "path": _paths(sentence.heads).astype(np.uint8),
            "pair_rate": pairs,
        }

    def _known_pairs(self, keys: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        for one, key in enumerate(keys):
            if partners := self.partners.get(key):
                for other in range(one + 1, len(keys)):
                    if keys[other] in partners:
                        yield one, other, _pair(key, keys[other])

    def _pairs_present(self, sentence: Sentence) -> set[str]:
        known = self._known_pairs(_keys(sentence))
        near = {pair for one, other, pair in known if other - one <= _NEAR}
        return near | {key for key in _in_mwes(sentence) if key in self.pairs}


def _keys(sentence: Sentence) -> list[str]:
    return [f"{sentence.language} {lemma.casefold()}" for lemma in sentence.lemmas]


def _pair(one: str, other: str) -> str:
    return "\t".join(sorted((one, other)))


@cache
def _plain(relation: str) -> str:
    """Without its subtype, unless that marks a particle, light verb or reflexive."""
    return (
        relation.lower()
        if relation in {"compound:prt", "compound:lvc", "expl:pv"}
        else relation.partition(":")[0].lower()
    )


def _in_mwes(sentence: Sentence) -> set[str]:
    """The lemmas, and the pairs of lemmas, of the sentence's MWEs."""
    found: set[str] = set()
    keys = _keys(sentence) if sentence.mwes else []
    for mwe in sentence.mwes:
        lemmas = [keys[int(word) - 1] for word in mwe.words]
        found.update(lemmas, (_pair(*pair) for pair in combinations(lemmas, 2)))
    return found


@cache
def _rate(inside: int, present: int) -> int:
    """Never seen, seen but never in an MWE, or one of four rates on little or more evidence."""
    if inside <= 0:
        return 2 if present >= _COMMON else 1
    rate = inside / max(present, inside)
    return 3 + sum(rate >= bound for bound in (0.15, 0.4, 0.75)) + 4 * (inside > 1)


def _paths(heads: Sequence[int]) -> Ints:
    """For each pair, the steps up and down the tree between them; 1 if they are far apart."""
    size = len(heads)
    parents = np.array([head - 1 if head > 0 else -1 for head in heads] + [-1])
    above = [np.arange(size)]
    for _ in range(_STEPS - 1):
        above.append(parents[above[-1]])
    ups, downs = np.array(above)[_PATHS.T]
    meet = np.where(ups < 0, -2, ups)[:, :, None] == downs[:, None]
    paths = np.where(meet.any(0), _PATH_CODES[meet.argmax(0)], 1)
    known = np.array(heads) >= 0
    return paths * (known[:, None] & known)
