"""span: its vectors against plain transformers, its sums against direct ones, and whole runs."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from scipy import optimize, spatial, special

from mwebench import Use
from mwebench_baselines.configs import SpanConfig
from mwebench_baselines.idiomaticity import span
from mwebench_baselines.idiomaticity.vectors import VectorReader, in_sentence, out_of_sentence
from mwebench_baselines.neural.device import choose_device
from mwebench_baselines.system import Setup
from tests import tiny
from tests.helpers import read_uses, write


@pytest.fixture(scope="module")
def deep(tmp_path_factory):
    """Its weights are large enough for a word's vector to depend on its sentence."""
    folder = tmp_path_factory.mktemp("models") / "deep"
    return tiny.save_model(folder, num_hidden_layers=4, initializer_range=0.2)


def random_uses(seed, count=60):
    rng = random.Random(seed)
    return [
        Use(str(at), language, rng.choice("aaabcd") + language, label=int(rng.random() < 0.3))
        for at, language in enumerate(rng.choices(["EN", "PT"], [3, 1], k=count))
    ]


def test_vectors_are_the_encoders(deep):
    uses = [
        Use("1", "EN", "hot potato", "the dog saw hot potato near the big old river"),
        Use("2", "EN", "kick the bucket", "they kick the bucket"),
    ]
    reader = VectorReader(deep, "encoder", [(0, 0.25), (0.5, 1)], choose_device("cpu", "float32"))
    found = reader.read(list(map(in_sentence, uses)))
    model = transformers.AutoModel.from_pretrained(deep)
    pieces = [[[4], [5], [1, 2, 3, 6, 7, 8, 9, 10]], [[2, 3], [4], [1]]]
    for use, places, vectors in zip(uses, pieces, found, strict=True):
        with torch.no_grad():
            inputs = tiny.tokenizer()(use.target, return_tensors="pt")
            layers = model(**inputs, output_hidden_states=True).hidden_states
        bands = [layers[1][0], (layers[3][0] + layers[4][0]) / 2]
        expected = [[band[at].mean(0).numpy() for at in places] for band in bands]
        assert vectors == pytest.approx(np.array(expected), abs=5e-3)


@pytest.mark.parametrize(
    ("mwe", "text", "found", "alone"),
    [
        ("cold feet", "x " * 5000 + "Cold Feet " + "y " * 5000, ["Cold", "Feet"], ["cold", "feet"]),
        ("cold feet", "x" * 5000 + "-cold feet." + "y" * 5000, ["cold", "feet"], ["cold", "feet"]),
        ("pão-duro", "uns pãos-duros", ["pãos", "duros"], ["pão", "duro"]),
        ("kick the bucket", "not here", ["kick the", "bucket"], ["kick the", "bucket"]),
        ("deadline", "a deadline", ["deadline"] * 2, ["deadline"] * 2),
        ("-", "a b", ["-", "-"], ["-", "-"]),
    ],
    ids=["long", "no spaces", "inflected", "absent", "one word", "no word"],
)
def test_passages(mwe, text, found, alone):
    passage = in_sentence(Use("1", "EN", mwe, text))
    assert [passage.text[start:end] for start, end in passage.halves] == found
    assert len(passage.text) < 400
    assert [half.text for half in out_of_sentence(mwe)] == alone


@pytest.mark.parametrize("seed", range(5))
def test_cohesion_ignores_which_half_is_the_head(seed):
    vectors = np.random.default_rng(seed).normal(size=(3, 2, 5, 8))
    found = span.cohesion(vectors)
    assert found == pytest.approx(span.cohesion(vectors[:, :, [1, 0, 2, 4, 3]]))
    assert found[2, 1] == pytest.approx(1 - spatial.distance.cosine(*vectors[2, 1, :2]))


@pytest.mark.parametrize("seed", range(5))
def test_both_labels_weigh_the_same_in_each_language(seed):
    uses = random_uses(seed)
    totals = dict.fromkeys([(use.language, use.label) for use in uses], 0)
    for use, weight in zip(uses, span.row_weights(uses), strict=True):
        totals[use.language, use.label] += weight
    for language in ("EN", "PT"):
        assert totals[language, 0] == pytest.approx(totals[language, 1])
    repeated = [*uses, *(use for use in uses if use.mwe == "aEN")]
    others = [at for at, use in enumerate(uses) if use.mwe != "aEN"]
    assert span.row_weights(repeated)[others] == pytest.approx(span.row_weights(uses)[others])


@pytest.mark.parametrize("seed", range(5))
def test_shifts_maximise_the_posterior(seed):
    uses = random_uses(seed)
    odds = np.random.default_rng(seed).normal(size=len(uses))
    for mwe, found in span.expression_shifts(uses, odds, 30).items():
        own = [(2 * use.label - 1, at) for at, use in enumerate(uses) if use.mwe.lower() == mwe]

        def loss(shift, own=own):
            fits = (special.log_expit(sign * (odds[at] + shift)) for sign, at in own)
            return shift**2 / 60 - sum(fits)

        assert found == pytest.approx(optimize.minimize_scalar(loss).x, abs=1e-3)


def test_one_example_of_an_expression_settles_it(deep):
    known = read_uses(write("train.csv", tiny.sheet(100, 0)))
    shots = [Use("a", "EN", "Red House", "a red house", label=1)]
    shots += [Use("b", "EN", "old dog", "a old dog", label=0)]
    # With this penalty the regression says next to nothing, so the expression must decide.
    system = span.Span(SpanConfig(deep, deep, penalty=1e4), Setup(device="cpu"))
    system.fit([*known, *shots], None)
    asked = [Use("1", "EN", mwe, f"they saw the {mwe}") for mwe in ("red house", "old-dog")]
    literal, idiomatic = system.predict(asked)
    assert literal.probability > 0.8 > 0.2 > idiomatic.probability


@pytest.mark.parametrize("embedder", ["off", None])
def test_learns_saves_and_reads_training_data_once(cli, deep, embedder, monkeypatch):
    files = ["--train", write("train.csv", tiny.sheet(300, 0))]
    files += ["--dev", write("dev.csv", tiny.sheet(60, 1))]
    run = ["run", "span", *files, "--encoder", deep, "--set", f"embedder={embedder or deep}"]
    results = cli.json(*run, "--set", "penalty=0.01", "--out", "out")["results"]
    assert results[0]["scores"]["macro"]["f1"] > 0.8

    def labels(text):
        rows = csv.DictReader(io.StringIO(text))
        return {row["ID"]: row["Label"] for row in rows if row["Label"]}

    stored = Path("out/predictions/dev/task2_subtaska.csv")
    assert labels(cli("predict", "out", "dev.csv").stdout) == labels(stored.read_text())
    sizes, read = [], VectorReader.read
    monkeypatch.setattr(
        VectorReader, "read", lambda self, rows: sizes.append(len(rows)) or read(self, rows)
    )
    cli(*run)
    assert max(sizes) == 60


def test_a_missing_embedder_stops_the_run_at_once(cli, deep, home):
    files = ["--train", write("train.csv", tiny.sheet(50, 0))]
    files += ["--dev", write("dev.csv", tiny.sheet(10, 1))]
    message = cli.refused("run", "span", *files, "--encoder", deep, "--set", "embedder=no/such")
    assert "--set embedder=off" in message
    assert not (home / "cache").exists()
