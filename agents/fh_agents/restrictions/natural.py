"""Natural bidding: bids that show what they say, so that a person can partner the bidder and learn from it."""

import numpy as np

from fh_env.core.batched import Flags
from fh_env.core.bids import ACTION_COUNT, BID_OF, BIDS_IN, FIRST_BID
from fh_env.core.bits import count
from fh_env.core.cards import ACE, JOKER_BIT, KING, NO_TRUMPS, RANKS, STRAINS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, Table, Tables

TRUMPS_TO_NAME_A_SUIT = 4
HIGH_CARDS_TO_NAME_NO_TRUMPS = 3
CARDS_TO_RAISE = 2

_HIGH_CARDS = JOKER_BIT | sum(1 << (suit * RANKS + rank) for suit in range(SUITS) for rank in (KING, ACE))
# [strain]: the cards that a bid shows. The Joker and the left bower count as trumps.
_SHOWN = np.array([*(SUIT_CARDS[suit, suit] for suit in range(SUITS)), _HIGH_CARDS])


@large_kernel
def unnatural_bids(tables: Tables) -> Flags:
    """Flag, as `[n, action]`, the bids that show more than the seat to act at each table holds."""
    unnatural = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    for n in range(len(tables)):
        table = tables[n]
        if table.phase != AUCTION:
            continue
        for strain in range(STRAINS):
            held = count(table.hands[table.to_act] & _SHOWN[strain])
            if held < _cards_needed(table, strain):
                for bid in BID_OF[:, strain]:
                    unnatural[n, FIRST_BID + bid] = True
    return unnatural


@kernel
def _cards_needed(table: Table, strain: int) -> int:
    has_partner = table.rules.sides < table.rules.seats
    if has_partner and table.bids[table.to_act ^ 2] & BIDS_IN[strain]:
        return CARDS_TO_RAISE
    return HIGH_CARDS_TO_NAME_NO_TRUMPS if strain == NO_TRUMPS else TRUMPS_TO_NAME_A_SUIT
