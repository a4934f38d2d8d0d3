"""From tricks to a score: ending a hand as if its contract had been played."""

import numpy as np

from fh_env.core.batched import Indices
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import MAX_SIDES, Table, Tables, side_of


@kernel
def score_tricks(table: Table, tricks: Indices) -> None:
    """End the hand at a table that has a contract, as if each side had taken `tricks[side]` in all."""
    for side in range(table.rules.sides):
        table.tricks[side] = tricks[side]
    score_hand(table)


@large_kernel
def settle(tables: Tables, tricks: Indices) -> None:
    """End the hand at each table as if the declarer's side had taken `tricks[n]`. Lone defenders share the rest."""
    by_side = np.empty(MAX_SIDES, np.int64)
    for n in range(len(tables)):
        table = tables[n]
        bidders = side_of(table, table.declarer)
        defending_sides = table.rules.sides - 1
        by_side[bidders] = tricks[n]
        for defender in range(defending_sides):
            side = (bidders + 1 + defender) % table.rules.sides
            by_side[side] = (HAND_SIZE - tricks[n] + defender) // defending_sides
        score_tricks(table, by_side)


@large_kernel
def score_all(tables: Tables) -> None:
    """End the hand at each table that has a contract, with the tricks that each side has now."""
    for n in range(len(tables)):
        score_hand(tables[n])
