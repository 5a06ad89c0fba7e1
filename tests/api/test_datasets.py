"""Datasets for a model of one's own, and scoring that model's output."""

import re

import datasets
import numpy as np
import pytest

import mwebench
from mwebench import MWE, InputError
from tests.helpers import ROOT, cupt, random_corpus, write
from tests.toy import declare, f1, marked, uses, with_column

FORMS = "She gave the hot potato up and outdid him".split()
MWES = [([2, 6], "VPC"), ([4, 5], "N"), ([5, 6], "X"), ([8], "VID")]


def test_the_two_schemes():
    path = write("own.cupt", cupt([(FORMS, MWES)]))
    (full,), (gappy,) = (mwebench.dataset(path, scheme=name) for name in ("full", "gappy"))
    assert (full.words, full.lemmas[0]) == (FORMS, "she")
    assert full.mwes == gappy.mwes == [MWE(tuple(words), name) for words, name in MWES]
    assert full.tags == "O B-VPC o-VPC B-N;o-VPC B-X;I-N;o-VPC I-VPC;I-X O B-VID O".split()
    assert gappy.tags == "O B o b i I O B O".split()


@pytest.mark.parametrize("seed", range(10))
def test_gappy_tags_are_closed_and_spell_only_gold_mwes(seed):
    path = write("own.cupt", cupt(random_corpus(seed)))
    data = mwebench.dataset(path, scheme="gappy")
    assert data.labels == list("OBIobi")
    assert {tag for one in data for tag in one.tags} <= set(data.labels)
    assert mwebench.score([one.tags for one in data], path).scores["mwe"].precision == 1
    assert mwebench.score([one.mwes for one in data], path).f1 == 1


def test_one_line_to_a_frame_or_a_hugging_face_dataset_and_back():
    options = {"benchmark": declare(("AA", "BB")), "lang": "BB,AA", "split": "test"}
    data = mwebench.dataset(**options)
    frame, table = data.to_frame(), datasets.Dataset.from_dict(data.to_dict())
    assert len(data) == len(frame) == len(table) == 24
    assert table[0]["words"] == frame.words[0] == ["BB0a", "BB0b", "BB0c", "BB0d"]
    assert table[0]["mwes"] == [{"words": [1, 2], "category": "VID"}]
    by_language = dict(list(frame.drop(columns="tags").groupby("language")))
    assert mwebench.score(by_language, **options).f1 == 1
    assert (
        mwebench.score({"BB": table.select(range(12))["tags"]}, **options | {"lang": "BB"}).f1 == 1
    )


def test_a_blind_file_has_no_tags_and_an_unannotated_sentence_is_left_out(capsys):
    blind = with_column(marked(2, 2), -1, lambda _: "_")
    assert [(one.mwes, one.tags) for one in mwebench.dataset(write("a.cupt", blind))] == [
        (None, None)
    ] * 2
    assert len(mwebench.dataset(write("b.cupt", marked(3, 3) + blind.split("\n", 1)[1]))) == 3
    assert "Left out 2 unannotated sentences" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({}, "Choose among AA and BB with lang="),
        ({"lang": "CC"}, "no language"),
        ({"lang": 3}, "lang cannot be"),
        ({"lang": "AA", "split": "dev"}, "Its splits are train and test"),
        ({"lang": "AA", "scheme": "bio"}, "full and gappy"),
        ({"benchmark": None}, "no benchmark"),
        ({"benchmark": "parseme"}, "parseme-1.2"),
        ({"benchmark": "streusle"}, "not on this machine"),
        ({"benchmark": "task/AA/test.cupt", "split": "test"}, "Leave out split="),
    ],
)
def test_wrong_arguments(options, told):
    with pytest.raises(InputError, match=told):
        mwebench.dataset(**{"benchmark": declare(("AA", "BB"))} | options)


def output(predicted, shown, labels=6):
    """As the Trainer gives it, with a special piece and a word's second piece."""
    spread = (
        np.insert(rows, [0, 1], fill, axis=1) for rows, fill in ((predicted, 1), (shown, -100))
    )
    numbers, given = spread
    return np.eye(labels)[numbers], given


GOLD = np.array([[1, 2, 0, 0]] * 12)
HALF = np.array([[1, 2, 0, 0]] * 6 + [[0] * 4] * 6)


