"""The training loop: batching, the schedule, progress, dev scores and resuming."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
import torch

from mwebench.base.arrays import Ints
from mwebench.base.faults import refusal
from mwebench.base.home import tell
from mwebench_baselines.configs import Training
from mwebench_baselines.neural.checkpoint import Checkpoint, Position
from mwebench_baselines.neural.device import Device, advising_on_memory
from mwebench_baselines.neural.network import Item, Network
from mwebench_baselines.neural.steps import Stepper
from mwebench_baselines.progress import progress
from mwebench_baselines.system import Setup

_BATCHES_A_POOL = 40


def batches(lengths: Ints, size: int, grouped: bool, seed: Sequence[int]) -> list[Ints]:
    """One epoch: shuffled batches, each of like lengths if `grouped`."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(lengths))
    if grouped:
        # The jitter gives a sentence other neighbours in each epoch, even in a small corpus.
        keys = lengths[order] + random.uniform(0, 4, len(order))
        order = order[np.lexsort((keys, np.arange(len(order)) // (size * _BATCHES_A_POOL)))]
    cut = np.split(order, range(size, len(order), size))
    return [cut[at] for at in random.permutation(len(cut))]


def train(
    network: Network,
    items: Sequence[Item],
    config: Training,
    setup: Setup,
    dev_score: Callable[[], float] | None = None,
    keep_best: bool = False,
) -> None:
    """Train the network in place. `config` must have no `auto` left in it."""
    assert config.epochs
    assert config.batch_size
    device, epochs, size = network.device, config.epochs, config.batch_size
    if config.freeze_embeddings:
        network.encoder.get_input_embeddings().requires_grad_(False)
    lengths = np.array([len(item["pieces"]) for item in items])
    per_epoch = math.ceil(len(items) / size)
    total = per_epoch * epochs
    rising = config.warmup * total
    tell(f"Training on {len(items):,} inputs for {epochs} epochs in batches of {size} ({device}).")
    with _side_stream(device), advising_on_memory():
        stepper = Stepper(network, config)
        checkpoint = Checkpoint(
            setup.checkpoints and setup.checkpoints / "checkpoint.safetensors", stepper
        )
        position = checkpoint.restore()
        if first := position.step:
            tell(f"Resuming from step {first:,} of {total:,}.")
        started = time.monotonic()
        with progress("Training", total, first) as advance:
            for epoch in range(first // per_epoch, epochs):
                network.train()
                losses = []
                chosen = batches(lengths, size, config.group_by_length, [setup.seed, epoch])
                for rows in chosen[position.step % per_epoch :]:
                    checkpoint.save_if_due(position)
                    step = position.step
                    share = min((step + 1) / (rising + 1), (total - step) / max(total - rising, 1))
                    batch = network.collate([items[at] for at in rows], 16 if device.is_cuda else 1)
                    losses.append(stepper.step(batch, min(share, 1), 1 / size))
                    position.step += 1
                    advance(1)
                loss = float(torch.stack(losses).mean())
                if not math.isfinite(loss):
                    checkpoint.discard()
                    raise refusal("the loss is no longer finite", "Try a lower `--set rate=`.")
                line = f"Epoch {epoch + 1}/{epochs}: loss {loss:.4f}"
                if dev_score and (keep_best or (epoch + 1) % math.ceil(epochs / 5) == 0):
                    _note_dev(position, dev_score(), checkpoint.weights if keep_best else [])
                    line += f", dev F1 {100 * position.dev_scores[-1]:.2f}"
                pace = (time.monotonic() - started) / (position.step - first)
                tell(f"{line}, {timedelta(seconds=round(pace * (total - position.step)))} left")
        for weight, best in zip(checkpoint.weights, position.best, strict=False):
            weight.data.copy_(best)
    if position.best:
        setup.facts["epoch chosen on dev"] = int(np.argmax(position.dev_scores)) + 1
    setup.facts.update(device=str(device), epochs=epochs, batch_size=size, rate=config.rate)
    if checkpoint.earlier_seconds:
        setup.facts["earlier seconds"] = checkpoint.earlier_seconds
    network.zero_grad()
    checkpoint.discard()


def _note_dev(position: Position, score: float, weights: Sequence[torch.Tensor]) -> None:
    """Record a dev score, and keep a copy of `weights` if it is the best so far."""
    if score > max(position.dev_scores, default=-1):
        position.best = [weight.detach().clone() for weight in weights]
    position.dev_scores.append(score)


@contextmanager
def _side_stream(device: Device) -> Iterator[None]:
    """CUDA graphs cannot be captured on the default stream."""
    if not device.is_cuda:
        yield
        return
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        yield
    torch.cuda.synchronize()
