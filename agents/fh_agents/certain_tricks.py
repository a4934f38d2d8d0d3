"""Tricks that no lie of the cards can take from a declarer, and the calls that would waste them."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.auction import is_inkle
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID, LOWEST_LEVEL, NO_BID, PASS_CALL
from fh_env.core.bits import count, flag, has
from fh_env.core.cards import BEATERS, HAND_SIZE, JOKER, NO_TRUMPS, STRAINS, SUIT_CARDS, SUITS, top_card
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Table, Tables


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
def underbid_calls(table: Table) -> int:
    """A set of calls. When all others have passed, a seat with a certain contract bids that, or more in its strain.

    It may also try for more in a suit with six certain tricks: nine in no-trumps are often ten with trumps.
    """
    if table.phase != AUCTION or table.contract != NO_BID or table.call_count < table.rules.seats - 1:
        return 0
    hand, most = table.hands[table.to_act], 0
    for strain in range(STRAINS):
        most = max(most, certain_tricks(hand, table.rules.cards, strain))
    if most < LOWEST_LEVEL or is_inkle(table, BID_OF[most - LOWEST_LEVEL, 0]):
        return 0
    barred = (2 << PASS_CALL) - 1
    for strain in range(STRAINS):
        tricks = certain_tricks(hand, table.rules.cards, strain)
        is_solid_suit = strain != NO_TRUMPS and tricks >= LOWEST_LEVEL
        least = most if tricks == most else most + 1 if is_solid_suit else HAND_SIZE + 1
        for level in range(least, HAND_SIZE + 1):
            barred ^= 1 << BID_OF[level - LOWEST_LEVEL, strain]
    return barred


@large_kernel
def underbids(tables: Tables) -> NDArray[np.bool_]:
    """`[n, action]`: the `underbid_calls` at each table."""
    barred = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    for n in range(len(tables)):
        flag(barred[n], FIRST_BID, underbid_calls(tables[n]))
    return barred
