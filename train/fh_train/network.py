"""The policy network: up to three specialists, of which each decision needs only one.

So three cost no more to run than one, hold three times as much, and are spared the noise in each other's lessons.
"""

import copy
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from fh_env.core.jit import large_kernel
from fh_env.core.many import Indices
from fh_env.core.table import AUCTION, Tables, is_misere
from fh_train.specialist import Specialist

# The fields of play. With fewer specialists than fields, the last one takes the rest.
BIDDING, TRICKS, MISERES = range(3)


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
        """Each specialist's number, with the places in `where` that are its to decide, if there are any."""
        numbers = np.minimum(_fields(tables, where), self.shape.specialists - 1)
        for number in range(self.shape.specialists):
            if len(places := np.flatnonzero(numbers == number)):
                yield number, places

    def split(self, specialists: int) -> "Network":
        """A network that plays the same, with at least this many specialists."""
        network = copy.deepcopy(self)
        network.shape = self.shape._replace(specialists=max(specialists, self.shape.specialists))
        network.specialists.extend(copy.deepcopy(self[-1]) for _ in range(self.shape.specialists, specialists))
        return network

    @property
    def device(self) -> torch.device:
        return self[BIDDING].device


@large_kernel
def _fields(tables: Tables, where: Indices) -> Indices:
    fields = np.empty(len(where), np.int64)
    for n in range(len(where)):
        table = tables[where[n]]
        fields[n] = BIDDING if table.phase == AUCTION else MISERES if is_misere(table) else TRICKS
    return fields
