"""What a run trains on, and what it records."""

import subprocess
import sys
from pathlib import Path

import pytest

from mwebench import IDENTIFICATION
from mwebench.results.store import Store
from mwebench_baselines.configs import NoSettings
from mwebench_baselines.identification.most_frequent import MostFrequent
from mwebench_baselines.system import Recipe
from tests.helpers import SAMPLE, cupt, read_corpus, toy_benchmark, write


def corpus(language, split):
    return cupt([([language, split, str(at), "x"], [([3, 4], "VID")]) for at in range(20)])


@pytest.fixture
def declared():
    return toy_benchmark("task", corpus, no_dev=["CC"])


@pytest.fixture
def spied(monkeypatch):
    """What a user's own system, plugged in as `spy`, was given."""
    calls = []

    class Spy(MostFrequent):
        def fit(self, train, dev):
            self.given = {"train": train, "dev": dev.examples if dev else []}
            calls.append(self.given)

        def predict(self, examples):
            self.given.setdefault("test", []).extend(examples)
            return super().predict(examples)

    recipe = Recipe("spy", IDENTIFICATION, "", NoSettings, Spy)
    monkeypatch.setattr("mwebench_baselines.system.recipes", lambda: [recipe])
    return calls


def sources(sentences):
    return {" ".join(sentence.forms[:2]) for sentence in sentences}


@pytest.mark.parametrize(
    ("options", "trained"),
    [
        ("", {"AA train"}),
        ("--split test", {"AA train", "AA dev"}),
        ("--regime all", {"AA train", "BB train", "CC train"}),
        ("--regime all --train-lang AA,CC", {"AA train", "CC train"}),
        ("--regime heldout --split test", {"BB train", "BB dev", "CC train"}),
        ("--regime heldout --extra AA=task/AA/test.cupt", {"BB train", "CC train"}),
    ],
)
def test_regimes(cli, declared, spied, options, trained):
    cli("run", "spy", "--benchmark", declared, "--lang", "AA", *options.split())
    (given,) = spied
    assert sources(given["train"]) == trained
    assert sources(given["test"]) == {"AA test" if "--split" in options else "AA dev"}
    assert not any(sentence.mwes for sentence in [*given["test"], *given["dev"]])
    assert not (given["dev"] and "heldout" in options)


def test_language_without_dev_holds_out_a_tenth(cli, declared, spied):
    assert "held-out tenth" in cli("run", "spy", "--benchmark", declared, "--lang", "CC").stderr
    (given,) = spied
    train, test = ({sentence.forms for sentence in given[key]} for key in ("train", "test"))
    assert (len(train), len(test), len(train | test)) == (18, 2, 20)
    assert "1 ok" in cli("results", "verify", "spy").stdout


def test_extra_sentences_of_the_scored_split_are_dropped_and_counted(cli, declared, spied):
    retokenised = cupt([(["AAtest", "3x"], []), (["new", "words"], [])])
    cli(
        "run",
        "spy",
        "--benchmark",
        declared,
        "--lang",
        "AA",
        "--split",
        "test",
        "--extra",
        write("more.cupt", retokenised),
    )
    assert sources(spied[0]["train"]) == {"AA train", "AA dev", "new words"}
    store = Store()
    (run,) = store.entry(*store.names()[0]).runs
    assert [(one["data"], one["size"], one["dropped"]) for one in run.details["training"]] == [
        ("more.cupt", 1, 1),
        ("toy AA dev", 20, 0),
        ("toy AA train", 20, 0),
    ]


def test_never_trains_on_the_scored_file(cli):
    gold = SAMPLE / "gold.cupt"
    assert "every training sentence" in cli.refused(
        "run", "lexicon", "--train", gold, "--test", gold
    )


def test_missing_language_is_an_error(cli, declared):
    Path("task/BB/train.cupt").unlink()
    assert "--train-lang" in cli.refused(
        "run", "lexicon", "--benchmark", declared, "--lang", "AA", "--regime", "all"
    )


def test_finished_run_is_reused_and_a_folder_is_not_overwritten(cli, declared, spied):
    command = ["run", "spy", "--benchmark", declared, "--out", "out"]
    first = cli(*command)
    assert cli(*command).stdout == first.stdout
    assert len(spied) == 3
    assert cli("score", "out/predictions/dev/AA", "--benchmark", declared).stdout
    assert "another run" in cli.refused(*command, "--seed", 1)


def test_blind_test_file_is_predicted_but_not_scored(cli):
    blind = write("blind.cupt", read_corpus(SAMPLE / "gold.cupt").blind_file())
    result = cli(
        "run", "lexicon", "--train", SAMPLE / "train.cupt", "--test", blind, "--out", "out"
    )
    assert "not scored" in result.stderr
    assert "1:VPC.full" in Path("out/predictions/test/test.system.cupt").read_text()


def test_without_torch():
    program = "import sys; sys.modules['torch'] = None; from mwebench.cli.main import main; main()"
    files = ["--train", SAMPLE / "train.cupt", "--test", SAMPLE / "gold.cupt"]

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=False
        )

    assert "linker" in run("systems").stdout
    assert "MWE-based" in run("run", "lexicon", *files).stdout
    assert 'pip install ".[baselines]"' in run("run", "linker", *files).stderr


def test_lexicon_beats_seen2seen_on_irish(cli, real):
    (result,) = cli.json(
        "run", "lexicon", "--benchmark", "parseme-1.2", "--lang", "GA", "--split", "test"
    )["results"]
    assert result["scores"]["mwe"]["f1"] > 0.269
