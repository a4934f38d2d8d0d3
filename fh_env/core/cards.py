"""Cards as numbers: thirteen to a suit from two to ace, then the Joker.

The lookup arrays are indexed by trumps first, since trumps decide where the Joker and the left bower belong. Suits of
one colour are neighbours, so `suit ^ 1` is the other suit of that colour.

This module has no kernel, so that rules and names can be checked before Numba is imported.
"""

import numpy as np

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


def _fill_lookups(trumps: int) -> None:
    for suit in range(SUITS):
        for card in reversed(suit_order(trumps, suit)):
            SUIT_OF[trumps, card] = suit
            ABOVE[trumps, card] = SUIT_CARDS[trumps, suit]
            SUIT_CARDS[trumps, suit] |= 1 << card
    for card in range(JOKER):
        ruffs = 0 if SUIT_OF[trumps, card] == trumps else SUIT_CARDS[trumps, trumps]
        BEATERS[trumps, card] = ABOVE[trumps, card] | ruffs | JOKER_BIT


for _trumps in range(STRAINS):
    _fill_lookups(_trumps)
