"""Scoring a contract without playing it."""

from fh_env.core.batched import Indices
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import large_kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import Tables, side_of


@large_kernel
def settle(tables: Tables, tricks: Indices) -> None:
    """As if the declarer's side took so many. Two lone defenders share the rest."""
    for n in range(len(tables)):
        table = tables[n]
        bidders, sides = side_of(table, table.declarer), table.rules.sides
        table.tricks[bidders] = tricks[n]
        for step in range(1, sides):
            table.tricks[(bidders + step) % sides] = (HAND_SIZE - tricks[n] + step - 1) // (sides - 1)
        score_hand(table)
