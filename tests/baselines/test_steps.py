"""The shortcuts of a training step on the CPU compute what torch's own ways do."""

import copy

import pytest
import torch
import transformers

from mwebench_baselines.neural.dropout import drop, quicken_dropout
from mwebench_baselines.neural.packing import encode_packed
from mwebench_baselines.neural.working_copies import WorkingCopies
from tests import tiny


def bert(seed, **more):
    torch.manual_seed(seed)
    sizes = tiny.SIZES | {"num_hidden_layers": 2, "initializer_range": 0.3} | more
    config = transformers.BertConfig(vocab_size=50, **sizes)
    return transformers.BertModel(config, add_pooling_layer=False)


@pytest.mark.parametrize("share", [0.01, 0.1, 0.5, 0.9])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(share):
    torch.manual_seed(0)
    found = drop(torch.ones(1001, 403), share)
    assert found.unique().tolist() == pytest.approx([0, 1 / (1 - share)])
    dropped = (found == 0).flatten().float()
    # Four neighbours share one random number.
    for place in range(4):
        assert float(dropped[place::4].mean()) == pytest.approx(share, abs=0.006)
    assert float((dropped[1:] * dropped[:-1]).mean()) == pytest.approx(share**2, abs=0.006)


def test_dropout_is_off_in_prediction():
    model, pieces = bert(0).eval(), torch.arange(5, 15)[None]
    before = model(pieces).last_hidden_state
    quicken_dropout(model)
    assert torch.equal(model(pieces).last_hidden_state, before)
    assert not torch.equal(model.train()(pieces).last_hidden_state, before)


@pytest.mark.parametrize("seed", range(3))
def test_attention_in_training_is_that_of_transformers(seed):
    """The share is too small for anything to be dropped."""
    model = bert(seed, hidden_dropout_prob=0, attention_probs_dropout_prob=1e-9)
    mask = torch.arange(20) < torch.randint(1, 21, (5, 1))
    pieces = torch.randint(2, 50, mask.shape)
    found = encode_packed(model.train(), {"pieces": pieces, "mask": mask}, 0)
    expected = model.eval()(pieces, attention_mask=mask).last_hidden_state
    torch.testing.assert_close(found[mask], expected[mask], atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_working_copies_train_exactly_as_autocast_does(seed):
    plain = bert(seed).eval()
    ours = copy.deepcopy(plain)
    copies = WorkingCopies(ours, torch.bfloat16)
    optimiser = torch.optim.SGD([*plain.parameters(), *ours.parameters()], 0.1)
    for pieces in torch.randint(50, (3, 4, 10)):
        with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
            outputs = [plain(pieces)]
            with copies.in_use():
                outputs.append(ours(pieces))
        for output in outputs:
            output.last_hidden_state[..., 0].mean().backward()
        optimiser.step()
        optimiser.zero_grad()
    torch.testing.assert_close(ours.state_dict(), plain.state_dict(), atol=0, rtol=0)
