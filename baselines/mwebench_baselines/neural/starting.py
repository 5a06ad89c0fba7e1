"""Shortcuts that bring the first prediction sooner, and change no result."""

from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from mwebench_baselines.configs import MPNET, XLMR_BASE
from mwebench_baselines.revisions import split_revision

# transformers takes seconds to rebuild a tokenizer of 250,000 pieces. For these models, it
# arrives at one that splits as their tokenizer.json does.
_REBUILT_AS_PUBLISHED = {XLMR_BASE, MPNET}


def published_tokenizer(name: str) -> Any:
    """A model's tokenizer straight from its cached file, or None if that will not do."""
    model, revision = split_revision(name)
    if model not in _REBUILT_AS_PUBLISHED:
        return None
    path = try_to_load_from_cache(model, "tokenizer.json", revision=revision)
    if not isinstance(path, str):
        return None
    return transformers.PreTrainedTokenizerFast(
        tokenizer_file=path, pad_token="<pad>", split_special_tokens=True
    )


def cast_but_vocabulary(model: Any, dtype: torch.dtype) -> None:
    """As `model.to(dtype)`, but a piece's vector is cast only when it is looked up.

    Those vectors are most of a multilingual model, and stay on disk until they are used.
    """
    table = model.get_input_embeddings()
    vectors, table.weight = table.weight, None
    model.to(dtype)
    table.weight = vectors
    table.register_forward_hook(lambda module, pieces, found: found.to(dtype))
