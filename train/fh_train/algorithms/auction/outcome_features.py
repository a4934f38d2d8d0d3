"""What the outcome model sees of a table."""

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.features import NO_CARD
from fh_env.core.batched import Flags
from fh_env.core.bids import BID_OF, BIDS, LEVEL, LOWEST_LEVEL
from fh_env.core.bits import has
from fh_env.core.cards import JOKER, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.scoring import tricks_needed
from fh_env.core.table import MAX_SEATS, Table, Tables

PILES = MAX_SEATS + 1  # The seats from the declarer's, then the kitty.
TABLE_SIZE = BIDS + PILES + MAX_SEATS


@large_kernel
def features(tables: Tables, bots: Flags, cards: NDArray[np.int64]) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Return the features of each suit, and of the whole table.

    A suit's are, for each pile, the cards dealt to it from the top, and how many there are in unary.
    """
    places = cards.shape[2]
    suits = np.zeros((SUITS, len(tables), 2 * PILES * places), np.int8)
    whole = np.zeros((len(tables), TABLE_SIZE), np.int8)
    for n in range(len(tables)):
        table = tables[n]
        whole[n, _aim(table)] = 1
        for pile in range(PILES):
            held = 0
            if pile == MAX_SEATS:
                held = table.kitty
            elif pile < table.rules.seats:
                seat = (table.declarer + pile) % table.rules.seats
                held = table.dealt[seat]
                whole[n, BIDS + PILES + pile] = bots[n, seat]
            whole[n, BIDS + pile] = has(held, JOKER)
            if pile == 0:
                held |= table.kitty
            for row in range(SUITS):
                start = 2 * pile * places
                length = 0
                for place in range(places):
                    card = cards[table.trumps, row, place]
                    if card != NO_CARD and has(held, card):
                        suits[row, n, start + place] = 1
                        suits[row, n, start + places + length] = 1
                        length += 1
    return suits, whole


@kernel
def _aim(table: Table) -> int:
    """The bid that needs as many tricks as the contract does, once any credit for the discards is taken off."""
    if LEVEL[table.contract] == 0:
        return int(table.contract)
    return int(BID_OF[max(tricks_needed(table) - LOWEST_LEVEL, 0), table.trumps])
