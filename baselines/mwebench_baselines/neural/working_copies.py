"""Keep the 16-bit copies of an encoder's matrices, and their gradients, from step to step.

Autocast makes them anew at every step. On a CPU the system then has to hand over and clear
hundreds of megabytes each time, which takes a third of a step. The results are the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn


class WorkingCopies:
    """The optimiser changes the 32-bit weights, and the two passes read these copies."""

    def __init__(self, encoder: nn.Module, dtype: torch.dtype) -> None:
        self.layers = [
            layer
            for layer in encoder.modules()
            if isinstance(layer, nn.Linear) and layer.weight.requires_grad
        ]
        self.weights = [layer.weight for layer in self.layers]
        self.copies = [nn.Parameter(weight.detach().to(dtype)) for weight in self.weights]
        self.gradients = [torch.empty_like(weight) for weight in self.weights]
        for copy, weight, gradient in zip(self.copies, self.weights, self.gradients, strict=True):
            copy.register_post_accumulate_grad_hook(partial(_hand_over, weight, gradient))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Bring the copies up to date, and put them in the encoder for one forward pass."""
        for layer, copy, weight in zip(self.layers, self.copies, self.weights, strict=True):
            copy.data.copy_(weight.data)
            layer.weight = copy
        try:
            yield
        finally:
            for layer, weight in zip(self.layers, self.weights, strict=True):
                layer.weight = weight


def _hand_over(weight: Tensor, gradient: Tensor, copy: Tensor) -> None:
    """Give a weight the gradient that its copy has just received."""
    assert copy.grad is not None
    weight.grad = gradient.copy_(copy.grad)
    copy.grad = None
