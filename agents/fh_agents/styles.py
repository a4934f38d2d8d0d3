"""Natural bidding: bids that show what they say, so that a person can partner the bidder and learn from it."""

import numpy as np
from numpy.typing import NDArray

from fh_env.agent import check_turn
from fh_env.core.arrays import as_tables
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID
from fh_env.core.bits import count, has
from fh_env.core.cards import ACE, JOKER_BIT, KING, NO_TRUMPS, RANKS, STRAINS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables
from fh_env.game import View
from fh_env.notation.names import action_index

TRUMPS_TO_NAME, HIGH_CARDS_TO_NAME, TO_RAISE = 4, 3, 2

_HIGH_CARDS = JOKER_BIT | sum(1 << suit * RANKS + rank for suit in range(SUITS) for rank in (KING, ACE))
# [strain]: the cards that a bid shows. The Joker and the left bower count as trumps.
_SHOWN = np.array([*(SUIT_CARDS[suit, suit] for suit in range(SUITS)), _HIGH_CARDS])


def is_natural(view: View, move: int | str) -> bool:
    """For the seat to act. A suit shows four trumps, no-trumps three of the aces, kings and Joker, and a raise two.

    Every other move is natural.
    """
    check_turn("is_natural", tables := as_tables(view.table))
    return not unnatural_bids(tables)[0, action_index(move)]


@large_kernel
def unnatural_bids(tables: Tables) -> NDArray[np.bool_]:
    """`[n, action]`, for the seat to act at each table."""
    unnatural = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    for n in range(len(tables)):
        table, seat = tables[n], tables[n].to_act
        partners = table.bids[seat ^ 2] if table.rules.sides < table.rules.seats else 0
        for strain in range(STRAINS if table.phase == AUCTION else 0):
            needed = HIGH_CARDS_TO_NAME if strain == NO_TRUMPS else TRUMPS_TO_NAME
            for bid in BID_OF[:, strain]:
                needed = TO_RAISE if has(partners, bid) else needed
            for bid in BID_OF[:, strain]:
                unnatural[n, FIRST_BID + bid] = count(table.hands[seat] & _SHOWN[strain]) < needed
    return unnatural
