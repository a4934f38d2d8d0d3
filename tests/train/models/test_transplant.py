"""Starting one preset's network from another's."""

import pytest
import torch

from fh_agents.networks.router import Shape
from fh_env import Batch, Rules
from fh_train.models.network import Network
from fh_train.models.transplant import transplant


def logits(network, batch):
    with torch.no_grad():
        return network.eval()(*(torch.tensor(each).float() for each in (batch.observation, batch.action_mask)))[
            "logits"
        ]


@pytest.mark.parametrize("larger", ["american", "full_deck"])
def test_a_network_loses_nothing_on_its_way_through_a_larger_pack(larger):
    donor, batch = Network(Shape("australian", 8, 1, 2)), Batch(30, seed=0)
    for weight in donor.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    for _ in range(12):
        batch.step(batch.random_actions())
    moved = transplant(donor, Rules.of(larger))
    assert moved.shape.preset == larger
    assert torch.allclose(logits(transplant(moved, Rules()), batch), logits(donor, batch))
