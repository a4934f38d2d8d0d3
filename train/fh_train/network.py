"""The policy network: up to three specialists, of which each decision needs only one.

So three cost no more to run than one, hold three times as much, and are spared the noise in each other's lessons.
"""

import copy
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import nn

from fh_agents.network.referrals import BIDDING, referrals
from fh_env.core.many import Indices
from fh_env.core.table import Tables
from fh_train.specialist import Specialist


class Shape(NamedTuple):
    preset: str
    width: int
    blocks: int
    specialists: int = 1


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.specialists = nn.ModuleList(
            Specialist(shape.preset, shape.width, shape.blocks) for _ in range(shape.specialists)
        )

    def __getitem__(self, number: int) -> Specialist:
        specialist = self.specialists[number]
        assert isinstance(specialist, Specialist)
        return specialist

    def referrals(self, tables: Tables, where: Indices) -> Iterator[tuple[int, Indices]]:
        return referrals(self.shape.specialists, tables, where)

    def split(self, specialists: int) -> "Network":
        """A network that plays the same, with at least this many specialists."""
        network = copy.deepcopy(self)
        network.shape = self.shape._replace(specialists=max(specialists, self.shape.specialists))
        network.specialists.extend(copy.deepcopy(self[-1]) for _ in range(self.shape.specialists, specialists))
        return network

    @property
    def device(self) -> torch.device:
        return self[BIDDING].device
