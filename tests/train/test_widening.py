import pytest
import torch

from fh_agents.networks.compiled import probes
from fh_agents.networks.router import Shape
from fh_train import checkpoint
from fh_train import run as runs
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.models import contract
from fh_train.models.network import Network
from fh_train.models.widening import widened


@pytest.mark.parametrize("times", [2, 3])
def test_a_widened_network_plays_the_same_and_its_copies_learn_apart(times):
    torch.manual_seed(0)
    network, tables = Network(Shape("australian", 16, 2, 3)).eval(), probes("australian")
    wide = widened(network, times).eval()
    assert wide.shape.width == 16 * times
    torch.testing.assert_close(outputs := contract.run(wide, tables), contract.run(network, tables), atol=1e-4, rtol=0)
    outputs.logits.square().sum().backward()
    copies = wide[1].read_suit.weight.grad.unflatten(0, (16, times))
    assert not torch.allclose(copies[:, 0], copies[:, 1], rtol=0.1)


def test_a_run_is_widened_once_and_not_again_on_resuming(finished, smoke, quiet, tmp_path):
    runs.start(tmp_path, smoke.updated({"init": str(finished[0]), "widen": 2, "iterations": 1}), quiet)
    assert runs.resume(tmp_path, {"iterations": 2}, quiet).network.shape.width == 2 * smoke.width
    assert checkpoint.config_in(checkpoint.load(tmp_path)).width == 2 * smoke.width


def test_there_must_be_something_to_widen():
    with pytest.raises(ConfigError, match="widen needs an init"):
        Config(widen=2)
