"""How many tricks a hand is worth."""

from fh_env.core.bits import count, has
from fh_env.core.cards import ACE, JACK, JOKER, KING, NO_TRUMPS, QUEEN, RANKS, SUIT_CARDS, SUITS
from fh_env.core.jit import kernel
from fh_env.core.table import Table


@kernel
def trick_count(table: Table, hand: int, strain: int) -> float:
    """The tricks that a declarer's side can expect, with an average kitty and partner."""
    alone = table.rules.sides == table.rules.seats
    if strain == NO_TRUMPS:
        tricks = 2.7 + 1.3 * has(hand, JOKER) - 0.6 * alone
    else:
        tricks = 2.7 + 0.6 * count(hand & SUIT_CARDS[strain, strain]) + 0.8 * has(hand, JOKER) - 0.9 * alone
        tricks += 0.55 * has(hand, strain * RANKS + JACK) + 0.35 * has(hand, (strain ^ 1) * RANKS + JACK)
        tricks += 0.2 * has(hand, strain * RANKS + ACE)
    for suit in range(SUITS):
        if suit != strain:
            ranks = hand >> suit * RANKS
            tricks += (0.9 if strain == NO_TRUMPS else 0.65) * has(ranks, ACE)
            tricks += (0.5 if strain == NO_TRUMPS else 0.3) * has(ranks, KING) + 0.15 * has(ranks, QUEEN)
    return tricks
