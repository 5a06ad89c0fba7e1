"""MWEs given as strings."""

import json
import random
from itertools import combinations

import pytest

import mwebench
from mwebench.tasks.identification.strings import StringFinder
from tests.helpers import DATA, cupt, needs_data, read_sentences, write


def answers(*sentences):
    return write("out.jsonl", "".join(json.dumps({"mwes": one}) + "\n" for one in sentences))


@pytest.mark.parametrize(
    ("sentence", "strings", "places"),
    [
        ("take it and take a walk", ["take walk"], [(3, 5)]),
        ("give up or give it up", ["give up", "give up"], [(0, 1), (3, 5)]),
        ("give up or give it up", ["give ... up"], [(3, 5)]),
        ("give up or give it up", ["give…up", "Give Up"], [(3, 5), (0, 1)]),
        ("took walks and long walks", ["took walks", "took walks"], [(0, 1), (0, 4)]),
        ("I do n't mind", ["don’t mind"], [(1, 2, 3)]),
        ("a well - known fact", ["well-known"], [(1, 2, 3)]),
        ("Cafe\u0301 noir", ["CAFÉ noir"], [(0, 1)]),
        ("she gave up", ["up gave"], [None]),
        ("she forgave upper", ["gave up"], [None]),
        ("she gave up", ["", "..."], [None, None]),
    ],
)
def test_places(sentence, strings, places):
    finder = StringFinder(sentence.split())
    assert [finder.find(text) for text in strings] == places


def test_a_word_with_a_space():
    assert StringFinder(["in", "New York", "now"]).find("in new york") == (0, 1)


@pytest.mark.parametrize("seed", range(40))
def test_the_match_is_the_narrowest_of_all(seed):
    rng = random.Random(seed)
    words, pieces = rng.choices("abc", k=10), rng.choices("abc", k=rng.randint(1, 4))
    fitting = [
        at for at in combinations(range(10), len(pieces)) if [words[i] for i in at] == pieces
    ]
    found = StringFinder(words).find(" ".join(pieces))
    if fitting:
        assert found in fitting
        assert found[-1] - found[0] == min(at[-1] - at[0] for at in fitting)
    else:
        assert found is None


def test_many_repeats_of_a_common_word():
    """Trying each choice of 20 among 2,000 places would never end."""
    assert StringFinder(["the", "x"] * 2000).find("the " * 20) == tuple(range(0, 40, 2))


def test_a_contraction_of_a_range_row():
    rows = ["1\tvient\t1:VID", "2-3\tdu\t*", "2\tde\t1", "3\tle\t1", "4\tfond\t1"]
    gold = write("gold.cupt", "# global.columns = ID FORM PARSEME:MWE\n" + "\n".join(rows))
    assert mwebench.score(answers(["vient du fond"]), gold).f1 == 1


def test_unmatched_strings_are_wrong_and_stay_wrong_in_the_store(cli):
    sentences = [("she gave up".split(), [([2, 3], "VPC")]), ("so so so".split(), [])]
    gold = write("gold.cupt", cupt(sentences))
    out = answers(["gave up", {"text": "kick the bucket", "category": "VID"}], ["so so"])
    report = mwebench.score(out, gold, train=gold)
    assert report.scores["mwe"].counts == ((1, 1, 3, 1),)
    assert report.scores["token"].counts == ((2, 2, 7, 2),)
    assert report.scores["unseen"].counts == ((0, 0, 2, 0),)
    assert any("1 unmatched" in note and "1 ambiguous" in note for note in report.notes)
    assert "aligner:" in report.signature
    cli("score", out, "--gold", gold, "--save", "x")
    assert "1 ok" in cli("results", "verify", "x").stdout
    ((entry,),) = (ranking["entries"] for ranking in cli.json("results", "--mine")["rankings"])
    assert (entry["precision"], "aligner:" in entry["signature"]) == (1 / 3, True)
    assert cli.json("errors", "x")["totals"]["spurious"] == 2
    assert "not in the sentence" in cli("errors", "x").stdout
    told = cli("results", "export", "x", "x.cupt").stderr
    assert "lacks 1 unmatched string, so it scores higher" in told


@needs_data
@pytest.mark.parametrize("corpus", ["1.2/GA", "1.2/DE", "1.1/EN", "1.1/FR"])
def test_gold_strings_find_the_gold(corpus):
    gold = DATA / "parseme" / corpus / "test.cupt"
    strings = [
        [" ".join(one.forms[word - 1] for word in mwe.words) for mwe in one.mwes]
        for one in read_sentences(gold)
    ]
    assert mwebench.score(answers(*strings), gold, resamples=0).f1 >= 0.99


@pytest.mark.parametrize("key", ["id", "sent_id", "sentence_id"])
def test_answers_out_of_order_are_matched_by_any_usual_name_of_the_id(cli, key):
    sentences = {"s1": ["gave", "up"], "s2": ["took", "off"]}
    gold = [{"id": at, "tokens": words, "tags": ["B", "I"]} for at, words in sentences.items()]
    answers = [{key: "s2", "mwes": ["took off"]}, {key: "s1", "mwes": ["gave up"]}]
    for name, lines in (("gold.jsonl", gold), ("pred.jsonl", answers)):
        write(name, "\n".join(map(json.dumps, lines)))
    (result,) = cli.json("score", "pred.jsonl", "--gold", "gold.jsonl")["results"]
    assert result["scores"]["mwe"]["f1"] == 1
