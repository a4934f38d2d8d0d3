"""What the outcome model sees of a table."""

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.features import NO_CARD
from fh_env.core.batched import Flags
from fh_env.core.bids import BIDS
from fh_env.core.bits import has
from fh_env.core.cards import JOKER, SUITS
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import MAX_SEATS, Tables

PILES = MAX_SEATS + 1  # The seats from the declarer's, then the kitty.
TABLE_SIZE = BIDS + PILES + MAX_SEATS


@large_kernel
def features(tables: Tables, bots: Flags, cards: NDArray[np.int64]) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """For each suit and pile: the cards dealt to it, from the top, and how many, in unary."""
    places = cards.shape[2]
    suits = np.zeros((SUITS, len(tables), 2 * PILES * places), np.int8)
    whole = np.zeros((len(tables), TABLE_SIZE), np.int8)
    for n in range(len(tables)):
        table = tables[n]
        whole[n, table.contract] = 1
        for pile in range(PILES):
            seat = (table.declarer + pile) % table.rules.seats
            held = table.kitty if pile == MAX_SEATS else table.dealt[seat] * (pile < table.rules.seats)
            whole[n, BIDS + pile] = has(held, JOKER)
            if pile < table.rules.seats:
                whole[n, BIDS + PILES + pile] = bots[n, seat]
            held |= table.kitty * (pile == 0)
            for row in range(SUITS):
                start, length = 2 * pile * places, 0
                for place in range(places):
                    card = cards[table.trumps, row, place]
                    if card != NO_CARD and has(held, card):
                        suits[row, n, start + place] = suits[row, n, start + places + length] = 1
                        length += 1
    return suits, whole
