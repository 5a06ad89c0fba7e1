"""Dropout that is four times as fast on a CPU, where torch draws each number on its own."""

import torch
from torch import Tensor, nn

_LEVELS = 1 << 16


def drop(values: Tensor, share: float) -> Tensor:
    """Zero a random `share` of the values, and scale up the rest so that the mean stays."""
    count = values.numel()
    # One draw of 64 bits decides about four values.
    bits = torch.empty(-(-count // 4), dtype=torch.int64).random_(-(1 << 63), None)
    draws = bits.view(torch.int16)[:count].view(values.shape)
    kept = draws >= round(share * _LEVELS) - _LEVELS // 2
    return values * kept.view(torch.uint8).to(values.dtype) * (1 / (1 - share))


class QuickDropout(nn.Dropout):
    """`drop` as a layer."""

    def forward(self, values: Tensor) -> Tensor:
        return drop(values, self.p) if self.training and self.p else values


def quicken_dropout(encoder: nn.Module) -> None:
    """Put a `QuickDropout` in the place of each of the encoder's dropout layers."""
    for name, layer in list(encoder.named_modules()):
        if type(layer) is nn.Dropout:
            encoder.set_submodule(name, QuickDropout(layer.p).train(layer.training))
