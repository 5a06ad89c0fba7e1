"""The part of a neural system that is the same in all of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from safetensors.torch import load_file, save_file

from mwebench_baselines.configs import Training
from mwebench_baselines.neural import loop, low_rank
from mwebench_baselines.neural.device import choose_device
from mwebench_baselines.neural.network import Encoder, Head, Item, Network
from mwebench_baselines.revisions import pinned
from mwebench_baselines.system import Dev, Example, Setup, read_json, write_json

Config = TypeVar("Config", bound=Training)


class Neural(Generic[Config, Example]):
    """A subclass supplies `study`, `make_head`, `training_items` and `predict`.

    Its folder has `learnt.json`, `head.safetensors` and the encoder. That is either whole, in
    `encoder/`, or a low-rank `update.safetensors` to the hub's model that `encoder.json` names.
    """

    keeps_best_epoch = False
    encoder: Encoder
    network: Network
    learnt: dict[str, Any]
    update: low_rank.Update | None = None

    def __init__(self, config: Config, setup: Setup) -> None:
        self.config = config
        self.setup = setup
        self.device = choose_device(setup.device, config.precision)

    def study(self, train: Sequence[Example]) -> dict[str, Any]:
        """What is learnt by counting, such as the classes, as JSON."""
        return {}

    def make_head(self) -> Head:
        """An untrained head that fits `self.encoder` and `self.learnt`."""
        raise NotImplementedError

    def training_items(self, train: Sequence[Example]) -> list[Item]:
        """The inputs, with the targets that the head's loss reads."""
        raise NotImplementedError

    def settled(self, size: int) -> Config:
        """The configuration, with each `auto` decided for `size` training examples."""
        return self.config

    def predict(self, examples: Sequence[Example]) -> Sequence[Any]:
        raise NotImplementedError

    def prepare(self, train: Sequence[Example]) -> list[Item]:
        """Build the untrained network, and return the items to train it on."""
        torch.manual_seed(self.setup.seed)
        self.encoder = Encoder.load_for_tuning(self.config.encoder)
        if self.config.rank:
            low_rank.attach(self.encoder.model, self.config.rank, self.device.dtype)
        if self.config.frozen_layers:
            self.encoder.freeze_lowest(self.config.frozen_layers)
        self.learnt = self.study(train)
        self.network = Network(self.encoder, self.make_head(), self.device)
        return self.training_items(train)

    def fit(self, train: Sequence[Example], dev: Dev[Example] | None) -> None:
        items = self.prepare(train)
        score = (lambda: dev.score(self.predict(dev.examples))) if dev else None
        config = self.settled(len(train))
        loop.train(self.network, items, config, self.setup, score, self.keeps_best_epoch)
        if config.rank:
            # From here on it predicts exactly as it will after saving and loading.
            weights = low_rank.learnt_weights(self.encoder.model)
            self._load_updated(low_rank.Update(pinned(config.encoder), weights))
            self.network = Network(self.encoder, self.network.head, self.device)

    def save(self, folder: Path) -> None:
        write_json(folder / "learnt.json", self.learnt)
        save_file(self.network.head.state_dict(), folder / "head.safetensors")
        # An encoder in a local folder may move or change, so the model keeps all of it.
        if self.update and not Path(self.update.encoder).is_dir():
            write_json(folder / "encoder.json", {"pretrained": self.update.encoder})
            save_file(self.update.weights, folder / "update.safetensors")
        else:
            self.encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        self.learnt = read_json(folder / "learnt.json")
        if (folder / "encoder.json").is_file():
            name = read_json(folder / "encoder.json")["pretrained"]
            self._load_updated(low_rank.Update(name, load_file(folder / "update.safetensors")))
        else:
            self.encoder = Encoder.load(str(folder / "encoder"))
        self.network = Network(self.encoder, self.make_head(), self.device)
        self.network.head.load_state_dict(load_file(folder / "head.safetensors"))

    def _load_updated(self, update: low_rank.Update) -> None:
        self.update = update
        self.encoder = Encoder.load_for_tuning(update.encoder)
        low_rank.merge(self.encoder.model, update.weights)
