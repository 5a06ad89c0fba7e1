"""An encoder with a head, and the batches that they read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn

from mwebench.base.faults import refusal
from mwebench_baselines.neural.device import Device, advising_on_memory
from mwebench_baselines.neural.hub import pretrained
from mwebench_baselines.neural.packing import encode_packed
from mwebench_baselines.progress import progress

Item = Mapping[str, NDArray[Any]]
"""One input. `pieces` and `types` go to the encoder; the rest, padded with 0, to the head."""

Batch = dict[str, Tensor]

# These take a ready-made mask, and so run without waiting for the device.
_PLAIN_ENCODERS = {"bert", "camembert", "roberta", "xlm-roberta"}

# Their tokenizers know that a word starts only by the space before it.
_MARK_SPACES = {"roberta", "gpt2", "deberta", "longformer", "modernbert"}


class Head(nn.Module):
    """What a neural system supplies: outputs from the encoder's vectors, and a loss."""

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        raise NotImplementedError

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        """The loss summed over the batch."""
        raise NotImplementedError

    def perturb(self, batch: Batch) -> None:
        """Change a training batch before the encoder reads it."""


@dataclass(frozen=True)
class Encoder:
    """A pretrained model and its tokenizer.

    `pooler` has the weights of the layer that BERT pretrains on its first token.
    """

    model: Any
    tokenizer: Any
    pooler: Mapping[str, Tensor] | None

    @staticmethod
    def load(name: str, setting: str = "encoder", tokenizer: Any = None) -> "Encoder":
        """`name` is a folder or a model of the hub, which the setting called `setting` gave.

        `tokenizer` is the model's own, if that is loaded already.
        """
        load_model = transformers.AutoModel.from_pretrained
        model = pretrained(load_model, name, setting, dtype=torch.float32)
        # A corpus word spelt like a special token is just a word.
        options = {"split_special_tokens": True}
        if model.config.model_type in _MARK_SPACES:
            options["add_prefix_space"] = True
        if tokenizer is None:
            load_tokenizer = transformers.AutoTokenizer.from_pretrained
            tokenizer = pretrained(load_tokenizer, name, setting, **options)
        if model.config.is_encoder_decoder or tokenizer.pad_token_id is None:
            raise refusal(f"{name} is not an encoder like BERT", f"Give another as {setting}.")
        pooler = model.pooler.dense.state_dict() if model.config.model_type == "bert" else None
        if hasattr(model, "pooler"):
            model.pooler = None
        return Encoder(model, tokenizer, pooler)

    @staticmethod
    def load_for_tuning(name: str) -> "Encoder":
        """The same, with a space put before each word wherever the tokenizer needs one.

        The generic tokenizer, which ModernBERT has, stores `add_prefix_space` and never applies
        it. Set on the backend, it is saved with the model, so `load` splits as training did.
        """
        encoder = Encoder.load(name)
        if encoder.model.config.model_type in _MARK_SPACES:
            encoder.tokenizer.backend_tokenizer.pre_tokenizer.add_prefix_space = True
        return encoder

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @property
    def width(self) -> int:
        return int(self.model.config.hidden_size)

    @property
    def is_large(self) -> bool:
        return self.width >= 1024

    @property
    def first_position(self) -> int:
        """BERT's positions start at 0, and RoBERTa's after its padding index."""
        return int(getattr(getattr(self.model, "embeddings", None), "padding_idx", -1) + 1)

    def freeze_lowest(self, count: int) -> None:
        """Leave the embeddings and the lowest `count` layers out of training."""
        layers = self.model.config.num_hidden_layers
        if count >= layers:
            cause = f"frozen_layers leaves none of the encoder's {layers} layers to train"
            raise refusal(cause, f"Give {layers - 1} at most.")
        for name, weight in self.model.named_parameters():
            if depth_of(name, layers) <= count:
                weight.requires_grad_(False)

    def limit(self, wanted: int) -> int:
        """The most pieces in an input, a multiple of the lengths that batches are padded to."""
        positions = getattr(self.model.config, "max_position_embeddings", wanted)
        usable = (positions - self.first_position) // 16 * 16
        return int(min(wanted, usable, self.tokenizer.model_max_length))


