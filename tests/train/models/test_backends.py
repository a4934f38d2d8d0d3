import numpy as np
import pytest
import torch

from fh_agents.networks.compiled import KernelBackend
from fh_agents.networks.router import Shape
from fh_env import PRESETS, AgentWarning, Batch
from fh_env.core.native import simd
from fh_train.models import backends
from fh_train.models.network import Network
from fh_train.models.specialist import Block

pytestmark = pytest.mark.skipif(not simd.IS_SUPPORTED, reason="the kernels need AVX2")


def backend_of(network):
    return backends.policy_of(network).backend


def positions(preset):
    batch = Batch(700, preset, seed=0, episode="hand")
    for _ in range(70):
        batch.step(batch.random_actions())
    return batch.tables, np.random.default_rng(0).permutation(700)[:601]


def scrambled_network(preset):
    """As made, every norm has gain 1 and bias 0, which would hide a mix-up between them."""
    torch.manual_seed(0)
    network = Network(Shape(preset, 32, 1, 3))
    for weight in network.parameters():
        weight.data += 0.05 * torch.randn_like(weight)
    return network


@pytest.mark.parametrize("preset", PRESETS)
def test_the_kernels_compute_what_torch_does(preset, monkeypatch):
    network, (tables, where) = scrambled_network(preset), positions(preset)
    compiled = backend_of(network)
    monkeypatch.setattr(simd, "IS_SUPPORTED", False)
    monkeypatch.setattr("fh_train.models.network._HAS_BFLOAT16", False)
    exact = backend_of(network)
    assert (type(compiled), type(exact)) == (KernelBackend, backends.TorchBackend)
    assert np.abs(compiled.logits(tables, where) - exact.logits(tables, where)).max() < 0.01


def test_threads_and_neighbours_change_no_logit():
    backend, (tables, where) = backend_of(scrambled_network("australian")), positions("australian")
    alone = np.concatenate([backend.logits(tables, where[n : n + 1]) for n in range(len(where))])
    backend.threads = 3
    assert (backend.logits(tables, where) == alone).all()
    assert backend.logits(tables, where[:0]).shape == (0, 85)


def test_an_edited_block_is_run_in_torch_with_a_warning(monkeypatch):
    usual = Block.forward
    monkeypatch.setattr(Block, "forward", lambda self, suits, table: usual(self, suits, table.tanh()))
    with pytest.warns(AgentWarning, match="rollouts run in torch"):
        assert type(backend_of(scrambled_network("australian"))) is backends.TorchBackend
