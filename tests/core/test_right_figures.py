"""A figure follows from its predictions, and is ranked only beside figures on the same gold."""

import re

import pytest

import mwebench
from mwebench import MWE
from tests.helpers import write
from tests.toy import (
    answers,
    attempt,
    declare,
    entries,
    export,
    f1,
    install,
    marked,
    rankings,
    save,
    uses,
)

FRENCH = ["--benchmark", "parseme-2.0", "--lang", "FR", "--split", "dev"]


@pytest.fixture
def french(home):
    install(home, "FR", train=marked(4, 4), dev=marked(12))


@pytest.fixture
def new_store(monkeypatch):
    return lambda: monkeypatch.setenv("MWEBENCH_DB", "another.sqlite")


def edit_scores(folder, metric, **cells):
    header, *rows = (line.split("\t") for line in (folder / "scores.tsv").read_text().splitlines())
    edited = [row for row in rows if row[1] == metric]
    assert edited
    for row in edited:
        for column, value in cells.items():
            row[header.index(column)] = value
    write(folder / "scores.tsv", "".join("\t".join(row) + "\n" for row in [header, *rows]))


@pytest.mark.parametrize(
    ("metric", "cells"),
    [
        ("mwe", {"f1": "0.99"}),
        ("mwe", {"precision": "0.5"}),
        ("token", {"recall": "0.99"}),
        ("mwe:VID", {"f1": "0.99"}),
        ("mwe", {"low": "0.98", "high": "0.99"}),
        ("mwe", {"recall": "1.0", "f1": "1.0", "counts": "12/12/12"}),
    ],
    ids=str,
)
def test_scores_that_the_counts_do_not_give_are_not_imported(cli, new_store, metric, cells):
    save(cli, "x", 3)
    folder = export(cli, "x")
    edit_scores(folder, metric, **cells)
    new_store()
    cli.refused("results", "import", folder)
    assert not entries(cli)


def test_counts_that_do_not_give_the_scores_are_not_imported(cli, new_store):
    save(cli, "x", 3)
    folder = export(cli, "x")
    counts = (folder / "counts.tsv").read_text()
    assert "\t0\t0\t1\n" in counts
    write(folder / "counts.tsv", counts.replace("\t0\t0\t1\n", "\t1\t1\t1\n"))
    new_store()
    cli.refused("results", "import", folder)


def test_the_true_entry_is_imported_after_an_edited_one(cli, new_store):
    save(cli, "x", 3)
    folder = export(cli, "x")
    true = (folder / "scores.tsv").read_text()
    edit_scores(folder, "mwe", f1="0.99")
    new_store()
    attempt("results", "import", folder)
    write(folder / "scores.tsv", true)
    assert "Already" not in cli("results", "import", folder).output
    assert entries(cli)["x"]["f1"] == pytest.approx(f1(3))


def forged(cli, *gold):
    """A perfect entry's scores and counts, with as many predictions that are all wrong."""
    cli("score", write("pred.cupt", marked(12)), *gold, "--save", "x")
    folder = export(cli, "x")
    predictions = (folder / "predictions.tsv").read_text()
    assert "\t1,2\t" in predictions
    write(folder / "predictions.tsv", predictions.replace("\t1,2\t", "\t3,4\t"))
    return folder


def test_counts_that_the_predictions_do_not_give_are_not_imported(cli, french, new_store):
    folder = forged(cli, *FRENCH)
    new_store()
    cli.refused("results", "import", folder)
    assert not entries(cli)


def test_an_own_gold_in_the_store_checks_an_import(cli):
    folder = forged(cli, "--gold", write("gold.cupt", marked(12)))
    cli.refused("results", "import", folder, "--replace")
    assert cli.json("errors", "x")["totals"]["correct"] == 12


def test_an_entry_whose_gold_is_not_at_hand_is_unverified(cli, new_store):
    folder = forged(cli, "--gold", write("gold.cupt", marked(12)))
    new_store()
    cli("results", "import", folder)
    assert entries(cli)["x"]["verified"] is False
    assert "unverified" in cli("results", "--mine").stdout
    cli("results", "verify", "x", "--gold", "gold.cupt", status=1)


def test_an_entry_scored_here_or_checked_on_import_is_verified(cli, french, new_store):
    cli("score", write("pred.cupt", marked(3)), *FRENCH, "--save", "x")
    assert entries(cli)["x"]["verified"] is True
    folder = export(cli, "x")
    new_store()
    cli("results", "import", folder)
    assert entries(cli)["x"]["verified"] is True
    assert "unverified" not in cli("results", "--mine").stdout


