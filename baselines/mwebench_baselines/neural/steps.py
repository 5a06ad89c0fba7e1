"""One step of training. On CUDA the encoder and the optimiser are replayed as graphs."""

import warnings
from collections import Counter, defaultdict
from contextlib import nullcontext
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils import clip_grads_with_norm_, get_total_norm

from mwebench_baselines.configs import Training
from mwebench_baselines.neural.dropout import quicken_dropout
from mwebench_baselines.neural.network import Batch, Network, depth_of
from mwebench_baselines.neural.packing import encode_packed
from mwebench_baselines.neural.working_copies import WorkingCopies

_CLIP = 1.0


class _Graphs(NamedTuple):
    """The encoder's two passes for one shape of batch, and the tensors that they read and write."""

    inputs: Batch
    forward: torch.cuda.CUDAGraph
    hidden: Tensor
    gradient: Tensor
    backward: torch.cuda.CUDAGraph


def _groups(network: Network, config: Training) -> dict[tuple[float, bool], list[Tensor]]:
    """The trained weights, by their peak rate and by whether they decay."""
    assert config.rate is not None
    layers = network.encoder.config.num_hidden_layers
    groups: dict[tuple[float, bool], list[Tensor]] = defaultdict(list)
    for name, weight in network.named_parameters():
        if name.startswith("head."):
            peak = config.head_rate or config.rate
        else:
            peak = config.rate * (config.layer_decay or 1) ** (layers - depth_of(name, layers))
        if weight.requires_grad:
            groups[peak, weight.ndim > 1].append(weight)
    return groups


class Stepper:
    """Holds the optimiser, and updates the network from one batch at a time.

    A small model's GPU waits for Python to launch its kernels, and a graph launches them all
    at once. The head runs between two graphs as ordinary code, so it may be anything.
    """

    def __init__(self, network: Network, config: Training) -> None:
        self.network = network
        device = network.device
        self.graphed = device.is_cuda and network.is_plain and device.dtype != torch.float16
        self.packed = device.place.type == "cpu" and network.is_plain
        if self.packed:
            quicken_dropout(network.encoder)
        mixed_on_cpu = device.place.type == "cpu" and device.dtype != torch.float32
        self.copies = WorkingCopies(network.encoder, device.dtype) if mixed_on_cpu else None
        self.scaler = torch.amp.GradScaler(enabled=device.dtype == torch.float16)
        self.encoder, self.head = (
            [weight for weight in part.parameters() if weight.requires_grad]
            for part in (network.encoder, network.head)
        )
        groups = _groups(network, config)
        self.peaks = torch.tensor([peak for peak, _ in groups], device=device.place)
        # A graph reads the rates from the device, so there each is a view of one tensor.
        self.rates = self.peaks.clone()
        settings = [
            {
                "params": weights,
                "peak": peak,
                "lr": rate if self.graphed else peak,
                "weight_decay": config.weight_decay if decays else 0.0,
            }
            for ((peak, decays), weights), rate in zip(groups.items(), self.rates, strict=True)
        ]
        self.optimiser = torch.optim.AdamW(settings, fused=True, capturable=self.graphed)
        # The graphs read the head's gradients from fixed addresses.
        self.head_gradients = [torch.zeros_like(weight) for weight in self.head]
        for weight, gradient in zip(self.head, self.head_gradients, strict=True):
            weight.grad = gradient
        self.uses: Counter[torch.Size] = Counter()
        self.graphs: dict[torch.Size, _Graphs] = {}
        self.pool = torch.cuda.graph_pool_handle() if self.graphed else None

    def step(self, batch: Batch, rate_share: float, weight: float) -> Tensor:
        """Learn from a batch, with its summed loss multiplied by `weight`."""
        if self.graphed:
            torch.mul(self.peaks, rate_share, out=self.rates)
        else:
            for group in self.optimiser.param_groups:
                group["lr"] = group["peak"] * rate_share
        self.network.head.perturb(batch)
        shape = batch["pieces"].shape
        self.uses[shape] += 1
        # The first steps of a shape warm it up, and a rare shape is not worth capturing.
        if not self.graphed or self.uses[shape] <= 2:
            loss = self._head_backward(self._encode(batch), batch, weight)
            self._update()
            return loss
        if shape not in self.graphs:
            self.graphs[shape] = self._capture(batch)
        graphs = self.graphs[shape]
        for key, static in graphs.inputs.items():
            static.copy_(batch[key])
        graphs.forward.replay()
        hidden = graphs.hidden.detach().requires_grad_()
        loss = self._head_backward(hidden, batch, weight)
        graphs.gradient.copy_(hidden.grad)  # type: ignore[arg-type]
        graphs.backward.replay()
        return loss

    def _encode(self, batch: Batch) -> Tensor:
        copies = self.copies.in_use() if self.copies else nullcontext()
        with copies, self.network.device.computing(training=True):
            if self.packed:
                return encode_packed(self.network.encoder, batch, self.network.first_position)
            return self.network.encode(batch)

    def _head_backward(self, hidden: Tensor, batch: Batch, weight: float) -> Tensor:
        with self.network.device.computing(training=True):
            loss = self.network.head.loss(hidden, batch) * weight
        self.scaler.scale(loss).backward()
        return loss.detach()

    def _update(self) -> None:
        self.scaler.unscale_(self.optimiser)
        weights = self.encoder + self.head
        norm = get_total_norm([weight.grad for weight in weights if weight.grad is not None])
        # To look at the norm would make a GPU wait.
        if not norm.is_cpu or norm > _CLIP:
            clip_grads_with_norm_(weights, _CLIP, norm)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This instance was constructed with capturable")
            self.scaler.step(self.optimiser)
        self.scaler.update()
        torch._foreach_zero_(self.head_gradients)
        for weight in self.encoder:
            weight.grad = None

    def _capture(self, batch: Batch) -> _Graphs:
        inputs: Batch = {
            key: batch[key].clone() for key in ("pieces", "types", "mask") if key in batch
        }
        forward, backward = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
        # All shapes share one pool, since each forward is followed at once by its own backward.
        stream = torch.cuda.current_stream()
        with torch.cuda.graph(forward, self.pool, stream):
            hidden = self._encode(inputs)
        gradient = torch.zeros_like(hidden)
        with torch.cuda.graph(backward, self.pool, stream):
            hidden.backward(gradient)
            self._update()
        return _Graphs(inputs, forward, hidden.detach(), gradient, backward)
