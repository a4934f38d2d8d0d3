"""Dealing the hidden cards in proportion to the evidence.

Start from a fair deal that respects the voids, then keep offering to swap two hidden cards, and accept each swap
as often as the evidence favours it (the Metropolis rule).
"""

import math

import numpy as np

from fh_agents.counter.evidence import DISCARDS, PLACES, STOCK, Evidence, Odds, gather_evidence, hand_odds
from fh_env.core.bits import count, lowest
from fh_env.core.chance import below, pick_many, uniform
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.knowledge import unseen_cards
from fh_env.core.sampling import Ways, sample_table
from fh_env.core.table import AUCTION, MAX_SEATS, Rng, Table, Tables, copy_into

BATCH = 16  # Layouts from each fair deal.
SETTLING_SWAPS = 5  # For each hidden card, before the first layout is taken.


@large_kernel
def study(view: Table, ways: Ways, rng: Rng, scratch: Tables) -> Evidence:
    sample_table(view, ways, rng, scratch[0])
    return gather_evidence(scratch[0], view.viewer, scratch[1])


@large_kernel
def deal_layouts(view: Table, ways: Ways, evidence: Evidence, rng: Rng, layouts: Tables) -> None:
    """Fill `layouts` with full tables, good for playing on from but not for replaying."""
    start, unseen = layouts[0], unseen_cards(view, view.viewer)
    sample_table(view, ways, rng, start)
    piles, fits = np.zeros(PLACES, np.int64), np.zeros(PLACES, np.int64)
    piles[DISCARDS], piles[STOCK] = start.discards & unseen, unseen & ~start.discards
    for seat in range(view.rules.seats):
        piles[seat] = start.hands[seat] & unseen
        piles[STOCK] &= ~piles[seat]
        fits[seat] = _fit(view, evidence, seat, piles[seat])
    cards, places, n = np.empty(count(unseen), np.int64), np.empty(count(unseen), np.int64), 0
    for place in range(PLACES):
        pile = piles[place]
        while pile:
            cards[n], places[n], n = lowest(pile), place, n + 1
            pile &= pile - 1
    for i in range(len(layouts)):
        _shuffle(view, evidence, rng, cards, places, piles, fits, n * SETTLING_SWAPS if i == 0 else n)
        layout = layouts[i]
        if i:
            copy_into(start, layout)
        for seat in range(view.rules.seats):
            layout.hands[seat] = view.hands[seat] | piles[seat]
        layout.discards = view.discards | piles[DISCARDS]
        if view.phase == AUCTION:
            layout.kitty = pick_many(rng, piles[STOCK], view.rules.kitty_size)


@kernel
def _fit(view: Table, evidence: Evidence, place: int, pile: int) -> int:
    if place >= MAX_SEATS or not pile:
        return 0
    return hand_odds(view, place, pile | view.played[place], evidence.floors[place], evidence.ceilings[place])


@kernel
def _shuffle(
    view: Table, evidence: Evidence, rng: Rng, cards: Odds, places: Odds, piles: Odds, fits: Odds, swaps: int
) -> None:
    odds = evidence.odds
    for _ in range(swaps):
        i, j = below(rng, len(cards)), below(rng, len(cards))
        here, there, card, other = places[i], places[j], cards[i], cards[j]
        gain = odds[here, other] + odds[there, card] - odds[here, card] - odds[there, other]
        # The cards' own odds and the hands' fit are tested in turn, to spare the second, which is slow.
        if here == there or not _accept(gain, rng):
            continue
        both = 1 << card | 1 << other
        fit_here, fit_there = (
            _fit(view, evidence, here, piles[here] ^ both),
            _fit(view, evidence, there, piles[there] ^ both),
        )
        if _accept(fit_here + fit_there - fits[here] - fits[there], rng):
            cards[i], cards[j], fits[here], fits[there] = other, card, fit_here, fit_there
            piles[here] ^= both
            piles[there] ^= both


@kernel
def _accept(gain: int, rng: Rng) -> bool:
    return gain >= 0 or uniform(rng) < math.exp(gain / 100)
