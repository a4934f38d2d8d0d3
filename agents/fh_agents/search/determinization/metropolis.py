"""Dealing the hidden cards in proportion to any evidence, by the Metropolis rule.

Start from a fair deal that respects the voids, then keep offering to swap two hidden cards, and accept each swap
as often as the evidence favours it. Evidence is in hundredths of log odds.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.bits import count, lowest
from fh_env.core.chance import below, pick_many, uniform
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import generic_kernel, kernel, large_kernel
from fh_env.core.sampling import Ways, sample_table
from fh_env.core.table import AUCTION, MAX_SEATS, Rng, Table, Tables, copy_into

# The places where a hidden card can be: a seat's hand, or one of these.
DISCARDS = MAX_SEATS
STOCK = MAX_SEATS + 1
PLACES = STOCK + 1

SETTLING_SWAPS = 5  # For each hidden card, before the first deal is taken. Later deals are one swap a card apart.

Words = NDArray[np.int64]
Fit = Callable[[Table, Any, int, int], int]
"""A kernel from the view, the evidence, a place and its hidden cards, to how well those cards go together there."""


@generic_kernel
def deal_by_swaps(view: Table, ways: Ways, odds: Words, fit: Fit, evidence: Any, rng: Rng, deals: Tables) -> None:
    """Fill `deals` with full tables, which are good for playing on from but not for replaying.

    `odds[place, card]` is the evidence about single cards, and `fit` weighs a whole pile.
    """
    sample_table(view, ways, rng, deals[0])
    piles = hidden_piles(view, deals[0])
    cards, places = _spread_out(piles)
    fits = np.zeros(PLACES, np.int64)
    for place in range(PLACES):
        fits[place] = fit(view, evidence, place, piles[place])

    for n in range(len(deals)):
        swaps = len(cards) * (SETTLING_SWAPS if n == 0 else 1)
        for _ in range(swaps):
            i = below(rng, len(cards))
            j = below(rng, len(cards))
            here = places[i]
            there = places[j]
            card = cards[i]
            other = cards[j]
            # The cards' own odds and the piles' fit are tested in turn, to spare the second, which is slow.
            gain = odds[here, other] + odds[there, card] - odds[here, card] - odds[there, other]
            if here != there and _accept(gain, rng):
                both = (1 << card) | (1 << other)
                fit_here = fit(view, evidence, here, piles[here] ^ both)
                fit_there = fit(view, evidence, there, piles[there] ^ both)
                if _accept(fit_here + fit_there - fits[here] - fits[there], rng):
                    cards[i] = other
                    cards[j] = card
                    fits[here] = fit_here
                    fits[there] = fit_there
                    piles[here] ^= both
                    piles[there] ^= both
        if n > 0:
            copy_into(deals[0], deals[n])
        _lay(view, piles, rng, deals[n])


@large_kernel
def hidden_piles(view: Table, deal: Table) -> Words:
    """Return, by place, the set of the deal's cards that the view does not show."""
    unseen = unseen_cards(view, view.viewer)
    piles = np.zeros(PLACES, np.int64)
    piles[DISCARDS] = unseen & deal.discards
    piles[STOCK] = unseen & ~deal.discards
    for seat in range(view.rules.seats):
        piles[seat] = unseen & deal.hands[seat]
        piles[STOCK] &= ~piles[seat]
    return piles


@kernel
def _spread_out(piles: Words) -> tuple[Words, Words]:
    """Return each card of the piles, and its place."""
    total = 0
    for pile in piles:
        total += count(pile)
    cards = np.empty(total, np.int64)
    places = np.empty(total, np.int64)
    n = 0
    for place in range(PLACES):
        pile = piles[place]
        while pile:
            cards[n] = lowest(pile)
            places[n] = place
            n += 1
            pile &= pile - 1
    return cards, places


@kernel
def _lay(view: Table, piles: Words, rng: Rng, deal: Table) -> None:
    for seat in range(view.rules.seats):
        deal.hands[seat] = view.hands[seat] | piles[seat]
    deal.discards = view.discards | piles[DISCARDS]
    if view.phase == AUCTION:
        deal.kitty = pick_many(rng, piles[STOCK], view.rules.kitty_size)


@kernel
def _accept(gain: int, rng: Rng) -> bool:
    return gain >= 0 or uniform(rng) < math.exp(gain / 100)
