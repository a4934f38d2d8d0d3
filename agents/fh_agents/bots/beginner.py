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
)
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.ranking import bowers
from fh_env.core.table import AUCTION, DISCARD, Table, Tables, is_misere

_TWOS = sum(1 << (suit * RANKS) for suit in range(SUITS))
ACES = _TWOS << ACE
KINGS = _TWOS << KING
HIGH_CARDS = JOKER_BIT | sum(_TWOS << rank for rank in range(NINE + 1, RANKS))

HOPE = 2.0  # The tricks that it expects from partner and a kitty of three.
HOPE_FOR_EACH_KITTY_CARD = 0.25

_NO_SETTINGS = 0


@large_kernel
def beginner_move(settings: int, table: Table) -> int:
    """Return `beginner`'s move for the seat to act. It has no settings."""
    hand = table.hands[table.to_act]
    if table.phase == AUCTION:
        return _call(table, hand)
    if table.phase == DISCARD:
        return _extreme(hand, table.trumps, is_misere(table))

    legal = legal_plays(table)
    cards = legal & hand
    joker_leads = legal & ~hand
    if joker_leads and (not cards or not is_misere(table)):
        return lowest(joker_leads)
    if is_misere(table):
        return _misere_card(table, cards)
    return _follow(table, cards) if table.trick else _lead(table, cards)


@kernel
def _call(table: Table, hand: int) -> int:
    """Make the cheapest bid in its best strain, for as long as its count allows. With only one call, the highest."""
    calls = legal_calls(table)
    if has(calls, MISERE) and count(hand & HIGH_CARDS) <= 1:
        return FIRST_BID + MISERE

    strain, tricks = _best_strain(hand)
    hope = HOPE + table.rules.discard_credit
    if table.rules.sides == table.rules.seats:
        hope -= 1  # It has no partner.
    hope += HOPE_FOR_EACH_KITTY_CARD * (table.rules.kitty_size - 3)
    top_level = min(int(tricks + hope + 0.5), HAND_SIZE)

    bids = 0
    for level in range(LOWEST_LEVEL, top_level + 1):
        bids |= calls & (1 << BID_OF[level - LOWEST_LEVEL, strain])
    if not bids:
        return PASS
    return FIRST_BID + (highest(bids) if table.rules.one_round else lowest(bids))


@kernel
def _best_strain(hand: int) -> tuple[int, float]:
    """Return the strain in which it counts most tricks, and how many. No-trumps needs the Joker."""
    best = NO_TRUMPS
    most = float(count(hand & (ACES | KINGS | JOKER_BIT))) if hand & JOKER_BIT else 0.0
    for suit in range(SUITS):
        trumps = hand & SUIT_CARDS[suit, suit]
        side_cards = hand & ~trumps
        tricks = 0.75 * count(trumps) + 0.5 * count(hand & (JOKER_BIT | bowers(suit)))
        tricks += count(side_cards & ACES) + 0.5 * count(side_cards & KINGS)
        if tricks >= most:
            best = suit
            most = tricks
    return best, most


@kernel
def _misere_card(table: Table, cards: int) -> int:
    """Duck as high as it can, or else play its lowest card."""
    ducks = cards & ~BEATERS[table.trumps, table.winning_card] if table.trick else 0
    if ducks:
        return _extreme(ducks, table.trumps, True)
    return _extreme(cards, table.trumps, False)


@kernel
def _lead(table: Table, cards: int) -> int:
    """Lead its highest card. Only the declarer leads trumps by choice."""
    side_cards = cards & ~SUIT_CARDS[table.trumps, table.trumps]
    if side_cards and table.to_act != table.declarer:
        return _extreme(side_cards, table.trumps, True)
    return _extreme(cards, table.trumps, True)


@kernel
def _follow(table: Table, cards: int) -> int:
    """Beat an enemy's card if it can: cheaply when it ruffs or plays last, and otherwise with its highest."""
    trumps = table.trumps
    winners = cards & BEATERS[trumps, table.winning_card]
    if not winners or are_allies(table, table.to_act, table.winning_seat):
        return _extreme(cards, trumps, False)
    is_last = count(table.trick) == table.rules.seats - 1
    follows_suit = winners & SUIT_CARDS[trumps, table.led] != 0
    return _extreme(winners, trumps, follows_suit and not is_last)


@large_kernel
def _extreme(cards: int, trumps: int, wants_highest: bool) -> int:
    """Return the highest or the lowest of some cards, with trumps above the other suits."""
    chosen = JOKER
    most = -np.inf
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        height = -count(ABOVE[trumps, card])
        if SUIT_OF[trumps, card] == trumps:
            height += 2 * RANKS
        merit = height if wants_highest else -height
        if merit > most:
            chosen = card
            most = merit
    return chosen


@kernel
def _choose(views: Tables) -> Indices:
    return choose_by(beginner_move, _NO_SETTINGS, views)


@kernel
def _take_turns(tables: Tables, seats: Indices) -> int:
    return take_turns_by(beginner_move, _NO_SETTINGS, tables, seats)


class Beginner(ScriptedBot):
    """A loose bidder whose play is naive but plausible."""

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move for a set of seats at each table until the turn passes on, and return the number of moves."""
        return _take_turns(tables, seats)

    def _choose(self, views: Tables) -> Indices:
        return _choose(views)
