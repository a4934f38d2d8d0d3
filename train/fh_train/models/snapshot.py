"""A model frozen for play: in torch, or for the built-in network in kernels, which are about twice as fast."""

import functools
import warnings

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fh_agents.networks.compiled import CompiledNetwork, NotThisNetwork, probes
from fh_agents.networks.forward import can_compile
from fh_agents.networks.layers import Matrix
from fh_agents.search.equals import distinct_masks
from fh_env import ACTIONS, AgentWarning, View, Views
from fh_env.agent import check_turn
from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.native import amx
from fh_env.core.table import Tables
from fh_train.models import contract
from fh_train.models.network import Network

_CPU_CHUNK, _GPU_CHUNK = 512, 16_384  # Larger batches spill out of the processor's cache, or the card's memory.


@functools.cache
def _can_use_amx() -> bool:
    """Torch asks the system's leave."""
    return amx.IS_SUPPORTED and getattr(torch.cpu, "_init_amx", bool)()


def chunks(size: int, device: torch.device) -> list[slice]:
    most = _CPU_CHUNK if device.type == "cpu" else _GPU_CHUNK
    return [slice(start, start + most) for start in range(0, size, most)]


class Snapshot:
    """Take a new one whenever the weights change. As an agent it makes its likeliest move, as its tier will."""

    def __init__(self, model: nn.Module) -> None:
        self._model, self._device, self._compiled = model, contract.device_of(model), None
        if type(model) is Network and self._device.type == "cpu" and can_compile(model.shape.width):
            self._compiled = self._compile(model)

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table. Only those of legal actions mean anything."""
        if self._compiled is not None:
            return self._compiled.logits(tables, where, torch.get_num_threads())
        logits = np.empty((len(where), len(ACTIONS)), np.float32)
        self._model.eval()
        with torch.no_grad():
            for chunk in chunks(len(where), self._device):
                logits[chunk] = contract.run(self._model, take(tables, where[chunk])).logits.cpu().numpy()
        return logits

    def act(self, view: View) -> int:
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        check_turn("a model", views.tables)
        considered = distinct_masks(views.tables, np.arange(len(views)))
        actions, open_choice = considered.argmax(1), np.flatnonzero(considered.sum(1) > 1)
        logits = self.logits(views.tables, open_choice)
        actions[open_choice] = np.where(considered[open_choice], logits, -np.inf).argmax(1)
        return actions

    def _compile(self, network: Network) -> CompiledNetwork | None:
        preset, width, blocks, _ = network.shape
        weights = [{name: each.numpy() for name, each in own.state_dict().items()} for own in network.specialists]
        expected = self.logits(probes(preset), np.arange(len(probes(preset))))
        try:
            return CompiledNetwork(preset, width, blocks, weights, expected, _can_use_amx())
        except NotThisNetwork:
            slower = "the compiled forward pass does not compute what the network does, so rollouts run in torch"
            warnings.warn(slower, AgentWarning, stacklevel=2)
            return None
