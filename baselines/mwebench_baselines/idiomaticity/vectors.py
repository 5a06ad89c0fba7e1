"""What an untouched encoder makes of an expression, in its sentence and out of it."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.locating import locate, words_of
from mwebench_baselines.idiomaticity.cache import cached
from mwebench_baselines.neural.device import Device
from mwebench_baselines.neural.network import Batch, Encoder, Head, Item, Network
from mwebench_baselines.neural.starting import cast_but_vocabulary, published_tokenizer

Vectors = NDArray[np.float16]
Depths = Sequence[tuple[float, float]]
"""Bands of layers, each from one share of the encoder's depth to another."""

_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 150, 120
_MAX_PIECES = 256


class Passage(NamedTuple):
    """A text, and the characters of the first and the second half of an expression in it."""

    text: str
    halves: Sequence[Sequence[int]]


def halves(words: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
    """An odd word goes to the first half, and a lone word is both."""
    cut = (len(words) + 1) // 2
    return words[:cut], words[cut:] or words


def in_sentence(use: Use) -> Passage:
    """The words around the expression. One that is not in its sentence is put before it."""
    text = use.target
    if not (found := locate(use.mwe, text)):
        text = f"{use.mwe}. {text}"
        found = locate(use.mwe, text)
    parts = found.parts if found else [(0, len(use.mwe))]
    first, last = parts[0][0], parts[-1][1]
    start, end = max(first - _CHARACTERS_BEFORE, 0), last + _CHARACTERS_AFTER
    if start:
        start = max(start, text.find(" ", start, first) + 1)
    end = max(end, text.find(" ", end, end + _CHARACTERS_AFTER))
    places = [(half[0][0] - start, half[-1][1] - start) for half in halves(parts)]
    return Passage(text[start:end], places)


def out_of_sentence(mwe: str) -> list[Passage]:
    """Each half of the expression as a text of its own."""
    texts = map(" ".join, halves(words_of(mwe) or [mwe]))
    return [Passage(text, [(0, len(text))] * 2) for text in texts]


class _Bands(Head):
    """Averages the pooled vectors over each band of layers."""

    def __init__(self, depths: Depths, layers: int) -> None:
        super().__init__()
        # The embeddings are layer 0. A band has at least one layer, however shallow the encoder.
        ends = [(round(low * layers), max(round(high * layers), 1)) for low, high in depths]
        self.bands = [slice(min(low + 1, high), high + 1) for low, high in ends]

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        return {"vectors": torch.stack([hidden[band].mean(0) for band in self.bands], 1).half()}


class _EveryLayer(Network):
    def encode(self, batch: Batch) -> Tensor:
        """The pooled vectors: [layer, row, pool, width]."""
        layers, pools = self.run_encoder(batch, True).hidden_states, batch["pools"]
        with torch.autocast(self.device.place.type, enabled=False):
            return torch.stack([pools @ layer.float() for layer in layers])


class VectorReader:
    """Gives an encoder's vectors for passages. The model is loaded when it is first needed."""

    def __init__(self, name: str, setting: str, depths: Depths, device: Device) -> None:
        self.name, self.setting, self.depths, self.device = name, setting, depths, device

    def read(self, passages: Sequence[Passage]) -> Vectors:
        """[passage, band, pool, width]. The pools are each half, and all the other pieces."""
        encoder, network = self._loaded
        encoded = encoder.tokenizer(
            [passage.text for passage in passages],
            truncation=True,
            max_length=encoder.limit(_MAX_PIECES),
            return_offsets_mapping=True,
        )
        items = list(map(_item, passages, encoded["input_ids"], encoded["offset_mapping"]))
        found = dict(network.outputs(items))
        return np.stack([found[at]["vectors"] for at in range(len(items))])

    def read_cached(self, passages: Sequence[Passage]) -> Vectors:
        """The same through the disk cache, for training data that other runs will read too."""

        def compute(keys: list[str]) -> Vectors:
            return self.read([Passage(*json.loads(key)[0]) for key in keys])

        keys = [json.dumps([one, self.depths, str(self.device.dtype)]) for one in passages]
        return cached("reading", self.name, keys, compute)

    @cached_property
    def _loaded(self) -> tuple[Encoder, Network]:
        encoder = Encoder.load(self.name, self.setting, published_tokenizer(self.name))
        cast_but_vocabulary(encoder.model, self.device.dtype)
        head = _Bands(self.depths, encoder.model.config.num_hidden_layers)
        return encoder, _EveryLayer(encoder, head, self.device)


def _item(passage: Passage, pieces: list[int], offsets: list[tuple[int, int]]) -> Item:
    starts, ends = np.array(offsets).T
    is_text = ends > starts
    first, second = (is_text & (ends > start) & (starts < end) for start, end in passage.halves)
    pools = np.stack([first, second, is_text & ~first & ~second]).astype(np.float32)
    return {"pieces": np.array(pieces), "pools": pools / pools.sum(1, keepdims=True).clip(min=1)}
