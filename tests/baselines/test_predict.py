"""`predict` and `run` on files as users have them."""

import csv
import io
import json
import random
import re
from pathlib import Path

import pytest

from tests.helpers import CASES, DATA, HEADER, SAMPLE, cupt, random_corpus, toy_benchmark, write

TRAIN = "ID,MWE,Target,Label\n1,cold feet,He got cold feet.,0\n2,cold feet,Wet cold feet.,0\n"
DEV = "ID,MWE,Target,Label\n1,hot potato,A hot potato.,0\n"
GA = DATA / "parseme" / "1.2" / "GA"


@pytest.fixture
def labeller(cli):
    files = ["--train", write("train.csv", TRAIN), "--dev", write("dev.csv", DEV)]
    cli("run", "most-frequent", *files, "--out", "labeller")
    return "labeller"


@pytest.fixture
def tagger(cli):
    files = ["--train", SAMPLE / "train.cupt", "--test", SAMPLE / "gold.cupt"]
    cli("run", "lexicon", *files, "--lang", "EN", "--out", "tagger")
    return "tagger"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def without_annotation(path):
    """Only the IDs, forms and MWEs."""
    return re.sub(r"(?m)^(\d+\t[^\t]*)(\t[^\t]*){8}", r"\1" + r"\t_" * 8, path.read_text())


def test_text_and_the_users_labels_are_kept(cli, labeller):
    text = "MWE,Target,Label\ncold feet,- She got cold feet,mine\ncold feet,=cold feet,1\n"
    rows = rows_of(cli("predict", labeller, write("in.csv", text)).stdout)
    assert [(row["Target"], row["Original Label"], row["Label"]) for row in rows] == [
        ("- She got cold feet", "mine", "0"),
        ("=cold feet", "1", "0"),
    ]


def test_quotes_swallow_no_rows(cli, labeller):
    for name, line in (("unclosed-quote.csv", 2), ("quotes.tsv", 2)):
        path = CASES / "uses" / name
        assert f"line {line}" in cli.refused("predict", labeller, path)
        assert f"line {line}" in cli.refused(
            "run", "most-frequent", "--train", "train.csv", "--test", path
        )


def test_a_table_of_ten_columns_is_no_corpus(cli, labeller):
    rows = [
        ["ID", "MWE", "Target", "Label", *"abcdef"],
        ["1", "hot dog", "A hot dog.", "0", *"123456"],
    ]
    path = write("wide.tsv", "".join("\t".join(row) + "\n" for row in rows))
    assert rows_of(cli("predict", labeller, path).stdout)[0]["f"] == "6"
    assert (
        "Macro"
        in cli("run", "most-frequent", "--train", path, "--dev", "dev.csv", "--name", "x").stdout
    )


def test_a_test_file_without_ids_is_refused_before_training(cli, home):
    files = [
        "--train",
        write("train.csv", TRAIN),
        "--test",
        write("t.csv", "MWE,Target\na b,a b\n"),
    ]
    assert "no ID column" in cli.refused("run", "most-frequent", *files)
    assert not (home / "models").exists()


def test_a_byte_order_mark_stays_at_the_start(cli, tagger):
    text = "\ufeff1\tHello" + "\t_" * 8 + "\n\n"
    assert cli("predict", tagger, write("in.conllu", text)).stdout == (
        f"\ufeff{HEADER}1\tHello" + "\t_" * 8 + "\t*\n\n"
    )


@pytest.mark.parametrize("seed", range(6))
def test_only_the_mwe_column_changes_whatever_the_line_ends(cli, seed):
    """Files with carriage returns are filled row by row, and others all at once."""
    train = write("train.cupt", cupt(random_corpus(seed, words=9)))
    cli("run", "lexicon", "--train", train, "--set", "threshold=0.1", "--out", "out")
    rng, lines = random.Random(seed), cupt(random_corpus(seed + 1)).splitlines()
    if seed % 2:
        lines = [line.rpartition("\t")[0] for line in lines[1:]]
    lines = [line + rng.choice(["", "", " "]) if "\t" in line else line for line in lines]
    text = "\n".join(lines).replace("\n\n", "\n\n# note =\t_\n")
    unix = cli("predict", "out", write("unix.cupt", text)).stdout_bytes
    windows = cli("predict", "out", write("dos.cupt", text.replace("\n", "\r\n"))).stdout_bytes
    assert unix == windows.replace(b"\r\n", b"\n")
    assert b"\t1:" in unix

    def cells(text):
        return [
            line.rstrip(" ").split("\t")[:10] for line in text.removeprefix(HEADER).splitlines()
        ]

    assert cells(unix.decode()) == cells(text)


