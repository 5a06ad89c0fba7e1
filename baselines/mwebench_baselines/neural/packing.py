"""Run an encoder on a batch without its padding, which is a sixth of a CPU's work in training.

The batch's pieces go through the encoder as one long row. Only attention needs to know where
each sentence ends, so only there are they spread out into padded rows again.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface

from mwebench_baselines.neural.dropout import drop

_ATTENTION = "mwebench_packed"

# The CPU compiles and keeps a kernel for each shape, so the long row has one of a few lengths.
_LENGTH_MULTIPLE = 16


class Layout(NamedTuple):
    """Where pieces are: `packed` lists places in the flattened batch, `padded` in the long row."""

    mask: Tensor
    packed: Tensor
    padded: Tensor

    @staticmethod
    def of(mask: Tensor) -> "Layout":
        real = mask.flatten().nonzero()[:, 0]
        filled = functional.pad(real, (0, -len(real) % _LENGTH_MULTIPLE))
        return Layout(mask, filled, mask.flatten().cumsum(0) - 1)

    def pack(self, rows: Tensor) -> Tensor:
        """From [sentence, piece, ...] to [1, piece, ...]."""
        return rows.flatten(0, 1).index_select(0, self.packed)[None]

    def unpack(self, row: Tensor) -> Tensor:
        """From [1, piece, ...] to [sentence, piece, ...]. Padding repeats the last piece."""
        rows: Tensor = row.squeeze(0).index_select(0, self.padded).unflatten(0, self.mask.shape)
        return rows


def encode_packed(encoder: Any, batch: Mapping[str, Tensor], first_position: int) -> Tensor:
    """The last layer of a BERT or RoBERTa, as it would give it for the padded batch."""
    layout, pieces = Layout.of(batch["mask"]), batch["pieces"]
    positions = torch.arange(pieces.shape[1]).expand_as(pieces) + first_position
    has_types = encoder.config.type_vocab_size > 1 and "types" in batch
    usual, encoder.config._attn_implementation = encoder.config._attn_implementation, _ATTENTION
    try:
        output = encoder(
            input_ids=layout.pack(pieces),
            position_ids=layout.pack(positions),
            token_type_ids=layout.pack(batch["types"] if has_types else torch.zeros_like(pieces)),
            layout=layout,
        )
    finally:
        encoder.config._attn_implementation = usual
    return layout.unpack(output.last_hidden_state)


def _attend(
    module: Any, *inputs: Tensor, layout: Layout, dropout: float, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    query, key, value = (layout.unpack(part.transpose(1, 2)).transpose(1, 2) for part in inputs[:3])
    mask = layout.mask[:, None, None, :]
    if dropout:
        # torch's own attention has no quick way to do dropout on a CPU.
        scores = (query @ key.transpose(2, 3)).mul_(scaling).masked_fill_(~mask, -torch.inf)
        mixed = drop(scores.softmax(-1), dropout) @ value
    else:
        mixed = functional.scaled_dot_product_attention(query, key, value, mask, scale=scaling)
    return layout.pack(mixed.transpose(1, 2)), None


AttentionInterface.register(_ATTENTION, _attend)
