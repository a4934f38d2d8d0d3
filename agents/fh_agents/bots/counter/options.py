"""The moves that `counter` thinks worth simulating."""

import numpy as np

from fh_agents.bots.club.bidding import chances_of_bids, worth_of_bid
from fh_agents.bots.club.bot import club_move
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.auction import legal_calls
from fh_env.core.batched import Indices
from fh_env.core.bids import BIDS, PASS_CALL
from fh_env.core.bits import count, has, highest, lowest, nth
from fh_env.core.cards import ABOVE, ALL_CARDS, JOKER, JOKER_BIT, SUIT_CARDS, SUIT_OF, SUITS
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.ranking import bottom_card
from fh_env.core.table import AUCTION, DISCARD, Table, is_misere
from fh_env.core.turn import first_choice

MOST_BIDS = 5
LONG_SHOT = 0.2  # Bids that `club` rates below this would mislead partner, whatever the playouts say.


@large_kernel
def options(weights: WeightsRecord, view: Table) -> tuple[Indices, int]:
    """Return the actions to simulate, in order, and `club`'s action, which is always among them."""
    first = first_choice(view)
    clubs_choice = club_move(weights, view) - first
    if view.phase == AUCTION:
        chosen = _calls(weights, view)
    elif view.phase == DISCARD:
        chosen = _discards(view)
    else:
        chosen = _distinct_cards(view, clubs_choice)
    chosen |= 1 << clubs_choice
    actions = np.array([first + nth(chosen, n) for n in range(count(chosen))])
    return actions, first + clubs_choice


@kernel
def _calls(weights: WeightsRecord, view: Table) -> int:
    """Return the pass, and the bids that `club` likes best."""
    chances = chances_of_bids(weights, view, legal_calls(view))
    worths = np.full(BIDS, -np.inf)
    for bid in range(BIDS):
        if chances[bid] >= LONG_SHOT:
            worths[bid] = worth_of_bid(weights, view, bid, chances[bid])

    chosen = 1 << PASS_CALL
    for bid in range(BIDS):
        better_bids = 0
        for other in range(BIDS):
            better_bids += worths[other] > worths[bid]
        if worths[bid] > -np.inf and better_bids < MOST_BIDS:
            chosen |= 1 << bid
    return chosen


@kernel
def _discards(view: Table) -> int:
    """Return the lowest card of each side suit. In misère return the Joker, or else the highest of each suit."""
    hand = view.hands[view.to_act]
    if is_misere(view) and has(hand, JOKER):
        return JOKER_BIT
    chosen = 0
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[view.trumps, suit]
        if cards and suit != view.trumps:
            card = highest(cards) if is_misere(view) else bottom_card(cards, view.trumps)
            chosen |= 1 << card
    return chosen


@kernel
def _distinct_cards(view: Table, clubs_card: int) -> int:
    """Return each lead of the Joker, and one card from each run of equals: `club`'s, in the run that has it."""
    trumps = view.trumps
    legal = legal_plays(view)
    others = unseen_cards(view, view.to_act) | (exposed_cards(view) & ~view.hands[view.to_act]) | view.trick
    chosen = legal & ~ALL_CARDS
    rest = legal & ALL_CARDS
    while rest:
        card = clubs_card if has(rest, clubs_card) else lowest(rest)
        chosen |= 1 << card
        rest ^= 1 << card
        same_suit = rest & SUIT_CARDS[trumps, SUIT_OF[trumps, card]]
        while same_suit:
            other = lowest(same_suit)
            same_suit ^= 1 << other
            between = ABOVE[trumps, card] ^ ABOVE[trumps, other]
            if not between & others:
                rest ^= 1 << other
    return chosen
