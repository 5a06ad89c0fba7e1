"""Links, windows and the tree CRF."""

from itertools import product

import numpy as np
import pytest
import torch

import mwebench
from mwebench import MWE, Sentence
from mwebench_baselines.identification import links
from mwebench_baselines.identification.hints import Hints
from mwebench_baselines.identification.tree_crf import is_tree, tree_loss
from mwebench_baselines.identification.windows import windows
from mwebench_baselines.neural.network import Encoder
from tests.helpers import DATA, read_sentences


def round_trip(length, mwes):
    found = links.decode(links.encode(length, mwes).astype(float), 0.5)
    return [MWE(tuple(word + 1 for word in words)) for words, _ in found]


def sentence(forms, mwes=()):
    blank = ("_",) * len(forms)
    return Sentence("XX", tuple(forms), tuple(forms), blank, (-1,) * len(forms), blank, tuple(mwes))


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


def test_a_training_sentence_does_not_hint_at_its_own_labels():
    once, twice = (sentence(forms, [MWE((1, 2))]) for forms in (["give", "up"], ["take", "off"]))
    hints = Hints(Hints.study([once, twice, twice]))
    assert not hints.of(once, training=True)["pair_rate"].any()
    assert hints.of(once, training=False)["pair_rate"][0, 1]
    assert hints.of(twice, training=True)["pair_rate"][0, 1]
