"""Save and restore training in mid-run, as safetensors."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from mwebench.base.files import replacing
from mwebench_baselines.neural.steps import Stepper

EVERY_SECONDS = 120.0


@dataclass
class Position:
    """How far training is. `best` has the weights of the best epoch, if one is being chosen."""

    step: int = 0
    dev_scores: list[float] = field(default_factory=list)
    best: list[Tensor] = field(default_factory=list)


class Checkpoint:
    """The weights, the optimiser and the random state, in one file. With no path, nothing.

    `earlier_seconds` is how long the training took that was restored.
    """

    def __init__(self, path: Path | None, stepper: Stepper) -> None:
        self.path = path
        self.stepper = stepper
        self.weights = stepper.encoder + stepper.head
        self.saved_at = self.started = time.monotonic()
        self.earlier_seconds = 0.0
        place = stepper.network.device.place
        self.generator: Any = torch if place.type == "cpu" else torch.get_device_module(place)
        self.generator_key = f"random.{place.type}"

    def save_if_due(self, position: Position) -> None:
        if not self.path or time.monotonic() - self.saved_at < EVERY_SECONDS:
            return
        tensors = {self.generator_key: self.generator.get_rng_state()}
        tensors |= {f"weight.{at}": weight.data for at, weight in enumerate(self.weights)}
        tensors |= {f"best.{at}": weight for at, weight in enumerate(position.best)}
        for at, weight in enumerate(self.weights):
            moments = self.stepper.optimiser.state.get(weight, {})
            tensors |= {f"optimiser.{at}.{name}": value for name, value in moments.items()}
        about = {
            "at": json.dumps([position.step, position.dev_scores]),
            "seconds": str(self.earlier_seconds + time.monotonic() - self.started),
        }
        with replacing(self.path) as scratch:
            save_file(tensors, scratch, about)
        self.saved_at = time.monotonic()

    def restore(self) -> Position:
        if not self.path or not self.path.is_file():
            return Position()
        with safe_open(self.path, "pt") as opened:
            step, dev_scores = json.loads(opened.metadata()["at"])
            self.earlier_seconds = float(opened.metadata().get("seconds", 0))
        tensors = load_file(self.path)
        for at, weight in enumerate(self.weights):
            weight.data.copy_(tensors[f"weight.{at}"])
        for key, value in tensors.items():
            if key.startswith("optimiser."):
                _, index, name = key.split(".")
                weight = self.weights[int(index)]
                self.stepper.optimiser.state[weight][name] = value.to(weight.device, copy=True)
        if self.generator_key in tensors:
            self.generator.set_rng_state(tensors[self.generator_key])
        best = [
            tensors[key].clone()
            for at in range(len(self.weights))
            if (key := f"best.{at}") in tensors
        ]
        return Position(step, dev_scores, best)

    def discard(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)
