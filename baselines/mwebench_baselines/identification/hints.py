"""What the linker reads besides the words: syntax, and MWEs known from training.

Every hint is a small whole number, with 0 for "not known". Hints are worked out for all the
sentences at once, on arrays that hold their words end to end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, combinations, count, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwebench.base.arrays import Bools, Ints
from mwebench.tasks.identification.sentences import Sentence

Arrays = dict[str, NDArray[Any]]

_STEPS = 4  # A path in the tree goes up, and then down, fewer steps than this.
_NEAR = 10  # Two lemmas further apart than this do not count as occurring together.
_COMMON = 5  # A lemma in this many sentences and in no MWE is known not to form them.

PATHS = _STEPS * _STEPS + 2
RATES = 11


def study_syntax(train: Sequence[Sentence]) -> dict[str, list[str]]:
    """The parts of speech and relations that training has."""
    return {
        "tags": sorted({tag for one in train for tag in one.tags} - {"_"}),
        "relations": sorted({_plain(name) for one in train for name in one.relations} - {"_"}),
    }


def study_lexicon(train: Sequence[Sentence]) -> dict[str, dict[str, list[int]]]:
    """For each lemma and pair of lemmas: in how many sentences it is in an MWE, and at all."""
    inside = Counter(chain.from_iterable(map(_in_mwes, train)))
    present = Counter(chain.from_iterable(set(_lemmas(sentence)) for sentence in train))
    pairs = _Pairs(sorted(name for name in inside if "\t" in name))
    found = pairs.find(train)
    together = np.bincount(pairs.together(found, train) % len(pairs), minlength=len(pairs))
    return {
        "words": {
            lemma: [inside[lemma], times]
            for lemma, times in sorted(present.items())
            if inside[lemma] or times >= _COMMON
        },
        "pairs": {name: [inside[name], int(together[at])] for name, at in pairs.numbers.items()},
    }


class Hints:
    """Gives each sentence its hints, from what `study_syntax` and `study_lexicon` learnt."""

    def __init__(self, learnt: Mapping[str, Any]) -> None:
        self.tags, self.relations = (
            {name: at for at, name in enumerate(learnt[key], 1)} for key in ("tags", "relations")
        )
        self.words = {lemma: at for at, lemma in enumerate(learnt["words"], 1)}
        self.word_tallies = np.array([(0, 0), *learnt["words"].values()])
        self.pairs = _Pairs(learnt["pairs"])
        self.pair_tallies = np.array(list(learnt["pairs"].values()), int).reshape(-1, 2)

    def syntax(self, sentences: Sequence[Sentence]) -> list[Arrays]:
        """Each word's `tag` and `relation`, and the `path` in the tree between each two words."""
        tags = _numbered(chain.from_iterable(one.tags for one in sentences), self.tags)
        names = chain.from_iterable(one.relations for one in sentences)
        relations = _numbered(map(_plain, names), self.relations)
        return [
            {"tag": tags[span], "relation": relations[span], "path": path}
            for span, path in zip(_spans(sentences), _tree_paths(sentences), strict=True)
        ]

    def lexicon(self, sentences: Sequence[Sentence], training: bool) -> list[Arrays]:
        """How often each word (`word_rate`) and each two (`pair_rate`) were in a training MWE.

        A training sentence is left out of its own tallies, so that it looks like a new one.
        """
        lemmas = chain.from_iterable(map(_lemmas, sentences))
        inside, present = self.word_tallies[_numbered(lemmas, self.words)].T
        if training:
            own = zip(map(_lemmas, sentences), map(_in_mwes, sentences), strict=True)
            inside = inside - [lemma in in_mwes for words, in_mwes in own for lemma in words]
            present = present - 1
        rates = _rates(inside, present)
        pair_rates = self._pair_rates(sentences, training)
        return [
            {"word_rate": rates[span], "pair_rate": square}
            for span, square in zip(_spans(sentences), pair_rates, strict=True)
        ]

    def _pair_rates(self, sentences: Sequence[Sentence], training: bool) -> list[NDArray[np.uint8]]:
        found = self.pairs.find(sentences)
        inside, present = self.pair_tallies[found.pair].T
        if training:
            codes = self.pairs.codes(found)
            inside = inside - np.isin(codes, self.pairs.annotated(sentences))
            present = present - np.isin(codes, self.pairs.together(found, sentences))
        sizes = np.array(list(map(len, sentences)), int)
        starts = np.cumsum(sizes**2) - sizes**2
        cells = np.zeros((sizes**2).sum(), np.uint8)
        places = starts[found.sentence] + found.left * sizes[found.sentence] + found.right
        cells[places] = np.where(inside > 0, _rates(inside, present), 0)
        return [
            cells[start : start + size * size].reshape(size, size)
            for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)
        ]


class _Occurrences(NamedTuple):
    """Words `left` and `right` of `sentence` have the lemmas of `pair`. All count from 0."""

    sentence: Ints
    left: Ints
    right: Ints
    pair: Ints