class Network(nn.Module):
    """An encoder and a head on one device."""

    def __init__(self, encoder: Encoder, head: Head, device: Device) -> None:
        super().__init__()
        self.encoder = encoder.model
        self.tokenizer = encoder.tokenizer
        self.first_position = encoder.first_position
        self.head = head
        self.device = device
        config = encoder.model.config
        self.is_plain = config.model_type in _PLAIN_ENCODERS
        self.skips_padding = False
        self.has_types = getattr(config, "type_vocab_size", 0) > 1
        with advising_on_memory():
            self.to(device.place)

    def collate(self, items: Sequence[Item], multiple: int = 1) -> Batch:
        """Pad and move the items. `multiple` rounds up the length, to keep shapes few."""
        lengths = np.array([len(item["pieces"]) for item in items])
        length = -(-int(lengths.max()) // multiple) * multiple
        arrays: dict[str, NDArray[Any]] = {"mask": np.arange(length) < lengths[:, None]}
        paddings = {"pieces": (length, self.tokenizer.pad_token_id), "types": (length, 0)}
        for key in items[0]:
            arrays[key] = _padded([item[key] for item in items], *paddings.get(key, ()))
        return {key: self.device.move(torch.from_numpy(array)) for key, array in arrays.items()}

    def encode(self, batch: Batch) -> Tensor:
        """The last layer's vectors: [row, piece, width]."""
        if self.skips_padding:
            return encode_packed(self.encoder, batch, self.first_position)
        return self.run_encoder(batch).last_hidden_state  # type: ignore[no-any-return]

    def run_encoder(self, batch: Batch, every_layer: bool = False) -> Any:
        mask = batch["mask"]
        if self.is_plain:
            lowest = torch.finfo(self.device.dtype).min
            mask = (~mask[:, None, None, :]).to(self.device.dtype) * lowest
        types = {"token_type_ids": batch["types"]} if self.has_types and "types" in batch else {}
        return self.encoder(
            input_ids=batch["pieces"],
            attention_mask=mask if self.is_plain else mask.long(),
            output_hidden_states=every_layer,
            **types,
        )

    def outputs(self, items: Sequence[Item]) -> Iterator[tuple[int, Item]]:
        """The head's padded outputs for each item, with the item's index, in no set order."""
        self.eval()
        with progress("Predicting", len(items)) as advance:
            # Each batch is launched before the last is decoded, so the device does not wait.
            launched = chain(self._launched(items), [None])
            for (chosen, found, ready), _ in pairwise(launched):  # type: ignore[misc]
                if ready:
                    ready.synchronize()
                arrays = {key: value.numpy() for key, value in found.items()}
                for row, at in enumerate(chosen):
                    yield at, {key: array[row] for key, array in arrays.items()}
                advance(len(chosen))

    def _launched(self, items: Sequence[Item]) -> Iterator[tuple[list[int], Batch, Any]]:
        """For each batch: its items, its outputs, and on CUDA the event of their arrival."""
        cuda = self.device.is_cuda
        budget = 16_384 if cuda else 1024
        order = sorted(range(len(items)), key=lambda at: -len(items[at]["pieces"]))
        start = 0
        while start < len(order):
            length = len(items[order[start]]["pieces"])
            # Pair scores grow with the square of the length.
            chosen = order[start : start + max(1, budget // max(length, length**2 // 128))]
            with torch.no_grad(), advising_on_memory(), self.device.computing():
                batch = self.collate([items[at] for at in chosen])
                found = self.head(self.encode(batch), batch)
                found = {key: value.to("cpu", non_blocking=cuda) for key, value in found.items()}
            yield chosen, found, torch.cuda.current_stream().record_event() if cuda else None
            start += len(chosen)


def _padded(arrays: Sequence[NDArray[Any]], length: int = 0, padding: int = 0) -> NDArray[Any]:
    """The arrays as the rows of one, each filled up to the largest, and to at least `length`."""
    first = arrays[0]
    if first.ndim == 0:
        return np.array(arrays)
    shapes = np.array([array.shape for array in arrays])
    longest, *others = shapes.max(0).tolist()
    padded = np.full((len(arrays), max(longest, length), *others), padding, first.dtype)
    if first.ndim == 1:
        padded[np.arange(padded.shape[1]) < shapes] = np.concatenate(arrays)
    else:
        for row, array in zip(padded, arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
    return padded


def depth_of(weight_name: str, layers: int) -> int:
    """0 for a weight of the embeddings, 1 for the lowest layer's, and `layers` at the top."""
    if layer := re.search(r"(?:^|\.)layers?\.(\d+)\.", weight_name):
        return int(layer[1]) + 1
    return 0 if "embeddings" in weight_name else layers


def word_vectors(hidden: Tensor, places: Tensor) -> Tensor:
    """The vectors at each row's places: [batch, word, width]."""
    return hidden.gather(1, places[..., None].expand(-1, -1, hidden.shape[-1]))
