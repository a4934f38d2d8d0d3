"""The router: which of the built-in network's specialists makes each decision."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from fh_agents.networks.layers import Matrix
from fh_env.core.batched import Indices
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables, is_misere

# The fields of play. With fewer specialists than fields, the last one takes the rest.
BIDDING, TRICKS, MISERES = range(3)


class Shape(NamedTuple):
    """The size of the built-in network, and the preset whose cards and seats it is laid out for."""

    preset: str
    width: int
    blocks: int
    specialists: int = 1
    reads_rules: bool = False
    """Whether it is told the house options."""


def routes(specialists: int, tables: Tables, where: Indices) -> Iterator[tuple[int, Indices]]:
    """Yield each specialist's number with the places in `where` that are its to decide, if there are any."""
    numbers = np.minimum(_fields(tables, where), specialists - 1)
    for number in range(specialists):
        places = np.flatnonzero(numbers == number)
        if len(places):
            yield number, places


def prefix(number: int, specialists: int) -> str:
    """Return what the names of a specialist's weights start with in a tier's file."""
    return f"specialist_{number}." if specialists > 1 else ""


def weights_of(number: int, specialists: int, weights: Mapping[str, Matrix]) -> dict[str, Matrix]:
    """Return one specialist's share of a tier's weights, under the names that they have in torch."""
    start = f"{prefix(number, specialists)}network."
    return {name.removeprefix(start): weight for name, weight in weights.items() if name.startswith(start)}


@large_kernel
def _fields(tables: Tables, where: Indices) -> Indices:
    fields = np.empty(len(where), np.int64)
    for n in range(len(where)):
        table = tables[where[n]]
        if table.phase == AUCTION:
            fields[n] = BIDDING
        elif is_misere(table):
            fields[n] = MISERES
        else:
            fields[n] = TRICKS
    return fields
