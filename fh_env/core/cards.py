"""Cards as numbers: thirteen to a suit from two to ace, then the Joker.

The lookup arrays are indexed by trumps first, since trumps decide where the Joker and the left bower belong. Suits of
one colour are neighbours, so `suit ^ 1` is the other suit of that colour.
"""

import numpy as np

from fh_env.core.bits import highest, lowest
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import extract

SPADES, CLUBS, DIAMONDS, HEARTS, NO_TRUMPS = range(5)
NO_SUIT = NO_TRUMPS  # The Joker's suit in no-trumps.
SUITS = 4
STRAINS = 5
RANKS = 13
TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(RANKS)

JOKER = SUITS * RANKS
CARDS = JOKER + 1
ALL_CARDS = (1 << CARDS) - 1
JOKER_BIT = 1 << JOKER
JOKER_LEAD = CARDS  # `JOKER_LEAD + suit` is the action that leads the Joker as that suit.
HAND_SIZE = 10
"""Each seat is dealt this many cards, and a hand has this many tricks."""


def pack_from(black: int, red: int) -> int:
    """Return a pack: the Joker, and each suit from the rank given for its colour up to the ace."""
    cards = JOKER_BIT
    for suit, lowest_rank in enumerate((black, black, red, red)):
        for rank in range(lowest_rank, RANKS):
            cards |= 1 << (suit * RANKS + rank)
    return cards


def suit_order(trumps: int, suit: int) -> list[int]:
    """Return the cards that belong to `suit` under these trumps, lowest first."""
    printed = [suit * RANKS + rank for rank in range(RANKS)]
    if trumps == NO_TRUMPS or suit not in (trumps, trumps ^ 1):
        return printed
    right_bower = trumps * RANKS + JACK
    left_bower = (trumps ^ 1) * RANKS + JACK
    plain = [card for card in printed if card not in (right_bower, left_bower)]
    return [*plain, left_bower, right_bower, JOKER] if suit == trumps else plain


SUIT_CARDS = np.zeros((STRAINS, SUITS + 1), np.int64)  # [trumps, suit]; empty for NO_SUIT
SUIT_OF = np.full((STRAINS, CARDS), NO_SUIT, np.int64)  # [trumps, card]
ABOVE = np.zeros((STRAINS, CARDS), np.int64)  # [trumps, card]: the higher cards of its suit
BEATERS = np.zeros((STRAINS, CARDS), np.int64)  # [trumps, card]: the cards that take a trick from it
_HONOURS = np.zeros(STRAINS, np.int64)  # [trumps]: the Joker and the bowers, which rank out of their printed order
_UNDER_HONOURS = np.zeros((STRAINS, 8), np.int64)  # [trumps, some of those, packed]: the trumps that they outrank
# For a shift down by so many ranks, the cards that have come from their own suit.
_WITHIN_SUITS = tuple(
    (step, sum(1 << card for card in range(JOKER) if card % RANKS + step < RANKS)) for step in (1, 2, 4, 8)
)


def _fill_lookups(trumps: int) -> None:
    for suit in range(SUITS):
        for card in reversed(suit_order(trumps, suit)):
            SUIT_OF[trumps, card] = suit
            ABOVE[trumps, card] = SUIT_CARDS[trumps, suit]
            SUIT_CARDS[trumps, suit] |= 1 << card
    for card in range(JOKER):
        ruffs = 0 if SUIT_OF[trumps, card] == trumps else SUIT_CARDS[trumps, trumps]
        BEATERS[trumps, card] = ABOVE[trumps, card] | ruffs | JOKER_BIT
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
