"""An encoder with a head, and the batches that they read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mwebench.base.faults import refusal
from mwebench_baselines.neural.device import Device, advising_on_memory
from mwebench_baselines.neural.hub import pretrained
from mwebench_baselines.progress import progress

Item = Mapping[str, NDArray[Any]]
"""One input. `pieces` and `types` go to the encoder; the rest, padded with 0, to the head."""

Batch = dict[str, Tensor]

# These take a ready-made mask, and so run without waiting for the device.
_PLAIN_ENCODERS = {"bert", "camembert", "roberta", "xlm-roberta"}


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
    """`pooler` has the weights of the layer that BERT pretrains on its first token."""

    model: Any
    tokenizer: Any
    pooler: Mapping[str, Tensor] | None

    @staticmethod
    def load(name: str, setting: str = "encoder") -> "Encoder":
        model = pretrained(
            transformers.AutoModel.from_pretrained, name, setting, dtype=torch.float32
        )
        # A corpus word spelt like a special token is just a word.
        options = {"split_special_tokens": True}
        if model.config.model_type in {"roberta", "gpt2", "deberta", "longformer", "modernbert"}:
            options["add_prefix_space"] = True
        tokenizer = pretrained(transformers.AutoTokenizer.from_pretrained, name, setting, **options)
        if model.config.is_encoder_decoder or tokenizer.pad_token_id is None:
            raise refusal(f"{name} is not an encoder like BERT", f"Give another as {setting}.")
        pooler = model.pooler.dense.state_dict() if model.config.model_type == "bert" else None
        if hasattr(model, "pooler"):
            model.pooler = None
        return Encoder(model, tokenizer, pooler)

    @property
    def width(self) -> int:
        return int(self.model.config.hidden_size)

    @property
    def is_large(self) -> bool:
        return self.width >= 1024

    def limit(self, wanted: int) -> int:
        """The most pieces in an input, a multiple of the lengths that batches are padded to."""
        positions = getattr(self.model.config, "max_position_embeddings", wanted)
        # RoBERTa's positions start after its padding index.
        reserved = getattr(getattr(self.model, "embeddings", None), "padding_idx", -1) + 1
        return int(min(wanted, (positions - reserved) // 16 * 16, self.tokenizer.model_max_length))


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head, device: Device) -> None:
        super().__init__()
        self.encoder = encoder.model
        self.tokenizer = encoder.tokenizer
        self.head = head
        self.device = device
        config = encoder.model.config
        self.is_plain = config.model_type in _PLAIN_ENCODERS
        self.has_types = getattr(config, "type_vocab_size", 0) > 1
        with advising_on_memory():
            self.to(device.place)

    def collate(self, items: Sequence[Item], multiple: int = 1) -> Batch:
        """Pad and move the items. `multiple` rounds up the length, to keep shapes few."""
        lengths = np.array([len(item["pieces"]) for item in items])
        length = -(-int(lengths.max()) // multiple) * multiple
        arrays: dict[str, NDArray[Any]] = {"mask": np.arange(length) < lengths[:, None]}
        for key, first in items[0].items():
            column = [item[key] for item in items]
            if not first.ndim:
                arrays[key] = np.array(column)
                continue
            shape = map(max, zip(*(array.shape for array in column), strict=True))
            size = (length,) if key in {"pieces", "types"} else shape
            padding = self.tokenizer.pad_token_id if key == "pieces" else 0
            arrays[key] = padded = np.full((len(items), *size), padding, first.dtype)
            for row, array in enumerate(column):
                padded[row][tuple(map(slice, array.shape))] = array
        return {key: self.device.move(torch.from_numpy(array)) for key, array in arrays.items()}

    def encode(self, batch: Batch) -> Tensor:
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

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder / "encoder")
        self.tokenizer.save_pretrained(folder / "encoder")
        save_file(self.head.state_dict(), folder / "head.safetensors")

    def load_head(self, folder: Path) -> None:
        self.head.load_state_dict(load_file(folder / "head.safetensors"))


def word_vectors(hidden: Tensor, places: Tensor) -> Tensor:
    """The vectors at each row's places: [batch, word, width]."""
    return hidden.gather(1, places[..., None].expand(-1, -1, hidden.shape[-1]))
