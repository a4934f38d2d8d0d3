"""The `beginner` bot: it bids on hope, grabs every trick it can, and remembers nothing."""

import numpy as np

from fh_agents.bots.reading import are_allies
from fh_agents.bots.scripted import ScriptedBot, choose_by, take_turns_by
from fh_env.core.auction import legal_calls
from fh_env.core.batched import Indices
from fh_env.core.bids import BID_OF, FIRST_BID, LOWEST_LEVEL, MISERE, PASS
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import (
    ABOVE,
    ACE,
    BEATERS,
    HAND_SIZE,
    JOKER,
    JOKER_BIT,
    KING,
    NINE,
    NO_TRUMPS,
    RANKS,
    SUIT_CARDS,
    SUIT_OF,
    SUITS,
    bowers,
)
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.table import AUCTION, DISCARD, Table, Tables, is_misere

_TWOS = sum(1 << suit * RANKS for suit in range(SUITS))
ACES, KINGS = _TWOS << ACE, _TWOS << KING
HIGH_CARDS = JOKER_BIT | sum(_TWOS << rank for rank in range(NINE + 1, RANKS))
HOPE = 2.0  # Tricks expected from partner and a kitty of three.
HOPE_FOR_EACH_KITTY_CARD = 0.25


@large_kernel
def beginner_action(table: Table, barred: int) -> int:
    hand, trumps = table.hands[table.to_act], table.trumps
    if table.phase == AUCTION:
        return _call(table, hand, legal_calls(table) & ~barred)
    if table.phase == DISCARD:
        return _extreme(hand, trumps, is_misere(table))
    legal = legal_plays(table)
    cards = legal & hand
    if not cards or (legal != cards and not is_misere(table)):
        return lowest(legal & ~hand)  # Lead the Joker at the first chance.
    beating = cards & BEATERS[trumps, table.winning_card]
    if is_misere(table):
        ducks = cards & ~beating if table.trick else 0
        return _extreme(ducks or cards, trumps, ducks != 0)
    if not table.trick:
        return _extreme(cards if table.to_act == table.declarer else cards & ~_trumps(trumps) or cards, trumps, True)
    if not beating or are_allies(table, table.to_act, table.winning_seat):
        return _extreme(cards, trumps, False)
    is_last = count(table.trick) == table.rules.seats - 1
    return _extreme(beating, trumps, not is_last and beating & SUIT_CARDS[trumps, table.led] != 0)


@kernel
def _trumps(trumps: int) -> int:
    return SUIT_CARDS[trumps, trumps]


@kernel
def _call(table: Table, hand: int, calls: int) -> int:
    """The cheapest bid in its best strain, for as long as its count allows. With only one call, the highest."""
    if has(calls, MISERE) and count(hand & HIGH_CARDS) <= 1:
        return FIRST_BID + MISERE
    best, most = NO_TRUMPS, count(hand & (ACES | KINGS | JOKER_BIT)) if hand & JOKER_BIT else 0.0
    for suit in range(SUITS):
        side = hand & ~_trumps(suit)
        tricks = 0.75 * count(hand ^ side) + 0.5 * count(hand & (JOKER_BIT | bowers(suit)))
        tricks += count(side & ACES) + 0.5 * count(side & KINGS)
        if tricks >= most:
            best, most = suit, tricks
    hope = HOPE + table.rules.discard_credit - (table.rules.sides == table.rules.seats)
    hope += HOPE_FOR_EACH_KITTY_CARD * (table.rules.kitty_size - 3)
    bids = 0
    for level in range(LOWEST_LEVEL, min(int(most + hope + 0.5), HAND_SIZE) + 1):
        bids |= calls & 1 << BID_OF[level - LOWEST_LEVEL, best]
    if not bids:
        return PASS
    return FIRST_BID + (highest(bids) if table.rules.one_round else lowest(bids))


@kernel
def _extreme(cards: int, trumps: int, high: bool) -> int:
    """The highest or the lowest of `cards`, with trumps above the other suits."""
    chosen, best = JOKER, -np.inf
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        height = -count(ABOVE[trumps, card]) + 2 * RANKS * (SUIT_OF[trumps, card] == trumps)
        if (height if high else -height) > best:
            chosen, best = card, height if high else -height
    return chosen


@kernel
def _choose(views: Tables, barred: int) -> Indices:
    return choose_by(beginner_action, barred, views)


@kernel
def _take_turns(tables: Tables, seats: Indices, barred: int) -> int:
    return take_turns_by(beginner_action, barred, tables, seats)


class Beginner(ScriptedBot):
    """A loose bidder whose play is naive but plausible."""

    def _choose(self, views: Tables) -> Indices:
        return _choose(views, self.barred)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return _take_turns(tables, seats, self.barred)
