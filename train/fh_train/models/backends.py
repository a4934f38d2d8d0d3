"""A torch model as a policy: run by torch, or for the built-in network by kernels, which are about twice as fast."""

import warnings
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn

from fh_agents.networks.compiled import KernelBackend, NotThisNetwork, probes
from fh_agents.networks.forward import can_compile
from fh_agents.networks.layers import Matrix
from fh_agents.networks.policy import Backend, Policy
from fh_env import ACTIONS, AgentWarning
from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_train.models import contract
from fh_train.models.network import Network

# Larger batches spill out of the processor's cache, or the card's memory.
_CPU_CHUNK = 512
_GPU_CHUNK = 16_384


def chunks(size: int, device: torch.device) -> list[slice]:
    """Slices that cut so many rows into batches of a good size for a device."""
    most = _CPU_CHUNK if device.type == "cpu" else _GPU_CHUNK
    return [slice(start, start + most) for start in range(0, size, most)]


class TorchBackend:
    """Runs any model that keeps the contract, in evaluation mode and without gradients."""

    def __init__(self, model: nn.Module) -> None:
        self._model = model

    @torch.no_grad()
    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """Return `[n, action]` logits for the seat to act at each chosen table."""
        logits = np.empty((len(where), len(ACTIONS)), np.float32)
        self._model.eval()
        for chunk in chunks(len(where), contract.device_of(self._model)):
            logits[chunk] = contract.run(self._model, take(tables, where[chunk])).logits.cpu().numpy()
        return logits


def policy_of(model: nn.Module, restrictions: Iterable[str] = (), lowest_of_equals: bool = True) -> Policy:
    """A model as a player that moves as its tier will. Make a new one whenever the weights change."""
    return Policy(_quickest_backend(model), restrictions, lowest_of_equals=lowest_of_equals)


def _quickest_backend(model: nn.Module) -> Backend:
    in_torch = TorchBackend(model)
    if type(model) is not Network or contract.device_of(model).type != "cpu" or not can_compile(model.shape.width):
        return in_torch
    weights = [{name: each.numpy() for name, each in own.state_dict().items()} for own in model.specialists]
    tables = probes(model.shape.preset)
    expected = in_torch.logits(tables, np.arange(len(tables)))
    try:
        return KernelBackend(model.shape, weights, expected, torch.get_num_threads())
    except NotThisNetwork:
        slower = "the compiled forward pass does not compute what the network does, so rollouts run in torch"
        warnings.warn(slower, AgentWarning, stacklevel=2)
        return in_torch
