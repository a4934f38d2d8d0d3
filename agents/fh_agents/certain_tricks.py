"""Tricks that no lie of the cards can take from a declarer, and the calls that would waste them."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.auction import is_inkle
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID, LOWEST_LEVEL, NO_BID
from fh_env.core.bits import count, has
from fh_env.core.cards import BEATERS, HAND_SIZE, JOKER, NO_TRUMPS, STRAINS, SUIT_CARDS, SUITS, top_card
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables


@large_kernel
def _winners(hand: int, out: int, strain: int, suit: int) -> int:
    """From the top of a suit. Once the others have none left, the rest are good too."""
    ours, theirs = hand & SUIT_CARDS[strain, suit], out & SUIT_CARDS[strain, suit]
    if not theirs:
        return count(ours)
    tops = count(ours & BEATERS[strain, top_card(theirs, strain)])
    return count(ours) if tops >= count(theirs) else tops


@large_kernel
def certain_tricks(hand: int, pack: int, strain: int) -> int:
    """Side suits count only when nothing can cut in: the trumps can be drawn, or in no-trumps the Joker is held."""
    out = pack & ~hand
    if strain == NO_TRUMPS and not has(hand, JOKER):
        return 0
    if strain != NO_TRUMPS:
        trumps = _winners(hand, out, strain, strain)
        if trumps < count(out & SUIT_CARDS[strain, strain]):
            return trumps
    tricks = 1 if strain == NO_TRUMPS else 0
    for suit in range(SUITS):
        tricks += _winners(hand, out, strain, suit)
    return tricks


@large_kernel
def underbids(tables: Tables) -> NDArray[np.bool_]:
    """`[n, action]`. When all others have passed, a seat with a certain contract bids that, or more in its strain.

    It may also try for more in a suit with six certain tricks: nine in no-trumps are often ten with trumps.
    """
    barred = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    for n in range(len(tables)):
        table = tables[n]
        if table.phase != AUCTION or table.contract != NO_BID or table.call_count < table.rules.seats - 1:
            continue
        tricks = np.array([certain_tricks(table.hands[table.to_act], table.rules.cards, s) for s in range(STRAINS)])
        most = tricks.max()
        if most >= LOWEST_LEVEL and not is_inkle(table, BID_OF[most - LOWEST_LEVEL, 0]):
            barred[n] = True
            for strain in range(STRAINS):
                is_solid_suit = strain != NO_TRUMPS and tricks[strain] >= LOWEST_LEVEL
                least = most if tricks[strain] == most else most + 1 if is_solid_suit else HAND_SIZE + 1
                for level in range(least, HAND_SIZE + 1):
                    barred[n, FIRST_BID + BID_OF[level - LOWEST_LEVEL, strain]] = False
    return barred
