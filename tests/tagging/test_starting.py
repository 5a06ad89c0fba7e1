"""The shortcuts of loading change no result."""

import copy

import pytest
import torch
import transformers

from mwebench_baselines.configs import MPNET, XLMR_BASE
from mwebench_baselines.neural.starting import cast_but_vocabulary, published_tokenizer


def test_casting_late_gives_what_casting_everything_gives(encoder):
    model = transformers.AutoModel.from_pretrained(encoder)
    whole, pieces = copy.deepcopy(model).to(torch.bfloat16), torch.arange(5, 40)[None]
    cast_but_vocabulary(model, torch.bfloat16)
    assert model.get_input_embeddings().weight.dtype == torch.float32
    assert torch.equal(model(pieces).last_hidden_state, whole(pieces).last_hidden_state)


@pytest.mark.parametrize("name", [XLMR_BASE, MPNET])
def test_a_published_tokenizer_splits_as_the_rebuilt_one(name):
    if (published := published_tokenizer(name)) is None:
        pytest.skip(f"needs {name} in the cache")
    rebuilt = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True)
    texts = ["É uma “batata quente”.", " a  <mask> </s>\u200b 😀 ", "x " * 400]
    options = {"truncation": True, "max_length": 256, "return_offsets_mapping": True}
    assert dict(published(texts, **options)) == dict(rebuilt(texts, **options))
    assert published.pad_token_id == rebuilt.pad_token_id
