"""Transpositions: lines of one deal that reach the same position need be played on only once.

Positions are the same if the cards still in play lie in the same order, whatever their ranks. About half of all
lines soon meet another. They may have shown the players different things on the way, and that difference is ignored.
"""

import numpy as np

from fh_env.core.arrays import take
from fh_env.core.batched import Indices
from fh_env.core.bits import has
from fh_env.core.cards import JOKER, NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import top_card
from fh_env.core.table import AUCTION, MAX_SEATS, NOBODY, OVER, Table, Tables

_MIX = np.uint64(0x9E3779B97F4A7C15)
_ON_THE_TABLE, _END_OF_SUIT = MAX_SEATS, MAX_SEATS + 1


class Transpositions:
    """Keeps track of where each line has been. A line is a row of the tables.

    `deals` has a number for each line, which is shared by those with the same cards and players.
    """

    def __init__(self, deals: Indices) -> None:
        self._deals = deals
        self._first_at: dict[int, int] = {}
        self._joined: dict[int, int] = {}

    def add_lines(self, deals: Indices) -> None:
        """Take on more lines, which follow the others in the tables."""
        self._deals = np.concatenate([self._deals, deals])

    def stop_repeats(self, tables: Tables, where: Indices) -> Indices:
        """Of these lines, stop each that stands where another has been, and return the rest."""
        keys = _keys(tables, where, self._deals)
        first_lines = map(self._first_at.setdefault, keys.tolist(), where.tolist())
        firsts = np.fromiter(first_lines, np.int64)
        is_repeat = (firsts != where) & (tables["phase"][where] != AUCTION)
        repeats = where[is_repeat]
        self._joined.update(zip(repeats.tolist(), firsts[is_repeat].tolist(), strict=True))
        tables["phase"][repeats] = OVER
        tables["to_act"][repeats] = NOBODY
        return where[~is_repeat]

    def finish(self, tables: Tables) -> None:
        """Once the others are over, give each stopped line the end of the one that it joined."""
        ends = np.arange(len(tables))
        ends[list(self._joined)] = list(self._joined.values())
        while (ends[ends] != ends).any():
            ends = ends[ends]
        tables[:] = take(tables, ends)


@large_kernel
def _keys(tables: Tables, where: Indices, deals: Indices) -> Indices:
    keys = np.empty(len(where), np.int64)
    for n in range(len(where)):
        keys[n] = _mixed(_key(tables[where[n]]), deals[where[n]])
    return keys


@kernel
def _key(table: Table) -> np.uint64:
    """A hash of the auction, the tricks so far and the cards that can still take one."""
    key = _mixed(_MIX, table.declarer | (table.to_act << 2) | (table.led << 4) | ((table.winning_seat + 1) << 7))
    for side in range(table.rules.sides):
        key = _mixed(key, table.tricks[side])
    live = 1 << table.winning_card if table.trick else 0
    for seat in range(table.rules.seats):
        key = _mixed(key, table.bids[seat])
        if seat != table.sitting_out:
            live |= table.hands[seat]
    for suit in range(SUITS):
        cards = live & SUIT_CARDS[table.trumps, suit]
        holders = _END_OF_SUIT
        while cards:
            card = top_card(cards, table.trumps)
            cards ^= 1 << card
            holders = (holders << 3) | _holder(table, card)
        key = _mixed(key, holders)
    if table.trumps == NO_TRUMPS and has(live, JOKER):
        holder = _holder(table, JOKER)  # What it may be led as depends on the play so far.
        voids = table.voids[holder] if holder != _ON_THE_TABLE else 0
        suits_led = table.suits_led if table.rules.joker_leads_new_suit else 0
        key = _mixed(key, holder | (voids << 3) | (suits_led << 7))
    return key


@kernel
def _holder(table: Table, card: int) -> int:
    for seat in range(table.rules.seats):
        if has(table.hands[seat], card):
            return seat
    return _ON_THE_TABLE


@kernel
def _mixed(key: np.uint64, number: int) -> np.uint64:
    key = (key ^ np.uint64(number)) * _MIX
    return key ^ (key >> np.uint64(32))