@pytest.fixture
def declared(cli):
    """The option that names a declared benchmark, on which the entry x is stored."""
    option = ["--benchmark", declare()]
    cli("score", write("pred.cupt", marked(3, text="AA")), *option, "--save", "x")
    return option


def test_verify_finds_a_declarations_gold(cli, declared, new_store):
    folder = export(cli, "x")
    new_store()
    assert "1 ok" in cli("results", "verify", folder, *declared).stdout
    cli("results", "import", folder)
    assert "1 ok" in cli("results", "verify", "x", *declared).stdout


def test_rescore_finds_a_declarations_corrected_gold(cli, declared):
    write("task/AA/test.cupt", marked(6, text="AA"))
    cli("results", "rescore", "x", *declared)
    assert entries(cli)["x"]["f1"] == pytest.approx(f1(3, 6))


@pytest.mark.parametrize("language", [["--lang", "FR"], []], ids=["FR", "no language"])
@pytest.mark.parametrize("gold", [marked(4, 4, "mine"), marked(3)], ids=["text", "annotations"])
def test_an_own_gold_stays_out_of_a_benchmarks_ranking(cli, french, language, gold):
    cli("score", write("pred.cupt", marked(3)), *FRENCH, "--save", "honest")
    options = ["--benchmark", "parseme-2.0", "--split", "dev", *language]
    cli("score", write("mine.cupt", gold), "--gold", "mine.cupt", *options, "--save", "mine")
    found = {
        ranking["benchmark"]: {entry["name"]: entry["f1"] for entry in ranking["entries"]}
        for ranking in rankings(cli)
    }
    assert found == {"parseme-2.0": {"honest": pytest.approx(f1(3))}, "own": {"mine": 1}}


@pytest.mark.parametrize(
    ("benchmark", "name", "gold"),
    [
        ("parseme-1.2", "mine.cupt", marked(4, 4)),
        ("semeval-2022-zero-shot", "mine.csv", uses([0, 1] * 6)),
    ],
    ids=["cupt", "csv"],
)
def test_an_own_gold_is_own_when_the_benchmarks_is_not_here(cli, benchmark, name, gold):
    options = ["--benchmark", benchmark, "--split", "test", "--save", "mine"]
    cli("score", write(name, gold), "--gold", name, *options)
    assert [ranking["benchmark"] for ranking in rankings(cli)] == ["own"]


def test_a_copy_of_the_benchmarks_gold_joins_its_ranking(cli, french):
    gold = write("copy.cupt", marked(12).replace("\n", "\r\n"))
    cli("score", write("pred.cupt", marked(3)), "--gold", gold, *FRENCH, "--save", "x")
    assert [ranking["benchmark"] for ranking in rankings(cli)] == ["parseme-2.0"]


@pytest.mark.parametrize(
    ("split", "metric", "expected"), [("dev", "mwe", f1(6, 10)), ("train", "unseen", f1(4, 10))]
)
def test_scores_on_replaced_data_are_not_current(cli, french, split, metric, expected):
    cli("score", write("pred.cupt", marked(6)), *FRENCH, "--save", "x")
    assert entries(cli, "--metric", metric)["x"].get("current") is not False
    write(f"clone/2.0/subtask1/FR/{split}.cupt", marked(10) if split == "dev" else marked(2, 2))
    cli("data", "add", "clone", "--replace")
    assert "rescore" in cli("results", "--mine", "--metric", metric).output
    assert entries(cli, "--metric", metric)["x"]["current"] is False
    cli("results", "rescore")
    entry = entries(cli, "--metric", metric)["x"]
    assert (entry["current"], entry["f1"]) == (True, pytest.approx(expected))


def test_entries_on_the_current_gold_come_first(cli, french):
    for name in ("old", "older"):
        cli("score", write("pred.cupt", marked(12)), *FRENCH, "--save", name)
    cli("data", "add", write("clone/2.0/subtask1/FR/dev.cupt", marked(10)), "--replace")
    cli("score", write("pred.cupt", marked(3)), *FRENCH, "--save", "new")
    assert next(iter(entries(cli))) == "new"


def test_tables_with_the_same_ids_but_other_text_are_not_compared(cli):
    prediction = write("pred.csv", answers([0] * 12))
    for name in ("cold feet", "hot potato"):
        gold = write("gold.csv", uses([0, 1] * 6, name))
        cli("score", prediction, "--gold", gold, "--save", name)
    cli.refused("compare", "cold feet", "hot potato")


