"""Who holds the cards that the seat to act cannot see: the label for a network's beliefs."""

import numpy as np

from fh_env.core.batched import Indices
from fh_env.core.bits import has
from fh_env.core.cards import CARDS
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import Tables

SEEN = -100  # In place of a holder. Torch's losses skip this value.


@large_kernel
def holders_of(tables: Tables) -> Indices:
    """Return each card's holder at each table: how many seats left of the seat to act, 0 for nobody, or SEEN."""
    holders = np.empty((len(tables), CARDS), np.int64)
    for n in range(len(tables)):
        table = tables[n]
        unseen = unseen_cards(table, table.to_act)
        for card in range(CARDS):
            holders[n, card] = 0 if has(unseen, card) else SEEN
        for step in range(1, table.rules.seats):
            held = unseen & table.hands[(table.to_act + step) % table.rules.seats]
            for card in range(CARDS):
                holders[n, card] += step * has(held, card)
    return holders
