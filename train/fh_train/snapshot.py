"""A network frozen for play: in kernels where the processor allows, and otherwise in torch."""

import functools
from collections.abc import Callable

import numpy as np
import torch

from fh_agents.network.features import features_of
from fh_agents.network.forward import can_compile, compiled
from fh_agents.network.matrices import Matrix
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_env.threads import even_shares, share_out
from fh_train.network import Network
from fh_train.specialist import Specialist

_TORCH_CHUNK = 512  # Larger batches spill out of the processor's cache.
_WORTH_A_THREAD = 128  # tables


class Snapshot:
    """Take a new one whenever the weights change."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.is_compiled = network.device.type == "cpu" and can_compile(network.shape.width)
        self._specialists = [
            _in_kernels(network[number]) if self.is_compiled else functools.partial(_in_torch, network[number])
            for number in range(network.shape.specialists)
        ]

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table. Only those of legal actions mean anything."""
        logits = np.empty((len(where), ACTION_COUNT), np.float32)
        for number, places in self._network.referrals(tables, where):
            logits[places] = self._specialists[number](tables, where[places])
        return logits


def _in_torch(specialist: Specialist, tables: Tables, where: Indices) -> Matrix:
    chunks, logits = len(where) // _TORCH_CHUNK + 1 if specialist.device.type == "cpu" else 1, []
    with torch.inference_mode(), specialist.fast_arithmetic():
        for chunk in np.array_split(where, chunks):
            features = features_of(specialist.wiring, tables, chunk)
            by_slot = specialist.policy(*specialist.read(features)).float().cpu().numpy()
            logits.append(np.take_along_axis(by_slot, features.slots, 1))
    return np.concatenate(logits)


def _in_kernels(specialist: Specialist) -> Callable[[Tables, Indices], Matrix]:
    weights = {name: weight.numpy() for name, weight in specialist.state_dict().items()}
    forward = compiled(specialist.wiring, specialist.width, len(specialist.blocks), weights)

    def run(tables: Tables, where: Indices) -> Matrix:
        logits = np.empty((len(where), ACTION_COUNT), np.float32)
        threads = max(min(torch.get_num_threads(), len(where) // _WORTH_A_THREAD), 1)
        share_out(lambda share: forward(tables, where[share], logits[share]), even_shares(len(where), threads))
        return logits

    return run
