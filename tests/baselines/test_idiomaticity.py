"""The idiomaticity systems, through the real code on tiny models of the papers' architectures."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

from mwebench import Use
from mwebench.tasks.idiomaticity.locating import locate
from mwebench_baselines.configs import XLMR_BASE, HelsinkiConfig
from mwebench_baselines.experiments.grid import model_is_here
from mwebench_baselines.idiomaticity import extraction
from mwebench_baselines.idiomaticity.helsinki import Helsinki, combine
from mwebench_baselines.idiomaticity.models import MASK, Models
from mwebench_baselines.running.request import Request
from mwebench_baselines.system import Setup
from tests import tiny
from tests.helpers import DATA, needs_data, read_uses, write

FILES = ["--train", "train.csv", "--dev", "dev.csv"]
QUICK = ["--set", "rate=0.004", "--set", "epochs=8"]
TRAINING = DATA / "semeval-2022/SubTaskA/Data/train_zero_shot.csv"


@pytest.fixture(autouse=True)
def _toy_files(home):
    write("train.csv", tiny.sheet(300, 0))
    write("dev.csv", tiny.sheet(40, 1))


@pytest.fixture(scope="session")
def models(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("features")
    labels = dict(enumerate(["Neutral", "positive", "negative"]))
    sentiment = tiny.save_model(
        folder / "sentiment",
        transformers.BertForSequenceClassification,
        id2label=labels,
        initializer_range=0.5,
    )
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.WORDS),
        model_prefix=folder / "pieces",
        model_type="char",
        minloglevel=2,
    )
    pieces = ["</s>", "<unk>", "<pad>", ">>por<<", ">>glg<<", "▁", *"abcdefghijklmnopqrstuvwxyz"]
    vocabulary = write(
        folder / "vocab.json", json.dumps({piece: at for at, piece in enumerate(pieces)})
    )
    spm = str(folder / "pieces.model")
    transformers.MarianTokenizer(spm, spm, str(vocabulary)).save_pretrained(folder / "marian")
    sizes = {
        f"{side}_{key}": size
        for side in ("encoder", "decoder")
        for key, size in {"layers": 1, "attention_heads": 1, "ffn_dim": 8}.items()
    }
    config = transformers.MarianConfig(
        vocab_size=len(pieces),
        d_model=8,
        max_position_embeddings=24,
        pad_token_id=2,
        decoder_start_token_id=2,
        **sizes,
    )
    transformers.MarianMTModel(config).save_pretrained(folder / "marian")
    marian = str(folder / "marian")
    return {
        "embedder": encoder,
        "masker": encoder,
        "sentiment": sentiment,
        "from_english": marian,
        "to_english": marian,
    }


def sets(models, *names):
    return [word for name in names or models for word in ("--set", f"{name}={models[name]}")]


def f1(cli, *arguments):
    return cli.json("run", *arguments, *FILES)["results"][0]["scores"]["macro"]["f1"]


@pytest.mark.parametrize("system", ["bert", "span-tuned"])
def test_learns_and_labels_a_users_file(cli, encoder, system):
    alone = ["--set", "context=false"] * (system == "bert")
    assert f1(cli, system, "--encoder", encoder, *QUICK, *alone, "--out", "out") > 0.9
    own = write(
        "own.csv",
        "mwe;target;label\nhot potato;the old dog cooked hot potato near red tree\ncold feet;big cat really saw;?\n",
    )
    result = cli("predict", "out", own)
    first, second = csv.DictReader(io.StringIO(result.stdout))
    assert (first["Label"], float(first["Probability"]) > 0.5) == ("1", True)
    assert second["Label"] == second["Probability"] == ""
    assert "In 1 row the expression was not found" in result.stderr


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_deberta(cli, tmp_path):
    options = {
        "relative_attention": True,
        "position_biased_input": False,
        "pos_att_type": ["p2c", "c2p"],
        "position_buckets": 16,
    }
    deberta = tiny.save_model(tmp_path / "deberta", transformers.DebertaV2Model, **options)
    assert (
        f1(
            cli,
            "bert",
            "--encoder",
            deberta,
            *QUICK,
            "--set",
            "context=false",
            "--set",
            "mwe=true",
            "--set",
            "downsample=250",
        )
        > 0.9
    )


def test_sbert_learns(cli, models):
    assert f1(cli, "sbert", *sets(models, "embedder")) > 0.8


@pytest.mark.parametrize(
    ("system", "names"),
    [("hassub", ["masker"]), ("trans", ["from_english", "to_english"]), ("most-frequent", [])],
)
def test_systems_that_give_the_toy_data_one_label(cli, models, system, names):
    labels = [use.label for use in read_uses("dev.csv")]
    constant = [labels.count(label) / (labels.count(label) + len(labels)) for label in (0, 1)]
    found = f1(cli, system, *(sets(models, *names) if names else []))
    assert any(found == pytest.approx(value) for value in constant)


def test_batched_features_equal_the_pipelines(models):
    texts = ["the dog saw a hot potato", "they give up near the big old red house"]
    ours = Models("cpu")
    classify = transformers.pipeline(
        "text-classification", models["sentiment"], top_k=None, device="cpu"
    )
    expected = [
        next(one["score"] for one in found if one["label"] == "Neutral")
        for found in classify(texts)
    ]
    assert ours.neutrality(models["sentiment"], texts) == pytest.approx(expected, abs=1e-5)
    fill = transformers.pipeline("fill-mask", models["masker"], device="cpu")
    for text, found in zip(
        texts, ours.fill_masks(models["masker"], [f"{t} {MASK} ." for t in texts]), strict=True
    ):
        expected = fill(f"{text} [MASK] .")
        assert found == [
            (one["token_str"], pytest.approx(one["score"], abs=1e-6)) for one in expected
        ]


def test_back_translation_routes():
    class Translator:
        def translate(self, name, setting, texts):
            asked.extend(texts)
            return [f"{name}({text})".replace("cold", "frozen") for text in texts]

    asked = []
    uses = [
        Use("1", "EN", "hot potato", "a hot potato"),
        Use("2", "GL", "pé frío", "un pé frío"),
        Use("3", "EN", "cold feet", "cold feet"),
    ]
    assert extraction.back_translation(uses, "out", "back", Translator()).tolist() == [1, 1, 0]
    assert {">>glg<< back(un pé frío)", "out(>>por<< a hot potato)"} <= set(asked)


def test_features_are_cached_shown_and_explained(cli, models, monkeypatch):
    text = cli("run", "features", *FILES, *sets(models), "--out", "out")
    assert all(name in text.stdout for name in ("Trans", "Prevdiff", "Dev F1 without it"))
    assert "MWEdiff" not in text.stdout
    assert "Not the paper's model: sentiment" in text.stderr
    monkeypatch.setattr(torch.nn.Module, "__call__", None)
    assert "MWEdiff" in cli("run", "features", *FILES, *sets(models), "--set", "without=FS").stdout
    assert "Pull on the log-odds" in cli("predict", "out", "dev.csv", "--explain", 3).stdout
    assert "sentiment: sentiment" in cli("results", "--mine").stdout


def test_helsinki_variants_reuse_their_parts(cli, models, encoder, home):
    models = models | {"encoder": encoder, "english_encoder": encoder, "from_english": "off"}
    common = ["helsinki", *sets(models), "--set", "rate=0.004", "--set", "epochs=14"]
    assert f1(cli, *common, "--out", "out") > 0.8
    for variant in ("model=bert", "combine=vote", "overrides=always", "model=sbert"):
        assert "Training on" not in cli("run", *common, *FILES, "--set", variant).stderr
    assert cli("run", *common, *FILES, "--set", "model=ml2").stderr.count("Training on") == 1

    def labels(text):
        rows = csv.DictReader(io.StringIO(text))
        return {row["ID"]: row["Label"] for row in rows if row["Label"]}

    assert labels(cli("predict", "out", "dev.csv").stdout) == labels(
        Path("out/predictions/dev/task2_subtaska.csv").read_text()
    )


@pytest.mark.parametrize(("setting", "sees_mwe"), [("zero-shot", False), ("one-shot", True)])
def test_helsinki_gives_its_multilingual_model_the_input_of_the_setting(setting, sees_mwe):
    config = Request("helsinki", benchmark=f"semeval-2022-{setting}").config
    part = Helsinki(config, Setup()).parts["rest"].config
    assert (part.mwe, part.context) == (sees_mwe, not sees_mwe)


def test_missing_models_stop_the_run_before_training(cli, models):
    message = cli.refused(
        "run",
        "helsinki",
        *FILES,
        *sets(models | {"sentiment": "no/such", "to_english": "nor/this"}),
    )
    assert "--set sentiment=off" in message
    assert "--set to_english=off" in message
    assert "Training on" not in message


@pytest.mark.parametrize(
    ("main", "features", "flags", "options", "label"),
    [
        (0.9, 0.3, "", {}, 1),
        (0.6, 0.3, "", {}, 0),
        (0.67, 0.3, "Trans", {}, 1),
        (0.9, 0.3, "Quotes", {}, 0),
        (0.9, 0.8, "Quotes", {}, 1),
        (0.9, 0.8, "Quotes", {"overrides": "always"}, 0),
        (0.1, 0.6, "Quotes Caps", {}, 1),
        (0.1, 0.6, "Hassub", {}, 1),
        (0.9, 0.3, "", {"trans_override": True}, 0),
        (0.99, 0.4, "", {"combine": "vote"}, 0),
    ],
)
def test_combination_rules(main, features, flags, options, label):
    columns = {name: np.ones(1) for name in flags.split()}
    third = np.array([0.4]) if "combine" in options else None
    (verdict,) = combine(
        np.array([main]), np.array([features]), third, columns, HelsinkiConfig(**options)
    )
    assert verdict.label == label


@pytest.mark.parametrize(
    ("mwe", "text", "found"),
    [
        ("high life", "a thigh lifer, the High Life", "High Life"),
        ("efeito especial", "os efeitos especiais são", "efeitos especiais"),
        ("círculo virtuoso", "um circulo virtuoso", "circulo virtuoso"),
        ("amor-próprio", "o amor próprio", "amor próprio"),
        ("a (b", "c a (b", "a (b"),
        ("cold feet", "warm hands", None),
    ],
)
def test_locate(mwe, text, found):
    place = locate(mwe, text)
    assert (place and text[place.start : place.end]) == found


def examples(*openings):
    uses = read_uses(TRAINING)
    return [next(use for use in uses if use.target.startswith(opening)) for opening in openings]


@needs_data
def test_paper_table_9():
    found = extraction.surface(
        examples("Double Dutch also", "Since 1977 we", "At 6,400gns", "The researchers said exp")
    )
    assert (found["Quotes"].tolist(), found["Caps"].tolist()) == ([0, 0, 0, 1], [1, 0, 1, 0])


@needs_data
@pytest.mark.skipif(not model_is_here(XLMR_BASE), reason="needs XLM-R base in the model cache")
def test_paper_tables_2_and_8():
    uses = examples(
        "There are several theo",
        "Além de ter sido um fr",
        "Double Dutch also",
        "No vídeo divulgado nas redes sociais, é",
        "Os efeitos especiais são nec",
    )
    found = extraction.substitution(uses, XLMR_BASE, Models("cpu"))
    assert {name: column.round(3).tolist() for name, column in found.items()} == {
        "Hassub": [0, 1, 1, 1, 1],
        "Top score": [0.008, 0.54, 0.385, 0.214, 0.158],
        "Short": [3, 0, 1, 1, 0],
        "FoundScore": [-1, 0.092, 0.062, 0.12, 0.158],
        "FoundIdx": [10, 3, 4, 2, 1],
    }


@pytest.mark.parametrize("setting", ["zero-shot", "one-shot"])
def test_unlabelled_test_split_exports_a_valid_submission(cli, real, setting):
    board = ["--benchmark", f"semeval-2022-{setting}", "--split", "test"]
    cli("run", "most-frequent", *board, "--name", "mf")
    cli("results", "export", "mf", "upload.zip")
    assert (
        f"valid for semeval-2022-{setting} test: 2,342 labels"
        in cli("validate", "upload.zip").stdout
    )
