"""Every format of MWEs is read, written and scored alike."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

import mwebench
from mwebench import MWE, InputError
from mwebench.tasks.identification import placing, tags
from mwebench.tasks.identification.corpus import Corpus
from mwebench.tasks.identification.formats.base import CorpusFormat
from mwebench.tasks.identification.formats.registry import FORMATS
from tests.helpers import (
    CASES,
    DATA,
    SAMPLE,
    cupt,
    needs_data,
    random_corpus,
    read_sentences,
    write,
)

LINKS = CASES / "links"
NAMES = [form.name for form in FORMATS]
STREUSLE = DATA / "streusle/test/streusle.ud_test.conllulex"
DIMSUM = DATA / "dimsum/dimsum16.test"


def f1s(prediction, gold, *metrics):
    scores = mwebench.score(prediction, gold, resamples=0).scores
    return [scores[metric].f1 for metric in metrics]


@pytest.mark.parametrize("to", NAMES)
@pytest.mark.parametrize(
    "gold",
    [LINKS / "gold.dimsum", LINKS / "gold.conllulex", SAMPLE / "train.cupt"]
    + [pytest.param(path, marks=needs_data) for path in (STREUSLE, DIMSUM)],
    ids=lambda path: path.name,
)
def test_gold_survives_each_format(cli, gold, to):
    """The files have no suffix, so only their contents tell their format."""
    lost = "cannot express" in cli("convert", gold, "--to", to, "-o", "there").stderr
    cli("convert", "there", "--onto", gold, "-o", "back")
    has_weak = gold.suffix == ".conllulex"
    # DiMSUM has no weak MWEs, and tags cannot nest two MWEs of one category, or of none.
    assert not lost or to == "tags" or (to == "dimsum" and has_weak)
    metrics = ["mwe"] if lost or gold.suffix == ".cupt" else ["mwe", "link"]
    for path in ("there", "back"):
        assert f1s(path, gold, *metrics) == [1] * len(metrics) or (lost and to == "tags")
    assert f1s("there", "there", "mwe") == [1]


@pytest.mark.parametrize("to", NAMES)
@pytest.mark.parametrize("seed", range(3))
def test_what_a_format_cannot_hold_is_counted(cli, to, seed):
    sentences = random_corpus(seed, words=seed)
    gold = write("gold.cupt", cupt(sentences))
    told = cli("convert", gold, "--to", to, "-o", "there").stderr
    (tally,) = mwebench.score("there", gold).scores["mwe"].counts
    assert (f"cannot express {tally.gold - tally.found} MWE" in told) == (tally.found < tally.gold)
    assert tally.found == tally.gold or to in {"tags", "dimsum", "conllulex"}
    assert tally.correct == tally.predicted or to == "tags"


@pytest.mark.parametrize("seed", range(30))
def test_gappy_tags_follow_the_official_grammar(seed):
    rng = random.Random(seed)
    given = [MWE(tuple(sorted(rng.sample(range(1, 13), rng.randint(1, 3))))) for _ in range(8)]
    kept = tags.nestable(given)
    found = tags.encode_gappy(12, kept)
    assert re.fullmatch(r"(O|B(o|bi+|I)*I+)+", "".join(found))
    assert set(tags.decode(found)[0]) == set(kept)


WORDS = "She gave the old plan up in vain".split()
SCHEMES = {
    "gappy BIO": "O B-VPC O O O I-VPC B-PP I-PP",
    "BbIiOo": "O B o o o I B I",
    "STREUSLE": "O-PRON B-V.VPC.full-v.social o-DET o-ADJ o-N-n.COGNITION I_ B-PP-p.Manner|p.Locus I_",
    "BIOES": "O B-VPC O O O E-VPC B-PP E-PP",
    "BILOU": "O B-VPC O O O L-VPC B-PP L-PP",
}
LAYOUTS = {
    "tabs": lambda found: "".join(f"{w}\t{t}\n" for w, t in zip(WORDS, found, strict=True)),
    "numbered": lambda found: "".join(
        f"{at} {w} X {t}\n" for at, (w, t) in enumerate(zip(WORDS, found, strict=True), 1)
    ),
    "a tag a line": lambda found: "\n".join(found),
    "a sentence a line": lambda found: " ".join(found),
    "JSON": lambda found: json.dumps({"tags": found}),
}


@pytest.fixture
def gold():
    return write("gold.cupt", cupt([(WORDS, [([2, 6], "VPC"), ([7, 8], "PP")])]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_tag_schemes(gold, scheme, layout):
    assert f1s(write("out", LAYOUTS[layout](SCHEMES[scheme].split())), gold, "mwe") == [1]


def test_single_word_tags(gold):
    (tally,) = mwebench.score(write("out", "S-X O U-X O O O B I"), gold).scores["mwe"].counts
    assert (tally.correct, tally.predicted) == (1, 3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tags_with_nothing_to_join_are_dropped_and_counted(gold, layout):
    report = mwebench.score(write("out", LAYOUTS[layout]("I B O i O I I-X O".split())), gold)
    assert report.scores["mwe"].counts == ((1, 1, 1, 2),)
    assert any("Dropped 3 I tags" in note for note in report.notes)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("O B O O O I", "6 tags for 8 words"),
        (LAYOUTS["tabs"]("O B O O O I B X".split()), 'line 8: "X" is not a tag'),
        ('{"mwes": [{"words": [2, 9]}]}', "no word with the ID 9"),
        ('{"tags": ["O"], "pred_tags": ["B"]}', '"pred_tags" could be the answer'),
        ('{"mwes": [{"category": "X"}]}', "neither"),
        ('{"mwes": "gave up"}', "line 1: sentence 1 cannot be read"),
        ('{"mwes": []}\n{"mwes": []}', "2 sentences where the gold has 1"),
        ('{"text": "Quite another sentence.", "mwes": []}', "is not the gold's"),
    ],
)
def test_refusals(gold, content, told):
    with pytest.raises(InputError, match=told):
        mwebench.score(write("out", content), gold)


def test_json_lines_are_put_in_order_by_id():
    gold = LINKS / "gold.conllulex"
    ids = [line[12:] for line in gold.read_text().splitlines() if line.startswith("# sent_id = ")]
    records = [
        json.dumps({"id": key, "mwes": [{"words": mwe.words} for mwe in sentence.mwes]})
        for key, sentence in zip(ids, read_sentences(gold), strict=True)
    ]
    assert f1s(write("out.jsonl", "\n".join(reversed(records))), gold, "mwe") == [1]
    for lines, told in ((records[1:], "lacks 1 sentence"), ([*records, records[0]], "twice")):
        with pytest.raises(InputError, match=told):
            mwebench.score(write("out.jsonl", "\n".join(lines)), gold)


def with_cells(path, change):
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    return "\n".join("\t".join(change(row) if len(row) > 1 else row) for row in rows)


def test_conllulex_is_read_from_its_tags_or_its_numbers():
    gold, prediction = LINKS / "gold.conllulex", LINKS / "pred.autoid.conllulex"
    expected = f1s(prediction, gold, "mwe", "link")
    no_tags = with_cells(prediction, lambda row: [*row[:18], "_"])
    no_numbers = with_cells(prediction, lambda row: [*row[:10], *"_" * 8, row[18]])
    assert f1s(write("a", no_tags), gold, "mwe", "link") == expected
    assert f1s(write("b", no_numbers), gold, "mwe", "link") == expected


def test_conllulex_with_the_golds_numbers_left_in_is_refused():
    gold = LINKS / "gold.conllulex"
    with pytest.raises(InputError, match="SMWE and LEXTAG"):
        mwebench.score(write("a", with_cells(gold, lambda row: [*row[:18], "O"])), gold)


def coam_records(seed):
    """Model-written records in the shape that CoAM is reported to have."""
    return [
        {
            "id": f"s{at}",
            "text": " ".join(forms),
            "tokens": [
                {"idx": idx, "surface": form, "lemma": form.lower(), "pos": "X", "head": 0}
                for idx, form in enumerate(forms)
            ],
            "mwes": [{"indices": [w - 1 for w in words], "type": name} for words, name in mwes],
        }
        for at, (forms, mwes) in enumerate(random_corpus(seed, words=seed))
    ]


def test_coam_is_added_and_recognised(cli):
    write("mine/train.json", json.dumps(coam_records(1), indent=2))
    write("mine/test.jsonl", "\n".join(map(json.dumps, coam_records(2))))
    write("mine/logs/test.json", '{"loss": 0.1}')
    assert "2 files added" in cli("data", "add", "mine").stdout
    same = write("same.cupt", cupt(random_corpus(2, words=2)))
    (result,) = cli.json("score", same, "--save", "x")["results"]
    assert (result["benchmark"], result["scores"]["mwe"]["f1"]) == ("coam", 1)
    assert "unseen" in result["scores"]
    cli("results", "export", "x", "again.json")
    assert mwebench.score("again.json").f1 == 1


def test_parseme_1_3_is_added_by_its_folder_or_its_name(cli, home):
    for split in ("train", "dev", "test"):
        write(f"release/EN/{split}.cupt", cupt(random_corpus(0, words=split)))
    assert "--benchmark" in cli.refused("data", "add", "release")
    cli("data", "add", "release", "--benchmark", "parseme-1.3")
    assert mwebench.score("release/EN/test.cupt").benchmark == "parseme-1.3"
    write("clone/1.3/FR/dev.cupt", cupt(random_corpus(0)))
    cli("data", "add", "clone")
    assert (home / "data/parseme/1.3/FR/dev.cupt").is_file()


@pytest.mark.parametrize(("gold", "benchmark"), [(STREUSLE, "streusle"), (DIMSUM, "dimsum")])
@pytest.mark.parametrize("to", ["cupt", "tags", "jsonl"])
def test_english_benchmarks_are_recognised(cli, real, gold, benchmark, to):
    cli("convert", gold, "--to", to, "-o", "out")
    report = mwebench.score("out")
    assert (report.benchmark, report.split) == (benchmark, "test")
    assert report.f1 > 0.98
    assert report.scores["unseen"].interval


def test_word_numbers_alone_recognise_no_benchmark(cli, real):
    assert "--benchmark" in cli.refused("score", write("out.jsonl", '{"mwes": []}\n' * 1000))


class Starred(CorpusFormat):
    """A sentence a line, with a star on each word of its one MWE."""

    name = "starred"
    suffixes = (".starred",)

    def recognises(self, source):
        return source.suffix == ".starred"

    def read(self, source, columns):
        lines = [line.split() for line in source.text().splitlines()]
        corpus = Corpus.of_words(source.name, [[word.strip("*") for word in one] for one in lines])
        starred = [tuple(at for at, word in enumerate(one, 1) if "*" in word) for one in lines]
        mwes = placing.from_lists(corpus, [[MWE(words)] if words else [] for words in starred])
        return replace(corpus, mwes=mwes)


def test_a_new_format_is_one_class(cli):
    FORMATS.append(Starred())
    try:
        gold = write("gold.starred", "She *gave *up\nWe *took a *walk\nIt rained\n")
        ours = write("ours.starred", "She *gave *up\nWe *took *a walk\nIt rained\n")
        cli("score", ours, "--gold", gold, "--save", "toy")
        Path(gold).unlink()
        ((entry,),) = (ranking["entries"] for ranking in cli.json("results", "--mine")["rankings"])
        (error,) = cli.json("errors", "toy")["errors"]
    finally:
        FORMATS.pop()
    assert entry["f1"] == 0.5
    assert (error["kind"], error["gold"]["lemmas"]) == ("partial", "took walk")