@pytest.fixture
def greek(home):
    """Outputs for FR, a third of whose MWEs are seen, and for GRC, which has no training data."""
    install(home, "FR", train=marked(2, 2), dev=marked(4, 4), test=marked(12))
    install(home, "GRC", test=marked(12, text="g"))
    write("out/FR/test.system.cupt", marked(6))
    write("out/GRC/test.system.cupt", marked(9, text="g"))
    return ["out", "--benchmark", "parseme-2.0", "--split", "test"]


def test_a_language_without_training_data_has_only_unseen_mwes(cli, greek):
    (result,) = cli.json("score", *greek)["results"]
    assert result["languages"]["GRC"]["unseen"]["f1"] == pytest.approx(f1(9))
    # Precision is 1 in both, and recall is the mean of 2/8 and 9/12.
    assert result["scores"]["unseen"]["f1"] == pytest.approx(2 / 3)
    assert result["scores"]["seen"]["f1"] == 1


def test_a_language_without_training_data_in_the_store(cli, greek):
    cli("score", *greek, "--save", "x")
    assert entries(cli, "--metric", "unseen")["x"]["f1"] == pytest.approx(2 / 3)
    assert cli.json("errors", "x", "--slice", "unseen")["totals"]["missed"] == 6 + 3
    assert "1 ok" in cli("results", "verify", "x").stdout


def test_training_data_that_is_only_missing_gives_no_unseen_score(cli, home, greek):
    (home / "data/parseme/2.0/FR/train.cupt").unlink()
    (result,) = cli.json("score", *greek)["results"]
    assert (result["scores"].get("unseen") or {}).get("f1") is None


def test_a_clear_difference_is_significant_among_many_systems():
    """33 systems make 528 pairs, and Holm's bound of 0.05 / 528 is below 1 / 10,001."""
    gold = write("gold.cupt", marked(40, 40))
    perfect, nothing = [[MWE((1, 2), "VID")]] * 40, [[]] * 40
    systems = {"perfect": perfect} | {f"nothing {at}": nothing for at in range(32)}
    pairs = mwebench.compare(systems, gold=gold).pairs
    # The exact p of the perfect system against any other is 2 / 2**40.
    assert [pair.p_adjusted < 0.05 for pair in pairs] == [True] * 32 + [False] * 496


def test_few_swaps_are_raised_to_what_holms_bound_needs(cli):
    """Six systems and two metrics make 30 tests, so 500 swaps could not give 0.05."""
    files = [write(f"{at}.cupt", marked(0 if at else 40, 40)) for at in range(6)]
    options = ["--metric", "mwe", "--metric", "token", "--resamples", 500]
    pairs = cli.json("compare", *files, "--gold", files[0], *options)["pairs"]
    assert sum(pair["p_adjusted"] < 0.05 for pair in pairs) == 10


def test_the_official_average_is_taken_of_rounded_figures(cli):
    declared = declare(["AA", "BB", "CC"])
    for language, found in {"AA": 2, "BB": 2, "CC": 3}.items():
        write(f"out/{language}/test.system.cupt", marked(found, text=language, wrong=1))
    # Precision is (0.6667 + 0.6667 + 0.75) / 3 = 0.69447, where unrounded it is 0.69444.
    # Recall is (0.1667 + 0.1667 + 0.25) / 3 = 0.19447, where unrounded it is 0.19444.
    # F is that of the two averages as printed, as in the published ave-results.txt files.
    text = cli("score", "out", "--benchmark", declared, "--format", "official").stdout
    assert re.search(r"^\* MWE-based: (.*?)  @", text, re.M)[1] == "P=0.6945 R=0.1945 F=0.3039"
    assert mwebench.score("out", benchmark=str(declared)).scores["mwe"].recall == pytest.approx(
        7 / 36
    )


def test_a_ranking_in_the_official_format_has_the_published_average(cli):
    """As in the shared task's ave-results.txt. Unrounded figures give F=0.4629."""
    options = ["--benchmark", "parseme-1.2", "--split", "test", "--format", "official"]
    options += ["--lang", "DE,EL,EU,FR,GA,HE,HI,IT,PL,PT,RO,SV,TR,ZH"]
    assert "TRAVIS-mono: P=0.4950 R=0.4348 F=0.4630" in cli("results", *options).stdout


def test_shipped_entries_that_saw_dev_still_head_the_unseen_ranking(cli, real):
    """The only ones with train alone as seen data find no unseen MWE."""
    (ranking,) = cli.json("results", "--benchmark", "parseme-1.1", "--metric", "unseen")["rankings"]
    first = ranking["entries"][0]
    assert (first["name"].startswith("linker"), first["current"]) == (True, False)
