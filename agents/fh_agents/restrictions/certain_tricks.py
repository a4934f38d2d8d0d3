"""Tricks that no lie of the cards can take from a declarer, and the calls that would waste them."""

import numpy as np

from fh_env.core.auction import is_inkle
from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT, BID_OF, FIRST_BID, LOWEST_LEVEL, NO_BID
from fh_env.core.bits import count, has
from fh_env.core.cards import BEATERS, HAND_SIZE, JOKER, NO_TRUMPS, STRAINS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import top_card
from fh_env.core.table import AUCTION, Table, Tables, is_misere


@large_kernel
def certain_tricks(hand: int, pack: int, strain: int) -> int:
    """Count the tricks that a declarer with this hand takes, however the rest of the pack lies.

    Side suits count only when nothing can cut in: the trumps can be drawn, or in no-trumps no other has the Joker.
    """
    outstanding = pack & ~hand
    if strain == NO_TRUMPS:
        if has(outstanding, JOKER):
            return 0
        tricks = int(has(hand, JOKER))
    else:
        trump_tricks = _winners(hand, outstanding, strain, strain)
        if trump_tricks < count(outstanding & SUIT_CARDS[strain, strain]):
            return trump_tricks
        tricks = 0
    for suit in range(SUITS):
        tricks += _winners(hand, outstanding, strain, suit)
    return tricks


@large_kernel
def declarers_certain_tricks(tables: Tables) -> Indices:
    """Count the certain tricks of the declarer at each table, who has the kitty too. A misère has none."""
    tricks = np.zeros(len(tables), np.int64)
    for n in range(len(tables)):
        table = tables[n]
        if not is_misere(table):
            held = table.dealt[table.declarer] | table.kitty
            tricks[n] = min(certain_tricks(held, table.rules.cards, table.trumps), HAND_SIZE)
    return tricks


@large_kernel
def _winners(hand: int, outstanding: int, strain: int, suit: int) -> int:
    """Count the tricks from the top of a suit. Once the others have none of it left, the rest are good too."""
    ours = hand & SUIT_CARDS[strain, suit]
    theirs = outstanding & SUIT_CARDS[strain, suit]
    if not theirs:
        return count(ours)
    tops = count(ours & BEATERS[strain, top_card(theirs, strain)])
    return count(ours) if tops >= count(theirs) else tops


@large_kernel
def underbids(tables: Tables) -> Flags:
    """Flag, as `[n, action]`, the calls that would waste a certain contract after all the others have passed.

    Such a seat bids that contract, or more in its strain. It may also try for more in a suit with six certain tricks,
    since nine in no-trumps are often ten with trumps.
    """
    barred = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    tricks = np.empty(STRAINS, np.int64)
    for n in range(len(tables)):
        table = tables[n]
        if not _have_all_others_passed(table):
            continue
        for strain in range(STRAINS):
            tricks[strain] = certain_tricks(table.hands[table.to_act], table.rules.cards, strain)
        most = tricks.max()
        if most < LOWEST_LEVEL or is_inkle(table, BID_OF[most - LOWEST_LEVEL, 0]):
            continue
        barred[n, FIRST_BID:] = True
        for strain in range(STRAINS):
            if tricks[strain] == most:
                least = most
            elif strain != NO_TRUMPS and tricks[strain] >= LOWEST_LEVEL:
                least = most + 1
            else:
                continue
            for level in range(least, HAND_SIZE + 1):
                barred[n, FIRST_BID + BID_OF[level - LOWEST_LEVEL, strain]] = False
    return barred


@kernel
def _have_all_others_passed(table: Table) -> bool:
    return table.phase == AUCTION and table.contract == NO_BID and table.call_count >= table.rules.seats - 1
