"""Which revision of a pretrained model a name stands for. This module needs no torch.

A model on the hub can change under its name. `NAME@REVISION` asks for one revision, and a plain
name means the one in this machine's cache or, if there is none, the newest.
"""

from functools import cache
from pathlib import Path

from mwebench.base.home import offline


def split_revision(model: str) -> tuple[str, str | None]:
    """The name or folder, and the revision if one is given."""
    if Path(model).is_dir():
        return model, None
    name, _, revision = model.partition("@")
    return name, revision or None


def cached_revision(model: str) -> str | None:
    """The commit that this machine has for a model of the hub, if it has one."""
    if Path(model).is_dir():
        return None
    name, wanted = split_revision(model)
    try:
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(name, "config.json", revision=wanted)
    except (ImportError, ValueError):
        return None
    # The cache keeps each revision's files in a folder named after its commit.
    return Path(path).parent.name if isinstance(path, str) else None


def revision_of(model: str) -> str | None:
    """The commit that loading the model gives. None for a folder, or a model not to be had."""
    if (commit := cached_revision(model)) or offline() or Path(model).is_dir():
        return commit
    return _revision_on_hub(*split_revision(model))


@cache
def _revision_on_hub(name: str, wanted: str | None) -> str | None:
    try:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        return get_hf_file_metadata(hf_hub_url(name, "config.json", revision=wanted)).commit_hash
    except Exception:  # Loading the model meets the same error, and reports it with a remedy.
        return None


def pinned(model: str) -> str:
    """`NAME@COMMIT` for a model of the hub, and any other as it is."""
    revision = revision_of(model)
    return f"{split_revision(model)[0]}@{revision}" if revision else model