def test_word_ids_that_start_again(cli):
    gold, train = CASES / "ids-restart" / "gold.cupt", SAMPLE / "train.cupt"
    report = cli.json("run", "most-frequent", "--train", train, "--test", gold, "--out", "out")
    cli("predict", "out", gold, "-o", "again.cupt")
    rows = [line.split("\t") for line in Path("again.cupt").read_text().splitlines()]
    assert [row[:10] for row in rows] == [
        line.split("\t")[:10] for line in gold.read_text().splitlines()
    ]
    assert all(":" in row[10] for row in rows if row[0].isdigit())
    for path in ("again.cupt", "out/predictions/test/test.system.cupt"):
        scored = cli.json("score", path, "--gold", gold, "--train", train)
        assert scored["results"][0]["scores"] == report["results"][0]["scores"]
    assert "MWE-based" in cli("run", "lexicon", "--train", gold, "--test", train).stdout


def test_a_language_that_the_model_does_not_know_is_refused(cli, tagger, labeller):
    assert "trained on EN, not ZZ" in cli.refused(
        "predict", tagger, SAMPLE / "gold.cupt", "--lang", "ZZ"
    )
    assert "ZZ" in cli.refused("predict", labeller, "dev.csv", "--lang", "ZZ")
    assert cli("predict", tagger, SAMPLE / "gold.cupt", "--lang", "en").stdout


@pytest.mark.parametrize("training_has_lemmas", [True, False])
def test_lexicon_finds_a_new_inflection_without_lemmas(cli, training_has_lemmas):
    pytest.importorskip("simplemma")
    text = cupt([([f"Name{at}", "take", "walks"], [([2, 3], "LVC.full")]) for at in range(20)])
    train = write("train.cupt", text)
    if not training_has_lemmas:
        write(train, without_annotation(train))
    test = write("test.cupt", cupt([(["She", "took", "a", "walk"], [([2, 4], "LVC.full")])]))
    write(test, without_annotation(test))
    report = cli.json("run", "lexicon", "--train", train, "--test", test, "--lang", "EN")
    assert report["results"][0]["scores"]["mwe"]["f1"] == 1


def test_lexicon_without_lemmas_on_irish(cli, real):
    def f1(train, dev, test):
        files = ["--train", train, "--train", dev, "--test", test, "--lang", "GA", "--replace"]
        return cli.json("run", "lexicon", *files)["results"][0]["scores"]["mwe"]["f1"]

    whole = [GA / f"{split}.cupt" for split in ("train", "dev", "test")]
    bare = [write(path.name, without_annotation(path)) for path in whole]
    assert f1(*whole[:2], bare[2]) > 0.39
    assert f1(*bare) > 0.402
    assert "--lang" in cli.refused("run", "lexicon", "--train", bare[0], "--test", bare[2])


def test_json_lines_keep_their_keys_and_plain_text_is_sent_to_tag(cli):
    train = write(
        "train.cupt", cupt((["give", "up", str(n)], [([1, 2], "VPC")]) for n in range(12))
    )
    cli("run", "lexicon", "--train", train, "--lang", "EN", "--out", "run")
    kept = {"file": "a.txt", "start": 7, "text": "We give up", "tokens": ["We", "give", "up"]}
    found = {"text": "give up", "words": [2, 3], "category": "VPC"}
    for earlier in ({"tags": ["B", "I", "O"]}, {"mwes": ["We give"]}, {}):
        given = write("in.jsonl", json.dumps(kept | earlier))
        assert json.loads(cli("predict", "run", given).stdout) == kept | {"mwes": [found]}
    assert "blind" in cli.refused("score", train, "--gold", given)
    assert "mwebench tag" in cli.refused("predict", "run", write("in.txt", "We give up."))


def test_held_out_languages_join_one_entry_in_whatever_order_they_are_named(cli):
    toy = toy_benchmark("toy", lambda code, split: cupt(random_corpus(0, words=code + split)))
    run = ["run", "most-frequent", "--benchmark", toy, "--regime", "heldout", "--name", "mine"]
    cli(*run, "--lang", "AA", "--train-lang", "AA,BB,CC")
    assert "now has AA and BB" in cli(*run, "--lang", "BB", "--train-lang", "CC,BB,AA").stderr
    told = cli.refused(*run, "--lang", "CC", "--train-lang", "AA,BB")
    assert "another train_languages. It also holds AA seed 0 and BB seed 0" in told
