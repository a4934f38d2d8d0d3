"""Cards that are equals: next to each other in their suit once the cards that are gone are set aside.

It cannot matter to the tricks which of them is played, so the networks always play the lowest.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Flags, Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import ABOVE, ALL_CARDS, CARDS, SUIT_CARDS, SUIT_OF
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import top_card
from fh_env.core.table import AUCTION, OVER, Table, Tables
from fh_env.core.turn import apply, choices, first_choice

_NO_CARD = -1


@kernel
def _in_play(table: Table) -> int:
    """Return the cards that, for all the seat to act knows, may still win or lose a trick."""
    return table.hands[table.to_act] | unseen_cards(table, table.to_act) | exposed_cards(table) | table.trick


@kernel
def _equal_below(table: Table, card: int, in_play: int) -> int:
    """Return the next card down if the seat to act holds it, and otherwise `_NO_CARD`."""
    suit = SUIT_CARDS[table.trumps, SUIT_OF[table.trumps, card]]
    lower = in_play & suit & ~ABOVE[table.trumps, card] & ~(1 << card)
    below = top_card(lower, table.trumps)
    if below >= 0 and has(table.hands[table.to_act], below):
        return below
    return _NO_CARD


@large_kernel
def distinct_choices(table: Table) -> int:
    """Return the set of `choices` of the seat to act, with only the lowest of any equals."""
    distinct = choices(table)
    if table.phase == AUCTION:
        return distinct
    in_play = _in_play(table)
    cards = distinct & ALL_CARDS
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        has_an_equal_below = _equal_below(table, card, in_play) != _NO_CARD
        distinct ^= int(has_an_equal_below) << card
    return distinct


@large_kernel
def distinct_masks(tables: Tables, where: Indices) -> Flags:
    """Flag, as `[n, action]`, the legal moves at each chosen table, with only the lowest of any equals."""
    masks = np.zeros((len(where), ACTION_COUNT), np.bool_)
    for n in range(len(where)):
        table = tables[where[n]]
        flag_moves(masks, n, first_choice(table), distinct_choices(table))
    return masks


@large_kernel
def legal_masks(tables: Tables, where: Indices) -> Flags:
    """Flag, as `[n, action]`, all the legal moves at each chosen table."""
    masks = np.zeros((len(where), ACTION_COUNT), np.bool_)
    for n in range(len(where)):
        table = tables[where[n]]
        flag_moves(masks, n, first_choice(table), choices(table))
    return masks


@kernel
def flag_moves(masks: Flags, row: int, first_action: int, moves: int) -> None:
    """Flag a set of moves in one row, where bit 0 stands for `first_action`."""
    while moves:
        masks[row, first_action + lowest(moves)] = True
        moves &= moves - 1


@large_kernel
def lowest_equal(table: Table, action: int) -> int:
    """Return the lowest card held that is this one's equal. Any other action stands for itself."""
    while action < CARDS:
        below = _equal_below(table, action, _in_play(table))
        if below == _NO_CARD:
            break
        action = below
    return action


@large_kernel
def lowest_equals(tables: Tables, where: Indices, actions: NDArray[np.int8]) -> Indices:
    """Return the `lowest_equal` of an action at each chosen table."""
    lowests = np.empty(len(where), np.int64)
    for n in range(len(where)):
        lowests[n] = lowest_equal(tables[where[n]], actions[n])
    return lowests


@large_kernel
def play_forced(table: Table, seats: int) -> bool:
    """Make the moves of a set of seats that involve no choice, and return whether one of them now has a choice."""
    while table.phase != OVER and has(seats, table.to_act):
        distinct = distinct_choices(table)
        if count(distinct) > 1:
            return True
        apply(table, first_choice(table) + lowest(distinct))
    return False


@large_kernel
def next_choices(tables: Tables, seats: Indices) -> Indices:
    """Call `play_forced` at every table, with its own set of seats, and return the tables that wait for a choice."""
    waiting = np.empty(len(tables), np.int64)
    found = 0
    for i in range(len(tables)):
        if play_forced(tables[i], seats[i]):
            waiting[found] = i
            found += 1
    return waiting[:found]
