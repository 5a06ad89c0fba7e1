"""The part of a neural system that is the same in all of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from mwebench_baselines.configs import Training
from mwebench_baselines.neural import loop
from mwebench_baselines.neural.device import choose_device
from mwebench_baselines.neural.network import Encoder, Head, Item, Network
from mwebench_baselines.system import Dev, Example, Setup, read_json, write_json

Config = TypeVar("Config", bound=Training)


class Neural(Generic[Config, Example]):
    """A subclass supplies `study`, `make_head`, `training_items` and `predict`."""

    keeps_best_epoch = False
    encoder: Encoder
    network: Network
    learnt: dict[str, Any]

    def __init__(self, config: Config, setup: Setup) -> None:
        self.config = config
        self.setup = setup
        self.device = choose_device(setup.device, config.precision)

    def study(self, train: Sequence[Example]) -> dict[str, Any]:
        """What is learnt by counting, such as the classes, as JSON."""
        return {}

    def make_head(self) -> Head:
        raise NotImplementedError

    def training_items(self, train: Sequence[Example]) -> list[Item]:
        raise NotImplementedError

    def settled(self, size: int) -> Config:
        """The configuration, with what was left to the data's size or the encoder decided."""
        return self.config

    def predict(self, examples: Sequence[Example]) -> Sequence[Any]:
        raise NotImplementedError

    def prepare(self, train: Sequence[Example]) -> list[Item]:
        """Build the untrained network, and the items to train it on."""
        torch.manual_seed(self.setup.seed)
        self.encoder = Encoder.load(self.config.encoder)
        self.learnt = self.study(train)
        self.network = Network(self.encoder, self.make_head(), self.device)
        return self.training_items(train)

    def fit(self, train: Sequence[Example], dev: Dev[Example] | None) -> None:
        items = self.prepare(train)
        score = (lambda: dev.score(self.predict(dev.examples))) if dev else None
        config = self.settled(len(train))
        loop.train(self.network, items, config, self.setup, score, self.keeps_best_epoch)

    def save(self, folder: Path) -> None:
        self.network.save(folder)
        write_json(folder / "learnt.json", self.learnt)

    def load(self, folder: Path) -> None:
        self.learnt = read_json(folder / "learnt.json")
        self.encoder = Encoder.load(str(folder / "encoder"))
        self.network = Network(self.encoder, self.make_head(), self.device)
        self.network.load_head(folder)
