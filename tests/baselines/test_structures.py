"""Links, windows and the tree CRF."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
import torch

import mwebench
from mwebench import MWE
from mwebench_baselines.identification import links
from mwebench_baselines.identification.hints import Hints, study_lexicon, study_syntax
from mwebench_baselines.identification.tree_crf import is_tree, tree_loss
from mwebench_baselines.identification.windows import windows
from mwebench_baselines.neural.network import Encoder
from tests.helpers import DATA, read_sentences
from tests.tiny import sentence


def round_trip(length, mwes):
    found = links.decode(links.encode(length, mwes).astype(float), 0.5)
    return [MWE(tuple(word + 1 for word in words)) for words, _ in found]


def test_links_express_gaps_overlaps_nesting_and_single_words():
    mwes = {MWE(words) for words in [(1, 3), (1, 6), (2,), (4, 5), (4, 5, 7), (8, 10), (9, 11)]}
    assert set(round_trip(11, mwes)) == mwes


@pytest.mark.parametrize(
    "path",
    sorted(p for p in DATA.glob("parseme/**/*.cupt") if "blind" not in p.name),
    ids=lambda path: "/".join(path.parts[-3:]),
)
def test_link_ceiling(path):
    decoded = [round_trip(len(one), one.mwes) for one in read_sentences(path)]
    assert mwebench.score(decoded, path, resamples=0).f1 >= 0.989


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_tree_crf_equals_enumeration(size):
    def reaches_root(heads, word):
        for _ in heads:
            word = heads[word - 1] if word else 0
        return word == 0

    everything = list(product(range(size + 1), repeat=size))
    trees = [
        h
        for h in everything
        if h.count(0) == 1 and all(reaches_root(h, w + 1) for w in range(size))
    ]
    assert len(trees) == size ** (size - 1)
    assert trees == list(filter(is_tree, everything))
    scores = 2 * torch.randn(2, 7, 7, generator=torch.Generator().manual_seed(size))
    parents = torch.tensor(
        [[head - 1 if head else at for at, head in enumerate(tree)] for tree in trees]
    )
    totals = scores[0][parents, torch.arange(size)].sum(1)
    # The second sentence has no tree, and both are padded.
    mask = torch.arange(7) < torch.tensor([[size], [0]])
    gold = torch.nn.functional.pad(parents[-1], (0, 7 - size)).expand(2, -1)
    expected = float(totals.logsumexp(0) - totals[-1])
    assert tree_loss(scores, gold, mask).tolist() == pytest.approx([expected, 0], abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_every_word_is_in_one_window_core(encoder, seed):
    loaded, rng = Encoder.load(encoder), np.random.default_rng(seed)
    forms = rng.choice(
        ["dog", "\u200b", "10 000", "[SEP]", "x" * 90, "zebra"], rng.integers(1, 200)
    ).tolist()
    cut = windows([sentence(forms)], loaded, int(rng.integers(16, 100)))
    assert [word for window in cut for word in window.core] == list(range(len(forms)))
    for window in cut:
        pieces, first = window.item["pieces"], window.item["first"]
        assert len(pieces) <= 64
        assert all(0 <= word - window.start < len(first) for word in window.core)
        assert (np.diff(first) > 0).all()
        assert (pieces == loaded.tokenizer.sep_token_id).sum() == 1


def hints_from(train):
    return Hints(study_syntax(train) | study_lexicon(train))


def test_a_training_sentence_does_not_hint_at_its_own_labels():
    once, twice = (sentence(forms, [MWE((1, 2))]) for forms in (["give", "up"], ["take", "off"]))
    hints = hints_from([once, twice, twice])
    in_training, later = (hints.lexicon([once, twice], training) for training in (True, False))
    assert [bool(one["pair_rate"].any()) for one in in_training] == [False, True]
    assert all(one["pair_rate"][0, 1] for one in later)


@pytest.mark.parametrize("seed", range(5))
def test_pair_tallies_equal_a_plain_count(seed):
    rng, train = np.random.default_rng(seed), []
    for size in rng.integers(2, 30, 25):
        words = tuple(sorted((rng.choice(size, 2, replace=False) + 1).tolist()))
        train.append(sentence(rng.choice(list("abcdefghijkl"), size).tolist(), [MWE(words)]))

    def pair(one, words):
        return "\t".join(sorted(f"XX {one.forms[word - 1]}" for word in words))

    def together(one):
        near = (two for two in combinations(range(1, len(one) + 1), 2) if two[1] - two[0] <= 10)
        return {pair(one, words) for words in (*near, one.mwes[0].words)}

    annotated = [pair(one, one.mwes[0].words) for one in train]
    assert study_lexicon(train)["pairs"] == {
        name: [annotated.count(name), sum(name in together(one) for one in train)]
        for name in annotated
    }
    for one, hints in zip(train, hints_from(train).lexicon(train, False), strict=True):
        known = [
            two for two in combinations(range(1, len(one) + 1), 2) if pair(one, two) in annotated
        ]
        assert (np.argwhere(hints["pair_rate"]) + 1).tolist() == list(map(list, known))


def test_paths_count_the_steps_up_and_down_the_tree():
    # A chain 5 -> 4 -> 3 -> 2 -> 1, with 6 under 2 and 7 unattached.
    tree = replace(sentence("abcdefg"), heads=(0, 1, 2, 3, 4, 2, -1))
    _, hints = hints_from([tree]).syntax([sentence("ab"), tree])
    code = lambda up, down: 2 + 4 * up + down  # noqa: E731
    assert hints["path"][4].tolist() == [1, *(code(up, 0) for up in (3, 2, 1, 0)), code(3, 1), 0]
    assert hints["path"][5, 3] == code(1, 2)


def test_of_overlapping_mwes_the_most_confident_stays():
    weak, strong, apart = MWE((1, 2), None, 0.5), MWE((2, 4), None, 0.9), MWE((1, 3), None, 0.4)
    assert links.without_overlaps([weak, strong, apart]) == [strong, apart]