class _Pairs:
    """The pairs of lemmas that were in one training MWE, each named as `_pair_name` does."""

    def __init__(self, names: Iterable[str]) -> None:
        self.numbers = {name: at for at, name in enumerate(names)}
        lemmas = [lemma for name in self.numbers for lemma in name.split("\t")]
        self.lemmas = {lemma: at for at, lemma in enumerate(dict.fromkeys(lemmas), 1)}
        numbers = _numbered(lemmas, self.lemmas)
        keys = self._keys(numbers[::2], numbers[1::2])
        self.order = np.argsort(keys)
        # The last key is above any other, so that a search always lands inside the array.
        self.sorted_keys = np.append(keys[self.order], np.iinfo(np.int64).max)

    def __len__(self) -> int:
        return len(self.numbers)

    def find(self, sentences: Sequence[Sentence]) -> _Occurrences:
        """Every two words of a sentence, at any distance, whose lemmas are a known pair."""
        sizes = np.array(list(map(len, sentences)), int)
        lemmas = _numbered(chain.from_iterable(map(_lemmas, sentences)), self.lemmas)
        known = np.flatnonzero(lemmas)
        sentence = np.repeat(np.arange(len(sizes)), sizes)[known]
        lemma, place = lemmas[known], known - (np.cumsum(sizes) - sizes)[sentence]
        sentence_end = np.searchsorted(sentence, sentence, "right")
        found, left = [], np.arange(len(known))
        # Each round sets every known word against the one that is `step` known words later.
        for step in count(1):
            left = left[left + step < sentence_end[left]]
            keys = self._keys(lemma[left], lemma[left + step])
            at = np.searchsorted(self.sorted_keys, keys)
            is_pair: Bools = self.sorted_keys[at] == keys
            hits = left[is_pair]
            found.append([sentence[hits], place[hits], place[hits + step], self.order[at[is_pair]]])
            if not len(left):
                break
        return _Occurrences(*np.concatenate(found, 1))

    def codes(self, found: _Occurrences) -> Ints:
        """One number for each occurrence, which stands for its sentence and its pair."""
        return found.sentence * len(self) + found.pair

    def annotated(self, sentences: Sequence[Sentence]) -> Ints:
        """The codes of the pairs that are in an MWE of their sentence."""
        codes = (
            at * len(self) + self.numbers[name]
            for at, sentence in enumerate(sentences)
            for name in _in_mwes(sentence)
            if name in self.numbers
        )
        return np.fromiter(codes, int)

    def together(self, found: _Occurrences, sentences: Sequence[Sentence]) -> Ints:
        """The codes of the pairs that are near each other or in an MWE, each code once."""
        near = self.codes(found)[found.right - found.left <= _NEAR]
        return np.union1d(near, self.annotated(sentences))

    def _keys(self, one: Ints, other: Ints) -> Ints:
        keys: Ints = np.minimum(one, other) * (len(self.lemmas) + 1) + np.maximum(one, other)
        return keys


def _numbered(names: Iterable[str], numbers: Mapping[str, int]) -> Ints:
    return np.fromiter(map(numbers.get, names, repeat(0)), np.int64)


def _spans(sentences: Sequence[Sentence]) -> list[slice]:
    """Where each sentence is in an array of all their words."""
    bounds = np.cumsum([0, *map(len, sentences)]).tolist()
    return [slice(start, end) for start, end in pairwise(bounds)]


def _lemmas(sentence: Sentence) -> list[str]:
    """In lower case and with the language, so that two languages share no tallies."""
    language = f"{sentence.language} "
    return [language + lemma.casefold() for lemma in sentence.lemmas]


def _pair_name(lemmas: Iterable[str]) -> str:
    return "\t".join(sorted(lemmas))


def _in_mwes(sentence: Sentence) -> set[str]:
    """The lemmas, and the pairs of lemmas, of the sentence's MWEs."""
    found: set[str] = set()
    lemmas = _lemmas(sentence) if sentence.mwes else []
    for mwe in sentence.mwes:
        own = [lemmas[int(word) - 1] for word in mwe.words]
        found.update(own, map(_pair_name, combinations(own, 2)))
    return found


@cache
def _plain(relation: str) -> str:
    """Without its subtype, unless that marks a particle, light verb or reflexive."""
    if relation in {"compound:prt", "compound:lvc", "expl:pv"}:
        return relation
    return relation.partition(":")[0].lower()


def _rates(inside: Ints, present: Ints) -> Ints:
    """1 if rare and 2 if common, for what was never in an MWE.

    Otherwise one of four rates: 3 to 6 if it was in an MWE only once, and else 7 to 10.
    """
    share = inside / np.maximum(present, inside).clip(min=1)
    rate = np.digitize(share, (0.15, 0.4, 0.75)) + np.where(inside > 1, 7, 3)
    return np.where(inside > 0, rate, np.where(present >= _COMMON, 2, 1))


def _tree_paths(sentences: Sequence[Sentence]) -> list[NDArray[np.uint8]]:
    """For each two words, a code for the steps up and down between them; 1 if far apart."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for at, sentence in enumerate(sentences):
        by_length[len(sentence)].append(at)
    found: dict[int, NDArray[np.uint8]] = {}
    for group in by_length.values():
        heads = np.array([sentences[at].heads for at in group], np.int32)
        found.update(zip(group, _paths_of_equal_length(heads), strict=True))
    return [found[at] for at in range(len(sentences))]


def _paths_of_equal_length(heads: NDArray[np.int32]) -> NDArray[np.uint8]:
    """From [sentence, word] to [sentence, word, word]."""
    rows, size = heads.shape
    # Column 0 stands for all that is above the root, or unknown.
    parents = np.hstack([np.zeros((rows, 1), np.int32), heads.clip(min=0)])
    above = [np.broadcast_to(np.arange(1, size + 1, dtype=np.int32), heads.shape)]
    for _ in range(_STEPS - 1):
        above.append(np.take_along_axis(parents, above[-1], 1))
    paths = np.ones((rows, size, size), np.uint8)
    # Longer paths come first, so that the shortest is the one that stays.
    for up, down in sorted(np.ndindex(_STEPS, _STEPS), key=sum)[::-1]:
        meet = np.where(above[up] > 0, above[up], -1)[:, :, None] == above[down][:, None]
        paths[meet] = 2 + up * _STEPS + down
    known = heads >= 0
    paths[~(known[:, :, None] & known[:, None])] = 0
    return paths
