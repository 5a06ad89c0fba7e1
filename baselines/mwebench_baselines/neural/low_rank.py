"""Train a low-rank update (LoRA; Hu et al. 2022) in place of an encoder's own weights.

It trains faster and in less memory, and a few megabytes hold all that was learnt.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

# A layer's weight W becomes W + _SCALE * B @ A. Saved updates depend on this number.
_SCALE = 2
_A, _B = ".lora_A.weight", ".lora_B.weight"


class Update(NamedTuple):
    """The pretrained encoder, as `NAME@COMMIT` or a folder, and what training added to it."""

    encoder: str
    weights: dict[str, Tensor]


def attach(encoder: Any, rank: int, dtype: torch.dtype) -> None:
    """Freeze the encoder, and give each of its linear layers an update to train."""
    # peft takes seconds to import, and prediction does without it.
    import peft

    layers = {name: one for name, one in encoder.named_modules() if isinstance(one, nn.Linear)}
    config = peft.LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=list(layers))
    peft.inject_adapter_in_model(config, encoder)
    for name, layer in layers.items():
        # Frozen weights are cast once here, and not at every step.
        layer.to(dtype)
        encoder.get_submodule(name).cast_input_dtype_enabled = False


def learnt_weights(encoder: Any) -> dict[str, Tensor]:
    """Each trained layer's A and B under peft's names, in 16 bits."""
    return {
        name.replace(".default.", "."): weight.detach().to("cpu", torch.float16)
        for name, weight in encoder.named_parameters()
        if ".lora_" in name and weight.requires_grad
    }


def merge(encoder: Any, update: Mapping[str, Tensor]) -> None:
    """Add an update to the pretrained weights, so that prediction costs nothing more."""
    for name in (key.removesuffix(_A) for key in update if key.endswith(_A)):
        weight = encoder.get_submodule(name).weight.data
        weight.addmm_(update[name + _B].to(weight), update[name + _A].to(weight), alpha=_SCALE)
