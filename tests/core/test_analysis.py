"""`compare`, `errors` and `convert`."""

import pytest

import mwebench
from mwebench import MWE
from mwebench.tasks.identification import tags
from tests.helpers import CASES, SAMPLE, SAMPLE_GOLD, write

PREDICTION, GOLD = SAMPLE / "pred.cupt", SAMPLE / "gold.cupt"


@pytest.mark.parametrize("kind", ["cupt", "csv"])
def test_file_against_itself(cli, kind):
    path = SAMPLE / f"pred.{kind}"
    (pair,) = cli.json("compare", path, path, "--gold", SAMPLE / f"gold.{kind}")["pairs"]
    assert (pair["difference"], pair["interval"], pair["p"], pair["p_adjusted"]) == (
        0,
        [0, 0],
        1,
        1,
    )


def test_files_names_and_memory_agree(cli):
    cli("score", PREDICTION, *SAMPLE_GOLD, "--save", "mine")
    metrics = ["--metric", "mwe", "--metric", "discontinuous"]
    by_file, by_name = (
        cli.json("compare", one, GOLD, *SAMPLE_GOLD, *metrics)["pairs"]
        for one in (PREDICTION, "mine")
    )
    assert by_file[0]["difference"] == pytest.approx(22 / 29 - 1)
    assert [pair["p"] for pair in by_file] == [pair["p"] for pair in by_name]
    (pair,) = mwebench.compare({"gold": GOLD, "none": [[]] * 16}, gold=GOLD).pairs
    assert (pair.a, pair.b, pair.difference) == ("gold", "none", 1)
    assert pair.p < 0.001
    assert r"\toprule" in cli("compare", "mine", GOLD, *SAMPLE_GOLD, "--format", "latex").stdout
    assert "Did you mean mine" in cli.refused("compare", "mien", GOLD, *SAMPLE_GOLD)


@pytest.mark.parametrize(("case", "counts"), [("cupt", (3, 4, 5)), ("random-1", (438, 974, 731))])
def test_error_totals_equal_the_official_counts(cli, case, counts):
    found = cli.json("errors", CASES / case / "pred.cupt", "--gold", CASES / case / "gold.cupt")
    totals = found["totals"]
    correct = totals["correct"] + totals["category"]
    paired = correct + totals["partial"]
    assert (correct, paired + totals["spurious"], paired + totals["missed"]) == counts
    assert len(found["errors"]) == sum(totals.values()) - totals["correct"]
    assert (
        sum(cell["count"] for cell in found["confusion"] if cell["gold"] != "(none)") == counts[2]
    )


def test_errors_in_context_and_filtered(cli):
    assert (
        "Noor [took] a long walk and then a [nap] ."
        in cli("errors", PREDICTION, *SAMPLE_GOLD).stdout
    )

    def sentences(*options):
        return [
            error["sentence"]
            for error in cli.json("errors", PREDICTION, *SAMPLE_GOLD, *options)["errors"]
        ]

    assert sentences("--kind", "partial") == [7]
    assert sentences("--category", "iav") == [6, 8]
    assert sentences("--lemma", "spill") == [4]
    assert sentences("--slice", "discontinuous", "--kind", "category") == [9]
    assert "no category" in cli.refused("errors", PREDICTION, *SAMPLE_GOLD, "--category", "VDI")
    assert len(cli("errors", PREDICTION, *SAMPLE_GOLD, "--format", "csv").stdout.splitlines()) == 8


def test_idiomaticity_errors_by_expression(cli):
    found = cli.json("errors", SAMPLE / "pred.csv", "--gold", SAMPLE / "gold.csv")
    assert found["totals"] == {"false-idiomatic": 4, "false-literal": 1, "correct": 19}
    assert (
        "low blow\n  ID 20, literal taken as idiomatic"
        in cli("errors", SAMPLE / "pred.csv", "--gold", SAMPLE / "gold.csv").stdout
    )


def test_tag_scheme():
    mwes = [MWE((1, 4), "LVC"), MWE((2, 4), "VID")]
    assert tags.encode(5, mwes) == ["B-LVC", "B-VID;o-LVC", "o-LVC;o-VID", "I-LVC;I-VID", "O"]
    assert tags.decode(tags.encode(5, mwes)) == (mwes, 0)
    assert tags.decode(["I-A", "B-A", "b", "i", "O", "I"]) == ([MWE((2, 6), "A"), MWE((3, 4))], 1)


def test_convert_there_and_back(cli):
    source = SAMPLE / "train.cupt"
    tagged = write("tags.tsv", cli("convert", source).stdout)
    assert "take\tB-LVC.full\na\to-LVC.full\nwalk\tI-LVC.full" in tagged.read_text()
    assert cli("convert", tagged, "--onto", source).stdout == source.read_text()
    assert mwebench.score(write("bare.cupt", cli("convert", tagged).stdout), source).f1 == 1
    lines = [
        " ".join(row.split("\t")[1] for row in block.splitlines())
        for block in tagged.read_text().split("\n\n")
    ]
    assert (
        cli("convert", write("lines.txt", "\r\n".join(lines)), "--onto", source).stdout
        == source.read_text()
    )
    assert "line 1: sentence 1 has 6 tags for 7" in cli.refused(
        "convert", write("short.txt", "\n".join(lines)[2:]), "--onto", source
    )
    assert "overwrite" in cli.refused("convert", tagged, "-o", tagged)