@pytest.fixture
def test_split():
    return mwebench.dataset(declare(), split="test", scheme="gappy")


def test_metrics_are_against_the_whole_gold(test_split):
    metrics = mwebench.compute_metrics(mwebench.dataset(declare(), scheme="gappy"), test_split)
    assert metrics(output(HALF, GOLD)) == pytest.approx(
        {"precision": 1, "recall": 0.5, "f1": f1(6), "truncated": 0}
        | {"mwe_f1": f1(6), "token_f1": f1(6), "unseen_f1": f1(2, 8)}
    )
    cut = GOLD.copy()
    cut[3:] = -100
    logits, given = output(GOLD, cut)
    for predictions in (logits, logits.argmax(-1), (logits, "hidden states")):
        found = metrics((predictions, given))
        assert (found["recall"], found["truncated"]) == (3 / 12, 9)


def test_a_tag_that_training_lacks_counts_as_missed():
    data = mwebench.dataset(write("own.cupt", marked(12, category="NEW")))
    metrics = mwebench.compute_metrics(data, labels=["O", "B-VID", "I-VID"])
    assert metrics(output(HALF, GOLD * 0, 3))["f1"] == pytest.approx(f1(6))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        (output(HALF[1:], GOLD[1:]), "11 examples"),
        (output(HALF, GOLD, 7), "labels="),
        (output(HALF, GOLD[:, [1, 0, 2, 3]]), '"AA0a" is B but has the label I'),
        (output(HALF, GOLD * [1, 0, 1, 1] - [0, 100, 0, 0]), "unknown token"),
        ((np.zeros((12, 5), int), np.zeros((12, 5), int)), "5 labels for 4 words"),
        ((HALF - 1, GOLD), "label number -1"),
        ((HALF, None), "where the words are"),
        ("logits", "not a model's output"),
        (None, "not a model's output"),
    ],
)
def test_an_output_that_does_not_line_up_is_refused(test_split, given, told):
    with pytest.raises(InputError, match=told):
        mwebench.compute_metrics(test_split)(given)


def test_the_function_itself_is_not_a_metric():
    with pytest.raises(InputError, match=r"mwebench\.compute_metrics\(dev\)"):
        mwebench.compute_metrics(output(HALF, GOLD))


def test_a_classifier_of_uses():
    data = mwebench.dataset(write("gold.csv", uses([0, 0, 1, 1])))
    assert (data.labels, list(data.to_frame().label)) == (["idiomatic", "literal"], [0, 0, 1, 1])
    logits, gold = np.eye(2)[[0, 0, 1, 0]], np.array([0, 0, 1, 1])
    assert mwebench.compute_metrics(data)((logits, gold))["f1"] == pytest.approx(
        (4 / 5 + 2 / 3) / 2
    )
    assert data.decode((logits, None), ["literal", "idiomatic"]) == {"1": 1, "2": 1, "3": 0, "4": 1}
    with pytest.raises(InputError, match="in order"):
        data.decode((logits, gold[::-1]))


def test_semeval_has_its_official_sizes(real):
    assert len(mwebench.dataset("semeval-2022-zero-shot")) == 4491
    assert len(mwebench.dataset("semeval-2022-one-shot")) == 4491 + 140 + 209
    dev, test = (mwebench.dataset("semeval-2022-one-shot", split=name) for name in ("dev", "test"))
    assert (len(dev), len(test), {use.label for use in test}) == (739, 2342, {None})
    assert all(use.target for use in dev)
    assert mwebench.score(dev.to_frame(), benchmark="semeval-2022-one-shot").f1 == 1


def test_the_documented_ceilings(real):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w.-]+)` \| (\w\w) \| .*?([\d.]+) \| ([\d.]+) \|$", page, re.M)
    assert len(rows) == 9
    for benchmark, lang, *ceilings in rows:
        scorer = mwebench.Scorer(benchmark=benchmark, lang=lang, split="test", resamples=0)
        for scheme, ceiling in zip(("full", "gappy"), ceilings, strict=True):
            data = mwebench.dataset(benchmark, lang, "test", scheme=scheme)
            assert f"{100 * scorer.score([one.tags for one in data]).f1:.2f}" == ceiling
