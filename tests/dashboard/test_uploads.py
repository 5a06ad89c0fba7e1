"""Score a file, and messages in a page's terms."""

import ast
import re

import pytest

from mwebench_dashboard import cli as launcher
from mwebench_dashboard.wording import in_page_terms
from tests.dashboard.pages import control, give, press, text, visit
from tests.helpers import CASES, DATA, ROOT, SAMPLE, write
from tests.toy import marked


@pytest.fixture
def saving(monkeypatch):
    monkeypatch.setenv(launcher.ALLOW_SAVE, "1")


def scored(predictions, gold):
    return give(give(visit("score"), "Gold file", gold), "Predictions", predictions)


def test_faults_scores_and_seen_data():
    bad = write("p.cupt", (SAMPLE / "pred.cupt").read_bytes().replace(b"1:VID", b"B-VID"))
    app = scored(bad, SAMPLE / "gold.cupt")
    assert "is not an MWE code" in text(app)
    assert "mwebench" not in text(app)
    shown = text(give(app, "Predictions", SAMPLE / "pred.cupt"))
    assert "F1 75.9" in shown
    assert "give the training data with “Seen data”" in shown
    assert "Unseen|" not in shown
    assert "Unseen|" in text(give(app, "Seen data", SAMPLE / "train.cupt"))
    assert "Saving is off" in text(app)
    assert not app.button


def test_saving_replacing_and_seeds(cli, saving):
    def f1():
        return cli.json("results", "--mine")["rankings"][0]["entries"][0]["f1"]

    app = scored(write("a.cupt", marked(4)), write("gold.cupt", marked(12)))
    control(app, "Name").set_value("mine")
    assert "Saved mine" in text(press(app, "Save"))
    give(app, "Predictions", write("b.cupt", marked(12)))
    assert "Tick “Replace” to overwrite it" in text(press(app, "Save"))
    assert f1() == 0.5
    control(app, "Seed (optional)").set_value(1)
    assert "with seed 0 and 1" in text(press(app, "Save"))
    assert f1() == 0.75
    control(app, "Seed (optional)").set_value(None)
    control(app, "Replace what is saved under this name").check()
    assert "Replaced in mine" in text(press(app, "Save"))
    assert f1() == 1


@pytest.mark.parametrize(
    ("predictions", "gold", "metric"),
    [
        ("links/pred.dimsum", "links/gold.dimsum", "Link-based"),
        ("links/pred.autoid.conllulex", "links/gold.conllulex", "MWE-based"),
        ("tags/word-gold-predicted.tags", "tags/gold.cupt", "MWE-based"),
        (None, None, "MWE-based"),
    ],
)
def test_every_format_is_scored_saved_and_shown(cli, saving, predictions, gold, metric):
    if predictions:
        predictions, gold = CASES / predictions, CASES / gold
    else:
        gold = write("gold.cupt", marked(2, size=2))
        predictions = write("p.jsonl", '{"mwes": ["w0a w0b"]}\n{"mwes": []}\n')
    result = cli.json("score", gold, "--gold", gold, "--save", "perfect")["results"][0]
    scores = cli.json("score", predictions, "--gold", gold)["results"][0]["scores"]
    figure = f"{100 * scores[result['main_metric']]['f1']:.1f}"
    app = scored(predictions, gold)
    assert f"{metric} F1 {figure}" in text(app)
    control(app, "Name").set_value("mine")
    press(app, "Save")
    shown = text(visit(None, benchmark="own"))
    assert f"{metric} F1" in shown
    assert f"|mine|{figure}|" in shown
    assert visit("system", system="mine").metric[0].label == f"{metric} F1"
    assert f"{metric} F1" in text(visit("compare", a="mine"))
    assert re.search(r"\d mistakes?: |No mistake", text(visit("errors", system="mine")))


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("dimsum/dimsum16.test", "dimsum test, EN: Link-based F1 100.0"),
        ("streusle/test/streusle.ud_test.conllulex", "streusle test, EN: MWE-based F1 100.0"),
    ],
)
def test_english_benchmarks_are_recognised(real, file, words):
    assert words in text(give(visit("score"), "Predictions", DATA / file))


def sentences_of(path):
    """The strings of a source file that are not docstrings."""
    tree = ast.parse(path.read_text("utf-8"))
    skipped = {one.value for one in ast.walk(tree) if isinstance(one, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
            yield "".join(
                one.value if isinstance(one, ast.Constant) else "X" for one in node.values
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield node.value


@pytest.mark.parametrize(
    "files",
    [
        "evaluation/*.py",
        "analysis/*.py",
        "data/obtaining.py",
        "results/merging.py",
        "results/ranking.py",
    ],
)
def test_no_message_of_the_core_names_a_command_or_an_option(files):
    said = [one for path in (ROOT / "mwebench").glob(files) for one in sentences_of(path)]
    advice = [one for one in said if re.search(r"(`mwebench |\s--[a-z]).*[.)]$", one)]
    assert advice
    assert not [one for one in map(in_page_terms, advice) if re.search(r"mwebench |--[a-z]", one)]
