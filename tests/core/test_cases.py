"""The files in tests/cases: each scores as the official script has it, or is refused."""

import re
import shutil
from pathlib import Path

import pytest

import mwebench
from mwebench import MWE
from tests.helpers import CASES, write
from tests.toy import entries

CUPT, CSV, RESTART, TAGS = (CASES / name for name in ("cupt", "csv", "ids-restart", "tags"))
CAUSES = {
    table.with_name(name): cause
    for table in sorted(CASES.glob("*/refused/causes.tsv"))
    for name, cause in (line.split("\t") for line in table.read_text().splitlines())
}
# Most causes are the message's own words. These describe it, and stand for the patterns given.
DESCRIBED = {
    "the first word that differs from the gold, with its line": [
        r'line 10: "\." where the gold has "shower"'
    ],
    'the line, the cell "B-VID" and the form expected': ['line 28: "B-VID"', "N:CATEGORY"],
    "the line that has too few columns": ["line 30: too few columns"],
    "the file is not UTF-8, with the line": ["line 14: the file is not UTF-8"],
    "line 4 has no label": ["line 4.* has no label"],
}


def official(cli, folder, prediction):
    seen = ["--train", folder / "seen.cupt"] if (folder / "seen.cupt").exists() else []
    files = ["--gold", folder / "gold.cupt", "--pred", prediction, *seen]
    return cli("score", *files, "--format", "official").stdout


@pytest.mark.parametrize("case", ["cupt", "random-1", "random-2", "ids-restart"])
def test_official_text(cli, case):
    folder = CASES / case
    assert official(cli, folder, folder / "pred.cupt") == (folder / "expected.txt").read_text()


@pytest.mark.parametrize("case", ["cupt", "random-1", "random-2", "ids-restart"])
def test_official_text_of_files_read_in_small_chunks(cli, case, monkeypatch):
    size = 1000 if case.startswith("random") else 50
    monkeypatch.setattr("mwebench.tasks.identification.formats.scan.CHUNK_BYTES", size)
    test_official_text(cli, case)


@pytest.mark.parametrize("path", sorted(CUPT.glob("same-score/*")), ids=lambda path: path.name)
def test_cupt_as_people_save_it(cli, path):
    assert official(cli, CUPT, path) == (CUPT / "expected.txt").read_text()


def test_forms_that_differ_are_counted_in_a_note(cli):
    result = cli("score", CUPT / "same-score/one-word-changed.cupt", "--gold", CUPT / "gold.cupt")
    assert re.search(r"\b1 (\w+ ){0,3}(form|word)", result.stderr)


@pytest.mark.parametrize(
    "path", [CSV / "pred.csv", *sorted(CSV.glob("same-score/*"))], ids=lambda path: path.name
)
def test_csv_as_people_save_it(cli, path):
    (result,) = cli.json("score", path, "--gold", CSV / "gold.csv")["results"]
    found = [result["languages"]["EN"], result["languages"]["PT"], result["scores"]]
    expected = (CSV / "expected.tsv").read_text().split()[3:]
    assert [f"{scores['macro']['f1']:.6f}" for scores in found] == expected


def test_every_refused_file_has_a_cause():
    assert {path for path in CASES.glob("*/refused/*") if path.name != "causes.tsv"} == set(CAUSES)


@pytest.mark.parametrize("command", ["score", "validate"])
@pytest.mark.parametrize("path", CAUSES, ids=lambda path: path.name)
def test_refused(cli, command, path):
    result = cli(command, path, "--gold", path.parents[1] / f"gold{path.suffix}", status=1)
    assert not result.stdout
    assert path.name in result.stderr
    for pattern in DESCRIBED.get(CAUSES[path], [re.escape(CAUSES[path])]):
        assert re.search(pattern, result.stderr)


def test_ids_that_restart_survive_the_store(cli, monkeypatch):
    gold = ["--gold", RESTART / "gold.cupt"]
    cli("score", RESTART / "pred.cupt", *gold, "--save", "mine")
    assert entries(cli)["mine"]["f1"] == pytest.approx(0.4)
    assert "1 ok" in cli("results", "verify", "mine").stdout
    cli("results", "export", "mine", "again.cupt")
    assert official(cli, RESTART, "again.cupt") == (RESTART / "expected.txt").read_text()
    cli("results", "export", "mine", "exported")
    monkeypatch.setenv("MWEBENCH_DB", "other.sqlite")
    cli("results", "import", "exported")
    assert "1 ok" in cli("results", "verify", "mine", *gold).stdout


@pytest.mark.parametrize("saved", [False, True])
def test_ids_that_restart_in_errors(cli, saved):
    files = [RESTART / "pred.cupt", "--gold", RESTART / "gold.cupt"]
    cli("score", *files, "--save", "mine")
    given = ["mine"] if saved else files
    totals = cli.json("errors", *given)["totals"]
    assert totals == {"missed": 1, "spurious": 0, "partial": 1, "category": 0, "correct": 1}
    shown = cli("errors", *given).stdout
    for marked in ("Rain [set in]", "We [took] a [nap]", "We [took a] nap"):
        assert marked in shown


def test_ids_that_restart_in_python():
    scorer = mwebench.Scorer(RESTART / "gold.cupt")
    report = scorer.score(RESTART / "pred.cupt")
    assert (report.f1, report.scores["token"].f1) == pytest.approx((0.4, 0.6))
    # "took a" are the first sentence's sixth and seventh words.
    in_memory = [[MWE((6, 7), "VPC.full")], [MWE((2, 3), "VPC.full")]]
    assert scorer.score(in_memory).scores == report.scores


def test_ids_that_restart_in_a_benchmark(cli):
    shutil.copy(RESTART / "gold.cupt", write("clone/2.0/subtask1/FR/dev.cupt", ""))
    assert "1 file added" in cli("data", "add", "clone").stdout
    cli("data", "stats", "parseme-2.0")
    (result,) = cli.json("score", RESTART / "pred.cupt")["results"]
    assert result["benchmark"] == "parseme-2.0"
    assert result["scores"]["mwe"]["f1"] == pytest.approx(0.4)


def test_ids_that_restart_through_tags(cli):
    cli("convert", RESTART / "pred.cupt", "-o", "pred.tags")
    cli("convert", "pred.tags", "--onto", RESTART / "gold.cupt", "-o", "back.cupt")
    assert official(cli, RESTART, "back.cupt") == (RESTART / "expected.txt").read_text()


@pytest.mark.parametrize("onto", [[], ["--onto", TAGS / "gold.cupt"]], ids=["alone", "onto"])
def test_tags_separated_by_spaces(cli, onto):
    cli("convert", TAGS / "word-gold-predicted.tags", *onto, "-o", "pred.cupt")
    rows = [line.split("\t") for line in Path("pred.cupt").read_text().splitlines() if "\t" in line]
    assert [row[1] for row in rows] == ["Dial", "#", "and", "hang", "up"]
    assert [row[-1] for row in rows] == ["*", "*", "*", "1:VPC.full", "1"]
