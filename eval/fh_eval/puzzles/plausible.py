"""Rejection sampling: deals that fit a seat's view and make sense of the auction.

What a call promises is set down here as a card player would put it. The puzzles judge the networks, so their answers
must not rest on a network's idea of the auction, as the posterior sampler's deals do.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bids import FIRST_BID, LEVEL, PASS, STRAIN
from fh_env.core.bits import count
from fh_env.core.cards import ACE, JACK, JOKER_BIT, KING, NINE, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.chance import streams
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import bowers
from fh_env.core.sampling import count_ways, sample_table
from fh_env.core.table import AUCTION, TABLE, Rng, Table, Tables, is_misere, side_of
from fh_env.errors import DealError
from fh_env.game import View

_TRIES_EACH = 20_000


def _from_rank(lowest: int) -> int:
    return sum(1 << (suit * RANKS + rank) for suit in range(SUITS) for rank in range(lowest, RANKS))


_ACES = _from_rank(ACE)
_KINGS_UP = _from_rank(KING)
_JACKS_UP = _from_rank(JACK)
_NINES_UP = _from_rank(NINE)


def plausible_deals(view: View, samples: int, seed: int) -> Tables:
    """Deal so many whole games in which the others' calls and discards make sense, or raise `DealError` if none do."""
    tables = np.empty(samples, TABLE)
    if not _fill(view.table, count_ways(view.table), streams(seed), tables):
        raise DealError(f"no deal makes sense of the auction in {view}")
    return tables


@large_kernel
def _fill(view: Table, ways: NDArray[np.float64], rng: Rng, tables: Tables) -> bool:
    for i in range(len(tables)):  # noqa: SIM110 - A kernel cannot use all().
        if not _deal_one(view, ways, rng, tables[i]):
            return False
    return True


@kernel
def _deal_one(view: Table, ways: NDArray[np.float64], rng: Rng, table: Table) -> bool:
    for _ in range(_TRIES_EACH):
        sample_table(view, ways, rng, table)
        if _calls_make_sense(table, view.viewer) and _discard_makes_sense(table, view.viewer):
            return True
    return False


@kernel
def _calls_make_sense(table: Table, viewer: int) -> bool:
    is_opened = False
    for n in range(table.call_count):
        seat = table.movers[n]
        is_pass = table.moves[n] == PASS
        if seat != viewer:
            # The declarer is judged on the ten cards kept, which is all that matters to the play.
            hand = table.hands[seat] | table.played[seat]
            if is_pass and not is_opened and _would_open(hand):
                return False
            if not is_pass and not _justifies(hand, table.moves[n] - FIRST_BID, _is_raise(table, n)):
                return False
        if not is_pass:
            is_opened = True
    return True


@kernel
def _is_raise(table: Table, call: int) -> bool:
    """Say whether the partner of whoever made the bid with this number was the first of the two to name its strain."""
    seat = table.movers[call]
    strain = STRAIN[table.moves[call] - FIRST_BID]
    for n in range(call):
        bid = table.moves[n] - FIRST_BID
        is_our_bid = table.moves[n] != PASS and side_of(table, table.movers[n]) == side_of(table, seat)
        if is_our_bid and LEVEL[bid] and STRAIN[bid] == strain:
            return bool(table.movers[n] != seat)
    return False


@kernel
def _justifies(hand: int, bid: int, is_raise: bool) -> bool:
    strain = STRAIN[bid]
    if not LEVEL[bid]:
        return _suits_misere(hand)
    if strain == NO_TRUMPS:
        return count(hand & (_KINGS_UP | JOKER_BIT)) >= (2 if is_raise else 3)
    if is_raise:
        return count(hand & SUIT_CARDS[strain, strain]) >= 2
    return _is_biddable(hand, strain, 4 if LEVEL[bid] < 8 else 5)


@kernel
def _would_open(hand: int) -> bool:
    has_a_suit = False
    for suit in range(SUITS):
        has_a_suit |= _is_biddable(hand, suit, 5)
    return has_a_suit


@kernel
def _is_biddable(hand: int, suit: int, length: int) -> bool:
    return count(hand & SUIT_CARDS[suit, suit]) >= length and hand & (JOKER_BIT | bowers(suit)) != 0


@kernel
def _suits_misere(hand: int) -> bool:
    """Say whether a hand has a low card in every suit that it holds, few high cards, and no Joker."""
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[NO_TRUMPS, suit]
        if cards and not cards & ~_NINES_UP:
            return False
    return not hand & JOKER_BIT and count(hand & _JACKS_UP) <= 3


@kernel
def _discard_makes_sense(table: Table, viewer: int) -> bool:
    if table.phase == AUCTION or viewer == table.declarer or is_misere(table):
        return True
    return not table.discards & (SUIT_CARDS[table.trumps, table.trumps] | _ACES | JOKER_BIT)
