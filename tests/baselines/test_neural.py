"""The shared neural code: packing, low-rank updates, revisions and tokenizers."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
import sentencepiece
import tokenizers
import torch
import transformers

from mwebench_baselines.configs import LinkerConfig
from mwebench_baselines.identification.linker import Linker
from mwebench_baselines.idiomaticity.cache import cached
from mwebench_baselines.neural import low_rank
from mwebench_baselines.neural.network import Encoder
from mwebench_baselines.neural.packing import encode_packed
from mwebench_baselines.system import Setup
from tests import tiny
from tests.helpers import ROOT, write

FILES = ["--train", "train.cupt", "--dev", "dev.cupt"]
QUICK = ["--set", "rate=0.01", "--set", "epochs=14", "--set", "batch_size=16"]
FIRST, SECOND = "1" * 40, "2" * 40


@pytest.fixture(autouse=True)
def _toy_files(home):
    write("train.cupt", tiny.cupt(200, 0))
    write("dev.cupt", tiny.cupt(40, 1))


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a revision of the model `our/tiny` in a hub cache, as its newest."""
    cache = tmp_path / "hub"
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache))

    def add(commit, **options):
        model = cache / "models--our--tiny"
        tiny.save_model(model / "snapshots" / commit, **options)
        (model / "refs").mkdir(exist_ok=True)
        (model / "refs" / "main").write_text(commit)

    return add


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [transformers.BertModel, transformers.RobertaModel])
def test_packing_gives_the_vectors_and_gradients_of_padding(kind, seed):
    torch.manual_seed(seed)
    sizes = tiny.SIZES | {"num_hidden_layers": 2, "initializer_range": 0.3}
    model = kind(kind.config_class(vocab_size=50, **sizes), add_pooling_layer=False).eval()
    mask = torch.arange(20) < torch.randint(1, 21, (5, 1))
    pieces = torch.randint(2, 50, mask.shape).where(mask, model.config.pad_token_id)
    types, weights = torch.randint(2, mask.shape), torch.randn(int(mask.sum()), 32)

    def with_gradients(hidden):
        return hidden[mask], torch.autograd.grad((hidden[mask] * weights).sum(), model.parameters())

    batch = {"pieces": pieces, "mask": mask, "types": types}
    packed = encode_packed(model, batch, Encoder(model, None, None).first_position)
    padded = model(input_ids=pieces, attention_mask=mask, token_type_ids=types).last_hidden_state
    torch.testing.assert_close(with_gradients(packed), with_gradients(padded), atol=1e-3, rtol=1e-3)


def test_a_merged_update_computes_what_peft_does(encoder):
    adapted, merged = (Encoder.load(encoder).model for _ in range(2))
    low_rank.attach(adapted, 4, torch.float32)
    for weight in adapted.parameters():
        if weight.requires_grad:
            weight.data = (0.2 * torch.randn_like(weight)).half().float()
    pieces = torch.arange(5, 15)[None]
    before = merged(pieces).last_hidden_state
    low_rank.merge(merged, low_rank.learnt_weights(adapted))
    after = merged(pieces).last_hidden_state
    torch.testing.assert_close(after, adapted(pieces).last_hidden_state, atol=1e-4, rtol=0)
    assert not torch.allclose(after, before, atol=0.01)


def test_a_low_rank_model_from_words_alone_keeps_its_revision_and_no_text(cli, publish):
    publish(FIRST)
    alone = ["--set", "rank=4", "--set", "syntax=off", "--set", "lexicon=off"]
    run = ["run", "linker", *FILES, "--encoder", "our/tiny", *QUICK, *alone, "--out", "out"]
    (result,) = cli.json(*run)["results"]
    assert result["scores"]["mwe"]["f1"] > 0.9
    model = Path("out/model")
    assert not (model / "encoder").exists()
    assert not any(b"bucket" in path.read_bytes() for path in model.iterdir())
    details = json.loads((model / "system.json").read_text())["details"]
    assert details["revisions"] == {"our/tiny": FIRST}

    publish(SECOND, initializer_range=1.0)
    predicted = Path("out/predictions/dev/test.system.cupt").read_text()
    assert cli("predict", "out", "dev.cupt").stdout == predicted


def test_a_low_rank_model_outlives_a_local_encoder(cli, encoder):
    shutil.copytree(encoder, "mine")
    cli("run", "linker", *FILES, "--encoder", "mine", *QUICK, "--set", "rank=4", "--out", "out")
    shutil.rmtree("mine")
    predicted = Path("out/predictions/dev/test.system.cupt").read_text()
    assert "VID" in predicted
    assert cli("predict", "out", "dev.cupt").stdout == predicted


