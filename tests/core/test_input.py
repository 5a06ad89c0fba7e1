"""Folders, zips, limits and messages."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import mwebench
from mwebench import MWE, InputError
from tests.helpers import (
    CASES,
    SAMPLE,
    SAMPLE_GOLD,
    cupt,
    random_corpus,
    read_uses,
    toy_benchmark,
    write,
)

GOLD, PREDICTION = (CASES / "cupt" / name for name in ("gold.cupt", "pred.cupt"))


def zipped(members):
    with zipfile.ZipFile("upload.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "upload.zip"


def test_zip_is_read_in_place_whatever_its_names(tmp_path):
    members = {
        "../../run/out.txt": PREDICTION.read_bytes(),
        "__MACOSX/._out.cupt": "x",
        "results.txt": "F=1",
    }
    assert mwebench.score(zipped(members), GOLD) == mwebench.score(PREDICTION, GOLD)
    assert [path.name for path in tmp_path.rglob("*")] == ["upload.zip"]


def test_two_candidates_are_both_named(cli):
    members = dict.fromkeys(["a/x.cupt", "b/y.cupt"], PREDICTION.read_bytes())
    assert "a/x.cupt and upload.zip/b/y.cupt" in cli.refused(
        "score", zipped(members), "--gold", GOLD
    )


def test_damaged_zip(cli):
    whole = Path(zipped({"x.cupt": PREDICTION.read_bytes()})).read_bytes()
    for content in (whole[:100], whole[:60] + bytes(40) + whole[100:]):
        assert "cannot be unpacked" in cli.refused(
            "score", write("bad.zip", content), "--gold", GOLD
        )


@pytest.mark.parametrize(
    ("limit", "value", "told"),
    [
        ("UNPACKED_BYTES", 100, "unpacks to more"),
        ("MEMBERS", 1, "limit of 1 files"),
        ("MWES_PER_SENTENCE", 1, "more MWEs than the limit"),
        ("CATEGORIES", 1, "more categories"),
    ],
)
def test_limits(cli, monkeypatch, limit, value, told):
    monkeypatch.setattr(f"mwebench.base.limits.{limit}", value)
    assert told in cli.refused(
        "score", zipped({"x.cupt": GOLD.read_bytes(), "y.txt": ""}), "--gold", GOLD
    )


def test_oversized_file_is_not_read(cli):
    with write("huge.cupt", PREDICTION.read_bytes()).open("ab") as stream:
        stream.truncate(2 << 30)
    assert "limit of 1,024 MiB" in cli.refused("score", "huge.cupt", "--gold", GOLD)


def test_independent_faults_come_together(cli):
    text = (
        PREDICTION.read_text()
        .replace("1:VID", "VID")
        .replace("1:LVC.full", "1;LVC")
        .replace("8\ttea", "9\ttea")
        .replace("\n9\t.", "\n10\t.")
    )
    message = cli.refused("score", write("p.cupt", text), "--gold", GOLD)
    assert [line.split("line ")[1].split(":")[0] for line in message.splitlines()] == [
        "5",
        "28",
        "35",
    ]


def test_faults_are_capped(cli):
    message = cli.refused(
        "score", write("p.cupt", GOLD.read_text().replace("\t*", "\tO")), "--gold", GOLD
    )
    assert len(message.splitlines()) == 21


def test_missing_blank_line(cli):
    text = PREDICTION.read_text().replace("\n\n", "\n", 1)
    assert "line 14: the sentence break" in cli.refused(
        "score", write("p.cupt", text), "--gold", GOLD
    )


def test_underscore_in_gold_is_refused(cli):
    gold = write("g.cupt", GOLD.read_text().replace("\t*", "\t_", 1))
    assert "line 4" in cli.refused("score", PREDICTION, "--gold", gold)


def test_control_characters_are_spelt_out(cli):
    text = PREDICTION.read_text().replace("1:VID", "\x1b]0;x\x07")
    assert "\\x1b]0;x\\x07" in cli.refused("score", write("p.cupt", text), "--gold", GOLD)


@pytest.mark.parametrize(
    ("predictions", "told"),
    [
        ([[]], "1 sentence where the gold has 4"),
        ([[MWE((0, 1))], [], [], []], "no word with the ID 0"),
        ([[], [], [], [MWE((2, 9))]], "sentence 4 has no word with the ID 9"),
        ([[(1, 2)], None, [], []], "Give each sentence a list"),
        ([[MWE(())], [], [], []], "Give each sentence a list"),
        ([[MWE((1,), "a b")], [], [], []], "not a category"),
        ({1: 0}, "the gold is MWEs"),
    ],
)
def test_bad_predictions_in_memory(predictions, told):
    with pytest.raises(InputError, match=told):
        mwebench.Scorer(GOLD).score(predictions)


@pytest.mark.parametrize(
    ("encoding", "target"),
    [
        ("utf-8", "MUñ TöFä 打 😀"),
        ("utf-8-sig", "não"),
        ("utf-16", "não 打"),
        ("cp1252", "It’s não"),
    ],
)
def test_csv_encodings(encoding, target):
    (use,) = read_uses(write("a.csv", f"MWE,Target\nx y,{target}\n".encode(encoding)))
    assert use.target == target


def test_own_benchmark_is_recognised_and_averaged(cli):
    def corpus(language, split):
        return cupt(random_corpus(1, words=language + split))

    declared = toy_benchmark("task", corpus)
    write("out/first", corpus("AA", "test"))
    write("out/second.cupt", cupt([(forms, []) for forms, _ in random_corpus(1, words="BBtest")]))
    (result,) = cli.json("score", "out", "--benchmark", declared)["results"]
    assert (result["split"], list(result["languages"])) == ("test", ["AA", "BB"])
    assert result["scores"]["mwe"]["f1"] == 0.5
    assert "average of 2 of 3 languages" in cli("score", "out", "--benchmark", declared).stdout


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv"])
def test_formats_give_the_same_figure(cli, form):
    text = cli("score", SAMPLE / "pred.cupt", *SAMPLE_GOLD, "--format", form).stdout
    # 11 correct of 13 predicted and 16 gold.
    assert ("0.7586" if form == "csv" else "75.86") in text
    assert "resamples:1000" in text


def test_plain_score_writes_nothing_and_imports_little(home):
    program = "import sys; from mwebench.cli.main import cli; cli(['demo'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "MWE-based" in output
    assert not {"sqlalchemy", "torch", "scipy", "httpx"} & set(output.split())
    assert not home.exists()
