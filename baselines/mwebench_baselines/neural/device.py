"""Choose the device, and the precision that is fastest on it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from mwebench.base.faults import quoted, refusal

# cuDNN's attention plans each new shape for longer than a whole epoch of small data takes.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

# On a CPU, oneDNN compiles a kernel for each shape of matrix. It keeps 1,024, as does torch, and
# they lie among the freed tensors and stop that memory from being used again: gigabytes in all.
# A batch needs only the few that its layers share. Both limits are read at the first product.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")


@dataclass(frozen=True)
class Device:
    """Where a network runs, and the precision of its matrix products."""

    place: torch.device
    dtype: torch.dtype

    @property
    def is_cuda(self) -> bool:
        return self.place.type == "cuda"

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.place) if self.is_cuda else self.place.type.upper()
        return f"{name}, {str(self.dtype).removeprefix('torch.')}"

    @contextmanager
    def computing(self, training: bool = False) -> Iterator[None]:
        """Run in this precision. In training the weights change, so their casts are not kept."""
        mixed = self.dtype != torch.float32
        dtype = self.dtype if mixed else None
        with torch.autocast(self.place.type, dtype, mixed, not training), sdpa_kernel(_ATTENTION):
            yield

    def move(self, tensor: torch.Tensor) -> torch.Tensor:
        if self.is_cuda:
            return tensor.pin_memory().to(self.place, non_blocking=True)
        return tensor.to(self.place)


def choose_device(name: str = "auto", precision: str = "auto") -> Device:
    """The named device or, for `auto`, the first there is of CUDA, MPS and the CPU."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, there in available.items() if there)
    given = re.fullmatch(r"(cpu|mps|cuda)(?::(\d+))?", name.lower())
    if not given or not available[given[1]] or int(given[2] or -1) >= torch.cuda.device_count():
        usable = ", ".join(kind for kind, there in available.items() if there)
        raise refusal(f"there is no device {quoted(name)} here", f"Give auto or one of: {usable}.")
    place = torch.device(given[0])
    if given[2]:
        torch.cuda.set_device(place)
    return Device(place, _fastest(place) if precision == "auto" else torch.float32)


def _fastest(place: torch.device) -> torch.dtype:
    if place.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(place)[0] >= 8 else torch.float16
    # Without instructions for it, bfloat16 is slower than float32.
    native = place.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def advising_on_memory() -> Iterator[None]:
    """Turn running out of memory into an error that names the settings to lower."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        wording = re.search("out of memory|can't allocate memory", str(error))
        if not (wording or isinstance(error, torch.OutOfMemoryError | MemoryError)):
            raise
        raise refusal(
            "the device ran out of memory",
            "Try `--set batch_size=8`, `--set max_pieces=128`, a base encoder or `--device cpu`.",
        ) from error
