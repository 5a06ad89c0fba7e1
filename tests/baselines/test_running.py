"""What a run trains on, and what it records."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from mwebench import IDENTIFICATION
from mwebench.results.store import Store
from mwebench_baselines.configs import ROBERTA_BASE, XLMR_BASE, NoSettings
from mwebench_baselines.identification.most_frequent import MostFrequent
from mwebench_baselines.running.request import Request
from mwebench_baselines.system import Recipe
from tests.helpers import DATA, SAMPLE, cupt, read_corpus, toy_benchmark, write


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


def stored_runs():
    store = Store()
    return store.entry(*store.names()[0]).runs


def test_unannotated_sentences_are_not_learnt(cli, spied):
    blank = corpus("open", "train").replace("\t*", "\t_").replace("\t1:VID", "\t_")
    train = write(
        "train.cupt", corpus("AA", "train") + blank.replace("\t1\n", "\t_\n").partition("\n")[2]
    )
    assert "20 unannotated" in cli("run", "spy", "--train", train).stderr
    assert sources(spied[0]["train"]) == sources(spied[0]["test"]) == {"AA train"}


def test_a_sentence_with_an_open_word_beside_its_mwe_is_not_learnt():
    sentence = cupt([(list("abcd"), [([1, 2], "VID")])])
    marks = [sentence, sentence.replace("\t*", "\t_", 1), sentence.replace("\t*", "\t_")]
    assert read_corpus(write("train.cupt", "".join(marks))).unannotated() == {1}


def test_a_partly_annotated_test_file_is_refused_before_training(cli, spied):
    test = write("test.cupt", corpus("AA", "test").replace("\t*", "\t_", 1))
    assert '"_"' in cli.refused("run", "spy", "--train", SAMPLE / "train.cupt", "--test", test)
    assert not spied


def test_declared_train_loses_the_test_sentences_that_it_repeats(cli, declared, spied):
    write("task/AA/train.cupt", corpus("AA", "train") + corpus("AA", "test").partition("\n")[2])
    result = cli("run", "spy", "--benchmark", declared, "--lang", "AA", "--split", "test")
    assert sources(spied[0]["train"]) == {"AA train", "AA dev"}
    assert "not trained on: 20 sentences of toy AA train" in result.stderr


@pytest.mark.parametrize(("split", "trained"), [("test", {"AA train"}), ("dev", {"AA train"})])
def test_trains_on_the_seen_splits_whatever_their_names(cli, declared, spied, split, trained):
    text = declared.read_text().replace('["train", "dev"]', '["train"]')
    write(declared, text.replace("splits.train", "splits.learn").replace('"train"', '"learn"'))
    cli("run", "spy", "--benchmark", declared, "--lang", "AA,CC", "--split", split)
    assert sources(spied[0]["train"]) == trained
    assert len(spied[1]["train"]) == (18 if split == "dev" else 20)


def test_own_dev_is_said_to_be_seen_but_not_trained_on(cli, declared, spied):
    files = [f"--{split}=task/AA/{split}.cupt" for split in ("train", "dev", "test")]
    assert "Counted as seen, but not trained on: dev.cupt" in cli("run", "spy", *files).stderr
    assert sources(spied[0]["train"]) == {"AA train"}


def test_two_training_files_of_one_name_are_not_seeds(cli, declared):
    test = ["run", "lexicon", "--test", "task/AA/test.cupt"]
    cli(*test, "--train", "task/AA/train.cupt")
    # The same MWEs make the same seen data, so only the training data tells the two apart.
    message = cli.refused(*test, "--train", "task/BB/train.cupt", "--seed", 1)
    assert "trained on other data" in message
    cli(*test, "--train", "task/AA/train.cupt", "--seed", 2)
    assert [run.seed for run in stored_runs()] == [0, 2]


def test_extra_corpora_bring_no_category_that_the_benchmark_lacks(cli, home):
    for split, category in (("train", "VID"), ("dev", "IVPC.full")):
        write(
            home / f"data/parseme/2.0/SV/{split}.cupt", corpus("SV", split).replace("VID", category)
        )
    more = write("more.cupt", cupt([(["a", str(at)], [([1, 2], "VPC.full")]) for at in range(30)]))
    where = ["--benchmark", "parseme-2.0", "--lang", "SV"]
    cli("run", "most-frequent", *where, "--extra", more, "--out", "out")
    assert "1:IVPC.full" in Path("out/predictions/dev/SV/test.system.cupt").read_text()
    cli("validate", "out/predictions/dev", *where, "--split", "dev")


@pytest.mark.parametrize("split", ["dev", "test"])
def test_pooling_dimsum_drops_streusles_dev_and_test(cli, real, spied, split):
    cli("run", "spy", "--benchmark", "streusle", "--split", split, "--extra", "dimsum")
    # DiMSUM names its sentences as STREUSLE's `streusle_sent_id` comments do.
    held = "".join(path.read_text() for path in DATA.glob("streusle/[dt]e*/*.conllulex"))
    ids = set(re.findall(r"streusle_sent_id = (\S+)", held))
    train = read_corpus(DATA / "dimsum" / "dimsum16.train")
    pairs = zip(train.sentence_ids(), train.examples(), strict=True)
    banned = {sentence.forms for key, sentence in pairs if key in ids}
    assert len(ids & set(train.sentence_ids())) == 554 + 535
    assert banned.isdisjoint(sentence.forms for sentence in spied[0]["train"][:-2725])
    assert len(spied[0]["train"]) > 2725 + 3500


@pytest.mark.parametrize(("split", "from_dev"), [("test", 548), ("dev", 0)])
def test_streusles_dev_file_is_trained_on_if_named_and_not_scored(
    cli, real, spied, split, from_dev
):
    """Six sentences of dev are in test too."""
    dev = DATA / "streusle" / "dev" / "streusle.ud_dev.conllulex"
    cli("run", "spy", "--benchmark", "streusle", "--split", split, "--extra", f"EN={dev}")
    assert len(spied[0]["train"]) == 2725 + from_dev


def test_dimsum_holds_out_a_tenth_and_writes_its_own_format(cli, real):
    report = cli.json("run", "lexicon", "--benchmark", "dimsum", "--out", "out")["results"][0]
    assert report["main_metric"] == "link"
    (path,) = Path("out/predictions/dev/EN").iterdir()
    assert len(read_corpus(path)) == 479


def test_presets_go_by_benchmark():
    def encoder(benchmark):
        return Request("linker", benchmark).config.encoder

    assert (encoder("streusle"), encoder("parseme-1.2")) == (ROBERTA_BASE, XLMR_BASE)
    assert Request("linker", "streusle").entry_name == "linker"
