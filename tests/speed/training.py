"""Whole epochs and prediction runs, against the published recipes at the same batch size."""

import importlib.util
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import torch
import transformers

from mwebench.benchmarks.declaration import find_benchmark
from mwebench_baselines.configs import MBERT, BertConfig, LinkerConfig, MtlbConfig
from mwebench_baselines.identification.linker import Linker
from mwebench_baselines.identification.mtlb_struct import MtlbStruct
from mwebench_baselines.idiomaticity.bert import Bert
from mwebench_baselines.neural import loop
from mwebench_baselines.system import Setup
from tests.helpers import read_sentences, read_uses
from tests.speed.timing import heading, report

GPU = torch.cuda.is_available()
EPOCHS = 5 if GPU else 1


def seconds(function):
    start = time.perf_counter()
    function()
    if GPU:
        torch.cuda.synchronize()
    return time.perf_counter() - start


def published_epoch(network, items, size, padding):
    """float32, fixed padding, plain AdamW on every weight, and the loss read at each step."""
    optimiser = torch.optim.AdamW(network.parameters(), lr=3e-5)
    network.train()
    order = np.random.default_rng(0).permutation(len(items))
    for start in range(0, len(items), size):
        batch = network.collate([items[at] for at in order[start : start + size]], padding)
        loss = network.head.loss(network.encode(batch), batch) / size
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        loss.item()


def published_outputs(network, size, padding):
    """`Network.outputs` as the published systems predict: in order, with fixed padding."""

    def outputs(items):
        network.eval()
        for start in range(0, len(items), size):
            with torch.no_grad():
                batch = network.collate(items[start : start + size], padding)
                found = network.head(network.encode(batch), batch)
            arrays = {key: value.cpu().numpy() for key, value in found.items()}
            for row in range(len(batch["mask"])):
                yield start + row, {key: array[row] for key, array in arrays.items()}

    return outputs


def trainer_epoch(network, items, size, folder):
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.network = network

        def forward(self, **batch):
            return {"loss": network.head.loss(network.encode(batch), batch) / size}

    arguments = transformers.TrainingArguments(
        folder,
        per_device_train_batch_size=size,
        num_train_epochs=1,
        bf16=True,
        train_sampling_strategy="group_by_length",
        save_strategy="no",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    rows = [{"input_ids": item["pieces"], "item": item} for item in items]
    collate = lambda chosen: network.collate([row["item"] for row in chosen])  # noqa: E731
    trainer = transformers.Trainer(Model(), arguments, collate, rows)
    trainer.remove_callback(transformers.PrinterCallback)
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.EFFICIENT_ATTENTION):
        return seconds(trainer.train)


def compare(name, kind, config, examples, padding, folder):
    size = config.batch_size
    slow = kind(replace(config, precision="float32"), Setup())
    items = slow.prepare(examples)
    published_epoch(slow.network, items[:size], size, padding)
    baseline = seconds(lambda: published_epoch(slow.network, items, size, padding))

    fast = kind(config, Setup())
    items = fast.prepare(examples)
    settled = replace(fast.settled(len(examples)), epochs=EPOCHS)
    ours = seconds(lambda: loop.train(fast.network, items, settled, Setup())) / EPOCHS
    report(f"{name}, an epoch of {len(items):,} in batches of {size}", ours, baseline)

    # Decoding takes time in proportion to what is found, so both predict with the same weights.
    slow.network.load_state_dict(fast.network.state_dict())
    slow.network.outputs = published_outputs(slow.network, size, padding)
    times = [
        min(seconds(lambda s=s: s.predict(examples)) for _ in range(1 + GPU)) for s in (fast, slow)
    ]
    report(f"{name}, predicting {len(examples):,}", *times)
    if GPU and importlib.util.find_spec("accelerate"):
        report(f"{name}, against Trainer", ours, trainer_epoch(fast.network, items, size, folder))


def preparation(name, system, examples, words):
    """The processor time that prediction spends before the encoder reads a batch."""
    system.prepare(examples)

    def only_collate(items):
        ordered = sorted(items, key=lambda item: len(item["pieces"]))
        for start in range(0, len(ordered), 256):
            system.network.collate(ordered[start : start + 256])
        raise StopIteration

    system.network.outputs, times = only_collate, []
    for _ in range(5):
        start = time.process_time()
        with suppress(StopIteration):
            system.predict(examples)
        times.append(time.process_time() - start)
    report(
        f"{name}, preparing inputs", min(times), note=f"{words / min(times):,.0f} words a second"
    )


def main(folder):
    heading(f"Training on the {'GPU' if GPU else 'CPU'}", "published")
    path = find_benchmark("parseme-1.1").part("train", "HR").gold.path
    sentences = read_sentences(path, "HR")
    uses = read_uses(find_benchmark("semeval-2022-zero-shot").part("train", "EN").gold.path)
    words = sum(map(len, sentences))
    preparation("mtlb-struct", MtlbStruct(MtlbConfig(), Setup()), sentences, words)
    preparation("linker", Linker(LinkerConfig(MBERT), Setup()), sentences, words)
    words = sum(len(f"{use.previous} {use.target} {use.next}".split()) for use in uses)
    preparation("bert", Bert(BertConfig(), Setup()), uses, words)
    sentences = sentences[: None if GPU else 200]
    uses = uses[:: 2 if GPU else 28]
    # The published recipe cuts sentences at 150 pieces; the same limit keeps the work equal.
    compare(
        "mtlb-struct", MtlbStruct, MtlbConfig(batch_size=10, max_pieces=150), sentences, 150, folder
    )
    config = LinkerConfig(MBERT, batch_size=32, max_pieces=150)
    compare("linker", Linker, config, sentences, 150, folder)
    compare("bert", Bert, BertConfig(), uses, 128, folder)
