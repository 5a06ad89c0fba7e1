"""The shared task's baseline: a fine-tuned encoder that classifies from its first token."""

import random
from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from mwebench.tasks.idiomaticity.dataset import Use
from mwebench_baselines.configs import BertConfig
from mwebench_baselines.neural.base import Neural
from mwebench_baselines.neural.network import Batch, Head, Item, Network
from mwebench_baselines.system import Dev, Verdict


class Classifier(Head):
    """A head that gives each input the log-odds of being literal."""

    def logits(self, hidden: Tensor, batch: Batch) -> Tensor:
        raise NotImplementedError

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        return {"literal": self.logits(hidden, batch).float().sigmoid()}

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            self.logits(hidden, batch).float(), batch["label"], batch.get("weight"), reduction="sum"
        )


def verdicts(network: Network, items: Sequence[Item]) -> list[Verdict]:
    """The verdict of a network with a `Classifier` head on each item, in order."""
    found = dict(network.outputs(items))
    return [Verdict.of(float(found[at]["literal"])) for at in range(len(items))]


class FirstTokenHead(Classifier):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(width, width), nn.Tanh(), nn.Dropout(0.1), nn.Linear(width, 1)
        )

    def logits(self, hidden: Tensor, batch: Batch) -> Tensor:
        return self.layers(hidden[:, 0])[:, 0]  # type: ignore[no-any-return]


class Bert(Neural[BertConfig, Use]):
    """Keeps the epoch with the best dev score, as published."""

    keeps_best_epoch = True

    def make_head(self) -> Head:
        head = FirstTokenHead(self.encoder.width)
        if self.encoder.pooler:
            head.layers[0].load_state_dict(self.encoder.pooler)
        return head

    def fit(self, train: Sequence[Use], dev: Dev[Use] | None) -> None:
        if 0 < self.config.downsample < len(train):
            train = random.Random(self.setup.seed).sample(train, self.config.downsample)
            self.setup.facts["rows after downsampling"] = len(train)
        super().fit(train, dev)

    def training_items(self, train: Sequence[Use]) -> list[Item]:
        labels = (np.array(use.label, np.float32) for use in train)
        return [
            {**item, "label": label} for item, label in zip(self._items(train), labels, strict=True)
        ]

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return verdicts(self.network, self._items(examples))

    def _items(self, uses: Sequence[Use]) -> list[Item]:
        config = self.config
        texts = [
            " ".join(filter(None, (use.previous, use.target, use.next)))
            if config.context
            else use.target
            for use in uses
        ]
        encoded = self.encoder.tokenizer(
            texts,
            [use.mwe for use in uses] if config.mwe else None,
            truncation=True,
            max_length=self.encoder.limit(config.max_pieces),
            return_token_type_ids=True,
        )
        pairs = zip(encoded["input_ids"], encoded["token_type_ids"], strict=True)
        return [{"pieces": np.array(pieces), "types": np.array(types)} for pieces, types in pairs]