@pytest.mark.parametrize("rank", [0, 2])
def test_frozen_layers_stay_as_they_were(cli, tmp_path, rank):
    deep = tiny.save_model(tmp_path / "deep", num_hidden_layers=2)
    run = ["run", "linker", *FILES, "--encoder", deep, "--set", "epochs=1", "--set", f"rank={rank}"]
    cli(*run, "--set", "frozen_layers=1", "--out", "out")
    before, after = (Encoder.load(name).model.state_dict() for name in (deep, "out/model/encoder"))
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed
    assert all(name.startswith("encoder.layer.1.") for name in changed)
    assert "Give 1 at most" in cli.refused(*run, "--set", "frozen_layers=2")


def test_a_new_revision_is_not_served_from_the_old_one(cli, publish):
    def run_and_cache(value, name="our/tiny"):
        run = ["run", "mtlb-struct", *FILES, "--encoder", name, "--set", "epochs=1", "--replace"]
        trained = "Training on" in cli(*run).stderr
        return trained, cached("test", name, ["text"], lambda _: np.array([value])).item()

    publish(FIRST)
    assert run_and_cache(1) == (True, 1)
    assert run_and_cache(2) == (False, 1)
    publish(SECOND, initializer_range=1.0)
    assert run_and_cache(3) == (True, 3)
    assert run_and_cache(4, f"our/tiny@{FIRST}")[1] == 1


def test_span_predicts_with_the_revision_that_it_was_trained_on(cli, publish):
    publish(FIRST)
    files = [
        "--train",
        write("a.csv", tiny.sheet(60, 0)),
        "--dev",
        write("b.csv", tiny.sheet(9, 1)),
    ]
    cli("run", "span", *files, "--encoder", "our/tiny", "--set", "embedder=off", "--out", "out")
    before = cli("predict", "out", "b.csv").stdout
    publish(SECOND, initializer_range=1.0)
    assert cli("predict", "out", "b.csv").stdout == before


def test_modernbert_reads_words_as_in_running_text(tmp_path):
    backend = tokenizers.ByteLevelBPETokenizer(add_prefix_space=False)
    backend.train_from_iterator([" ".join(tiny.WORDS)] * 2, special_tokens=tiny.SPECIAL)
    names = {f"{name[1:-1].lower()}_token": name for name in tiny.SPECIAL}
    words = transformers.PreTrainedTokenizerFast(tokenizer_object=backend._tokenizer, **names)
    special = dict.fromkeys(f"{name}_token_id" for name in ("bos", "eos", "cls", "sep"))
    config = transformers.ModernBertConfig(
        vocab_size=len(words), pad_token_id=0, **special, **tiny.SIZES
    )
    transformers.ModernBertModel(config).save_pretrained("modern")
    words.save_pretrained("modern")

    trained, loaded = (Linker(LinkerConfig("modern", epochs=1), Setup()) for _ in range(2))
    sentence = tiny.sentence(["old", "dog"])
    trained.fit([sentence], None)
    trained.save(tmp_path)
    loaded.load(tmp_path)
    for linker in (trained, loaded):
        (item,) = linker.training_items([sentence])
        assert item["pieces"][1:-1].tolist() == backend.encode(" old dog").ids


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_number_of_shapes():
    script = """
import torch, mwebench_baselines.neural.device
weight = torch.zeros(256, 256, dtype=torch.bfloat16)
for shapes in (range(16, 80), range(80, 700)):
    for rows in shapes:
        torch.zeros(rows, 256, dtype=torch.bfloat16) @ weight
    print(open("/proc/self/status").read().split("VmRSS:")[1].split()[0])
"""
    clean = {key: value for key, value in os.environ.items() if "CACHE_CAPACITY" not in key}
    printed = subprocess.check_output([sys.executable, "-c", script], env=clean)
    early, late = map(int, printed.split())
    assert late - early < 50_000


def test_the_extra_can_read_a_tokenizer_that_has_only_a_sentencepiece_file():
    """The default sentiment model's is one, and transformers reads it with protobuf."""
    folder = Path(tiny.save_model("model", transformers.XLMRobertaModel))
    for path in folder.glob("tokenizer*"):
        path.unlink()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.WORDS),
        model_prefix=folder / "sentencepiece.bpe",
        vocab_size=30,
        minloglevel=2,
    )
    words = Encoder.load("model").tokenizer
    assert words.decode(words("old dog")["input_ids"], skip_special_tokens=True) == "old dog"
    extra = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert {"protobuf", "sentencepiece"} <= {one.partition(">")[0] for one in extra["baselines"]}


def test_the_ready_model_is_small_holds_no_words_and_names_its_revision():
    folder = ROOT / "baselines" / "mwebench_baselines" / "ready" / "en"
    assert sum(path.stat().st_size for path in folder.iterdir()) < 10_000_000
    learnt = json.loads((folder / "learnt.json").read_text())
    assert not learnt["words"] | learnt["pairs"]
    encoder = json.loads((folder / "encoder.json").read_text())["pretrained"]
    assert len(encoder.partition("@")[2]) == 40
    assert f"--encoder {encoder}" in (folder / "README.md").read_text()
