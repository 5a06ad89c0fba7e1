"""Load pretrained models by name or from a folder, with one kind of error."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import transformers
from huggingface_hub import snapshot_download

from mwebench.base.faults import refusal
from mwebench.base.home import offline
from mwebench_baselines.revisions import cached_revision, split_revision

T = TypeVar("T")

# Loading a model that has only .bin weights would otherwise ask the Hub to convert it.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def pretrained(loader: Callable[..., T], name: str, setting: str, **options: Any) -> T:
    """Call a `from_pretrained` for the revision that `name` stands for.

    `setting` is the one that names the model, which an error tells the user to change.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model, wanted = split_revision(name)
    revision = cached_revision(name) or wanted
    try:
        return loader(model, revision=revision, local_files_only=offline(), **options)
    except Exception as error:  # The hub, safetensors and tokenizers each raise their own.
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        if offline() and not Path(name).is_dir():
            reason = "it is not on this machine, and MWEBENCH_OFFLINE forbids downloads"
        remedy = f"Name another model or a folder with `--set {setting}=NAME`"
        if "encoder" not in setting:
            remedy += f", or drop its features with `--set {setting}=off`"
        cause = f"the model {name} cannot be loaded ({reason.rstrip('.')})"
        raise refusal(cause, remedy + ".") from error


def check_model(name: str, setting: str) -> None:
    """Fail now, and not after training, if a model is not to be had."""
    pretrained(transformers.AutoConfig.from_pretrained, name, setting)


def fetch_model(name: str, setting: str) -> None:
    """Put a model's files in the cache. Old-style weights are taken only if it has no others."""
    wanted = ["*.json", "*.txt", "*.model", "*.spm", "*.safetensors"]
    if not Path(name).is_dir():
        folder = pretrained(snapshot_download, name, setting, allow_patterns=wanted)
        if not any(Path(str(folder)).glob("*.safetensors")):
            pretrained(snapshot_download, name, setting, allow_patterns=["*pytorch_model.bin"])
