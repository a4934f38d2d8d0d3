"""Which cards of a set rank highest and lowest, where trumps move the bowers and the Joker out of their order."""

import numpy as np

from fh_env.core.bits import highest, lowest
from fh_env.core.cards import ABOVE, JACK, JOKER, JOKER_BIT, NO_TRUMPS, RANKS, STRAINS, SUIT_CARDS, suit_order
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import extract

_HONOURS = np.zeros(STRAINS, np.int64)  # [trumps]: the Joker and the bowers, which rank out of their printed order
_UNDER_HONOURS = np.zeros((STRAINS, 8), np.int64)  # [trumps, some of those, packed]: the trumps that they outrank
# For a shift down by so many ranks, the cards that have come from their own suit.
_WITHIN_SUITS = tuple(
    (step, sum(1 << card for card in range(JOKER) if card % RANKS + step < RANKS)) for step in (1, 2, 4, 8)
)


def _fill_lookups(trumps: int) -> None:
    honours = suit_order(trumps, trumps)[-3:] if trumps != NO_TRUMPS else []
    for place, honour in enumerate(sorted(honours)):
        _HONOURS[trumps] |= 1 << honour
        outranked = SUIT_CARDS[trumps, trumps] & ~ABOVE[trumps, honour] & ~(1 << honour)
        _UNDER_HONOURS[trumps, [some for some in range(8) if some >> place & 1]] |= outranked


for _trumps in range(STRAINS):
    _fill_lookups(_trumps)


@kernel
def bowers(trumps: int) -> int:
    """Return the set of the two bowers, which is empty in no-trumps."""
    if trumps == NO_TRUMPS:
        return 0
    right_bower = trumps * RANKS + JACK
    left_bower = (trumps ^ 1) * RANKS + JACK
    return (1 << right_bower) | (1 << left_bower)


@kernel
def top_card(cards: int, trumps: int) -> int:
    """Return the highest of some cards of one suit, or -1 if there are none."""
    if cards & JOKER_BIT or not cards & bowers(trumps):
        return highest(cards)
    right_bower = cards & (1 << (trumps * RANKS + JACK))
    return highest(right_bower or cards & bowers(trumps))


@kernel
def bottom_card(cards: int, trumps: int) -> int:
    """Return the lowest of one or more cards of one suit."""
    plain = cards & ~bowers(trumps)
    if plain & ~JOKER_BIT or plain == cards:
        return lowest(plain)
    left_bower = cards & (1 << ((trumps ^ 1) * RANKS + JACK))
    return lowest(left_bower or cards)


@kernel
def masters(hand: int, out: int, trumps: int) -> int:
    """Return the cards in `hand` that nothing in `out` outranks in their own suit."""
    honours = _HONOURS[trumps]
    beaten = out & ~honours & ~JOKER_BIT
    for step, staying in _WITHIN_SUITS:  # Every rival spreads down its suit, in all four at once.
        beaten |= beaten >> step & staying
    beaten &= ~honours
    beaten |= _UNDER_HONOURS[trumps, extract(out, honours)]
    return hand & ~beaten
