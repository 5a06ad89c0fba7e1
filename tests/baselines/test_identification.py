"""Each system, end to end, on a tiny encoder."""

import json
import re
import time
from pathlib import Path

import pytest
import torch

from mwebench import MWE
from mwebench_baselines.configs import LinkerConfig
from mwebench_baselines.identification.linker import Linker
from mwebench_baselines.neural import checkpoint
from mwebench_baselines.neural.steps import Stepper
from mwebench_baselines.system import Setup
from tests import tiny
from tests.helpers import CASES, cupt, read_sentences, write

FILES = ["--train", "train.cupt", "--dev", "dev.cupt"]


@pytest.fixture(autouse=True)
def _toy_files(home):
    write("train.cupt", tiny.cupt(200, 0))
    write("dev.cupt", tiny.cupt(40, 1))


def neural(encoder):
    return [
        "--encoder",
        encoder,
        "--set",
        "rate=0.005",
        "--set",
        "epochs=14",
        "--set",
        "batch_size=16",
    ]


@pytest.mark.parametrize("system", ["lexicon", "mtlb-struct", "linker"])
def test_learns_saves_and_predicts(cli, encoder, system):
    options = [] if system == "lexicon" else neural(encoder)
    (result,) = cli.json("run", system, *FILES, *options, "--out", "out")["results"]
    assert result["scores"]["mwe"]["f1"] > 0.9
    assert result["scores"]["categories"]["VID"]["mwe"]["f1"] > 0.9
    assert {path.suffix for path in Path("out/model").rglob("*.*")} <= {".json", ".safetensors"}
    predicted = Path("out/predictions/dev/test.system.cupt").read_text()
    assert cli("predict", "out", "dev.cupt").stdout == predicted
    plain = re.sub(r"\t[^\t\n]*\n", "\n", Path("dev.cupt").read_text().partition("\n")[2])
    assert cli("predict", "out/model", write("plain.conllu", plain)).stdout == predicted

    # Range rows, empty nodes, CRLF, no trees, and a sentence far beyond the encoder's limit.
    long = cupt(
        [(["\u200b", "10 000", *["red"] * 300, "the", "dog", "kick", "the", "bucket", "near"], [])]
    )
    odd = ((CASES / "cupt/gold.cupt").read_text() + long).replace("\n", "\r\n").encode()
    cli("predict", "out", write("odd.cupt", odd), "-o", "odd.out")
    without_mwes = lambda text: re.sub(rb"\t[^\t\r]*\r", b"\r", text)  # noqa: E731
    assert without_mwes(Path("odd.out").read_bytes()) == without_mwes(odd)
    assert "is valid" in cli("validate", "odd.out", "--gold", "odd.cupt").stdout
    if system != "lexicon":
        assert re.search(r"305\tkick\t.*\d:VID", Path("odd.out").read_text())


def test_most_frequent(cli):
    (result,) = cli.json("run", "most-frequent", *FILES)["results"]
    words = len(re.findall(r"(?m)^\d", Path("dev.cupt").read_text()))
    assert result["scores"]["single_token"]["predicted"] == words


def test_tree_can_be_switched_off(cli, encoder):
    (result,) = cli.json("run", "mtlb-struct", *FILES, *neural(encoder), "--set", "tree=off")[
        "results"
    ]
    assert result["scores"]["mwe"]["f1"] > 0.9


def train(encoder, seed, folder):
    linker = Linker(LinkerConfig(encoder, epochs=3, batch_size=16), Setup(seed, "cpu", folder))
    linker.fit(read_sentences("dev.cupt"), None)
    return torch.cat([weight.flatten() for weight in linker.network.parameters()])


def test_seeded_and_resumed_runs_are_identical(encoder, monkeypatch, tmp_path, capsys):
    whole = train(encoder, 0, None)
    assert not torch.equal(whole, train(encoder, 1, None))
    step = Stepper.step

    def interrupted(self, *arguments):
        if self.uses.total() == 4:
            raise KeyboardInterrupt
        return step(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "EVERY_SECONDS", 0)
        patch.setattr(Stepper, "step", interrupted)
        with pytest.raises(KeyboardInterrupt):
            train(encoder, 0, tmp_path)
    assert torch.equal(whole, train(encoder, 0, tmp_path))
    assert "Resuming from step 4 of 9" in capsys.readouterr().err


def test_a_resumed_run_records_the_seconds_of_all_its_parts(cli, encoder, monkeypatch):
    """By this clock every step takes an hour, and the run is stopped twice."""
    steps, step, clock = [], Stepper.step, time.monotonic

    def slow(self, *arguments):
        if self.uses.total() == 2:
            raise KeyboardInterrupt
        steps.append(None)
        return step(self, *arguments)

    monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600 * len(steps))
    monkeypatch.setattr(Stepper, "step", slow)
    files = ["--train", "dev.cupt", "--encoder", encoder, "--out", "run"]
    for status in (1, 1, 0):
        cli("run", "linker", *files, "--set", "epochs=2", "--set", "batch_size=16", status=status)
    seconds = json.loads(Path("run/model/system.json").read_text())["details"]["seconds"]
    assert seconds // 3600 == len(steps) == 6


@pytest.mark.parametrize("annotated", [[(1, 2), (3, 4)], [(1, 2), (2, 3)]])
def test_linker_predicts_overlaps_only_if_training_has_them(encoder, annotated):
    example = tiny.sentence("the old red dog".split(), map(MWE, annotated))
    linker = Linker(LinkerConfig(encoder, threshold=0.01), Setup())
    linker.prepare([example])
    linker.network.head.links.bias.data.fill_(5)
    (found,) = linker.predict([example])
    words = [word for mwe in found for word in mwe.words]
    assert words
    assert (len(set(words)) < len(words)) == ((2, 3) in annotated)


def test_out_of_memory_gives_advice(cli, encoder, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Stepper, "step", exhausted)
    assert "--set batch_size" in cli.refused("run", "linker", *FILES, *neural(encoder))


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--set", "epoch=3"], 'no setting "epoch"'),
        (["--set", "epochs=0"], "a whole number from 1"),
        (["--encoder", "no/such"], "--set encoder=NAME"),
        (["--device", "tpu"], 'no device "tpu"'),
    ],
)
def test_bad_options(cli, options, told):
    assert told in cli.refused("run", "linker", *FILES, *options)
