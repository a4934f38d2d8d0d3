"""The moves worth simulating."""

import numpy as np

from fh_agents.bots.club.bidding import chances_of_bids, worth_of_bid
from fh_agents.bots.club.bot import club_move
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.auction import legal_calls
from fh_env.core.batched import Indices
from fh_env.core.bids import BIDS, PASS_CALL
from fh_env.core.bits import count, has, highest, lowest, nth
from fh_env.core.cards import ABOVE, ALL_CARDS, JOKER, JOKER_BIT, SUIT_CARDS, SUIT_OF, SUITS, bottom_card
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.table import AUCTION, DISCARD, Table, is_misere
from fh_env.core.turn import first_choice

MOST_BIDS = 5
LONG_SHOT = 0.2  # Bids that `club` rates below this would mislead partner, whatever the playouts say.


@large_kernel
def options(weights: WeightsRecord, view: Table, barred: int) -> tuple[Indices, int]:
    """The actions in order, and which of them is `club`'s."""
    first = first_choice(view)
    usual = club_move(weights, view, barred) - first
    if view.phase == AUCTION:
        chosen = _calls(weights, view, legal_calls(view) & ~barred) | 1 << usual
    else:
        chosen = _discards(view) | 1 << usual if view.phase == DISCARD else _distinct_cards(view, usual)
    return np.array([first + nth(chosen, n) for n in range(count(chosen))]), first + usual


@kernel
def _calls(weights: WeightsRecord, view: Table, calls: int) -> int:
    """The pass, and the bids that `club` likes best."""
    worths = np.full(BIDS, -np.inf)
    for bid, chance in enumerate(chances_of_bids(weights, view, calls)):
        if chance >= LONG_SHOT:
            worths[bid] = worth_of_bid(weights, view, bid, chance)
    chosen = 1 << PASS_CALL
    for bid in range(BIDS):
        better = 0
        for other in range(BIDS):
            better += worths[other] > worths[bid]
        chosen |= (worths[bid] > -np.inf and better < MOST_BIDS) << bid
    return chosen


@kernel
def _discards(view: Table) -> int:
    """The lowest card of each side suit; in misère the Joker, or else the highest of each."""
    hand, trumps, chosen = view.hands[view.to_act], view.trumps, 0
    if is_misere(view) and has(hand, JOKER):
        return JOKER_BIT
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[trumps, suit]
        if cards and suit != trumps:
            chosen |= 1 << (highest(cards) if is_misere(view) else bottom_card(cards, trumps))
    return chosen


@kernel
def _distinct_cards(view: Table, usual: int) -> int:
    """One card from each run of equals."""
    legal, trumps = legal_plays(view), view.trumps
    others = unseen_cards(view, view.to_act) | exposed_cards(view) & ~view.hands[view.to_act] | view.trick
    chosen, rest = legal & ~ALL_CARDS, legal & ALL_CARDS
    while rest:
        card = usual if has(rest, usual) else lowest(rest)
        chosen |= 1 << card
        rest ^= 1 << card
        peers = rest & SUIT_CARDS[trumps, SUIT_OF[trumps, card]]
        while peers:
            peer = lowest(peers)
            peers ^= 1 << peer
            if not (ABOVE[trumps, card] ^ ABOVE[trumps, peer]) & others:
                rest ^= 1 << peer
    return chosen
