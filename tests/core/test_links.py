"""The link score of DiMSUM and STREUSLE."""

import csv
import json
from itertools import pairwise

import pytest

import mwebench
from mwebench import MWE
from tests.helpers import CASES, cupt, random_corpus, write

LINKS = CASES / "links"
EXPECTED = list(csv.DictReader((LINKS / "expected.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: f"{row['file']} {row['metric']}")
def test_official_counts(row):
    prediction = LINKS / row["file"]
    score = mwebench.score(prediction, LINKS / f"gold{prediction.suffix}").scores[row["metric"]]
    expected = [float(row[name]) for name in ("precision", "recall", "f1")]
    assert score[:3] == pytest.approx(expected, abs=1e-6)
    shown = [(f"{one.correct}/{one.predicted}", f"{one.found}/{one.gold}") for one in score.counts]
    assert shown == ([(row["of_predicted"], row["of_gold"])] if row["of_gold"] else [])


def jsonl(sentences):
    records = (
        {"tokens": forms, "mwes": [{"words": words, "category": name} for words, name in mwes]}
        for forms, mwes in sentences
    )
    return "".join(json.dumps(record) + "\n" for record in records)


def matched(these, those):
    """How many links of these MWEs the others match, and how many there are."""
    hits = [
        any(a in other and b in other for other, _ in theirs)
        for (_, ours), (_, theirs) in zip(these, those, strict=True)
        for words in {tuple(words) for words, _ in ours}
        for a, b in pairwise(words)
    ]
    return sum(hits), len(hits)


@pytest.mark.parametrize("seed", range(20))
def test_links_equal_brute_force_with_overlaps(seed):
    gold, predicted = (random_corpus(2 * seed + side, words=seed) for side in (0, 1))
    report = mwebench.score(write("pred.cupt", cupt(predicted)), write("gold.jsonl", jsonl(gold)))
    (tally,) = report.scores["link"].counts
    assert (tally.correct, tally.predicted) == matched(predicted, gold)
    assert (tally.found, tally.gold) == matched(gold, predicted)


def test_a_weak_mwe_takes_in_the_strong_ones_it_touches():
    gold = write("gold.tags", "a B\nb I_\nc I~\nd O\n")
    scores = mwebench.score([[MWE((1, 2)), MWE((2, 3), "~weak")]], gold).scores
    assert [scores[name].counts[0] for name in ("mwe", "link_strong", "link_weak")] == [
        (1, 1, 1, 1),
        (1, 1, 1, 1),
        (2, 2, 2, 2),
    ]
    # Without the weak link, recall is 1 on strong links and 1/2 on all.
    assert mwebench.score([[MWE((1, 2))]], gold).scores["link"].recall == 0.75


def test_parseme_gold_has_no_link_score():
    assert "link" not in mwebench.score(CASES / "cupt/pred.cupt", CASES / "cupt/gold.cupt").scores


@pytest.mark.parametrize("name", ["pred.dimsum", "pred.autoid.conllulex"])
def test_link_scores_are_stored_ranked_and_compared(cli, monkeypatch, tmp_path, name):
    prediction = LINKS / name
    gold = LINKS / f"gold{prediction.suffix}"
    (f1,) = (float(r["f1"]) for r in EXPECTED if (r["file"], r["metric"]) == (name, "link"))
    cli("score", prediction, "--gold", gold, "--save", "ours")
    cli("score", gold, "--gold", gold, "--save", "perfect")
    (pair,) = cli.json("compare", "ours", "perfect", "--metric", "link")["pairs"]
    assert pair["difference"] == pytest.approx(f1 - 1, abs=1e-6)
    cli("results", "export", "ours", "out")
    again = cli("results", "export", "ours", f"again{prediction.suffix}").stdout.strip()
    assert mwebench.score(again, gold).scores == mwebench.score(prediction, gold).scores
    monkeypatch.setenv("MWEBENCH_DB", str(tmp_path / "other.sqlite"))
    cli("results", "import", "out", "--gold", gold)
    ((entry,),) = (
        r["entries"] for r in cli.json("results", "--mine", "--metric", "link")["rankings"]
    )
    assert (entry["f1"], entry["verified"]) == (pytest.approx(f1, abs=1e-6), True)
    assert entry["interval"][0] < f1 < entry["interval"][1]


def test_link_is_the_headline_of_dimsum(cli):
    gold = LINKS / "gold.dimsum"
    assert mwebench.score(LINKS / "pred.dimsum", gold).f1 == pytest.approx(0.571759, abs=1e-6)
    text = cli("score", LINKS / "pred.dimsum", "--gold", gold, "--format", "official").stdout
    assert "* Link-based: P=100/170=0.5882 R=99/178=0.5562 F=0.5718" in text
    cli("score", LINKS / "pred.dimsum", "--gold", gold, "--save", "x")
    assert cli.json("results", "--mine")["rankings"][0]["metric"] == "link"
