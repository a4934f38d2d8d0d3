"""Making the built-in network wider without changing what it computes, as in Net2Net."""

import torch
from torch import Tensor

from fh_train.models.network import Network


def widened(network: Network, times: int) -> Network:
    """Each unit becomes several, which share out its outgoing weights."""
    wide = Network(network.shape._replace(width=times * network.shape.width))
    weights = network.state_dict()
    for name, wanted in wide.state_dict().items():
        weight = weights[name].repeat_interleave(len(wanted) // len(weights[name]), 0)
        weights[name] = weight if weight.shape == wanted.shape else _shared_out(weight, times)
    wide.load_state_dict(weights)
    return wide


def _shared_out(weight: Tensor, times: int) -> Tensor:
    """Unevenly, or the copies would get the same gradients and never come to differ."""
    noise = torch.randn(*weight.shape, times) * weight.std() / times**0.5
    return (weight[..., None] / times + noise - noise.mean(2, keepdim=True)).flatten(1)
