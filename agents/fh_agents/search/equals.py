"""Cards that are equals: next to each other in their suit once the cards that are gone are set aside.

It cannot matter to the tricks which of them is played, so the networks always play the lowest.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import ABOVE, ALL_CARDS, CARDS, SUIT_CARDS, SUIT_OF, top_card
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, OVER, Table, Tables
from fh_env.core.turn import apply, choices, first_choice


@kernel
def _in_play(table: Table) -> int:
    return table.hands[table.to_act] | unseen_cards(table, table.to_act) | exposed_cards(table) | table.trick


@kernel
def _equal_below(table: Table, card: int, in_play: int) -> int:
    """The next card down if the seat to act holds it; otherwise -1."""
    suit = SUIT_CARDS[table.trumps, SUIT_OF[table.trumps, card]]
    below = top_card(in_play & suit & ~ABOVE[table.trumps, card] & ~(1 << card), table.trumps)
    return below if below >= 0 and has(table.hands[table.to_act], below) else -1


@large_kernel
def distinct_choices(table: Table) -> int:
    """`choices`, with only the lowest of any equals."""
    distinct = choices(table)
    if table.phase != AUCTION:
        cards, in_play = distinct & ALL_CARDS, _in_play(table)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            distinct ^= int(_equal_below(table, card, in_play) >= 0) << card
    return distinct


@large_kernel
def distinct_masks(tables: Tables, where: Indices) -> NDArray[np.bool_]:
    """`[n, action]`: the `distinct_choices` at each chosen table."""
    masks = np.zeros((len(where), ACTION_COUNT), np.bool_)
    for n in range(len(where)):
        distinct, first = distinct_choices(tables[where[n]]), first_choice(tables[where[n]])
        while distinct:
            masks[n, first + lowest(distinct)] = True
            distinct &= distinct - 1
    return masks


@large_kernel
def lowest_equal(table: Table, action: int) -> int:
    while action < CARDS and _equal_below(table, action, _in_play(table)) >= 0:
        action = _equal_below(table, action, _in_play(table))
    return action


@large_kernel
def play_forced(table: Table, seats: int) -> bool:
    """Make the moves of `seats` that involve no choice. Returns whether one of them now has a choice."""
    while table.phase != OVER and has(seats, table.to_act):
        distinct = distinct_choices(table)
        if count(distinct) > 1:
            return True
        apply(table, first_choice(table) + lowest(distinct))
    return False


@large_kernel
def next_choices(tables: Tables, seats: Indices) -> Indices:
    """`play_forced` at every table. Returns the tables that wait for a choice."""
    waiting, n = np.empty(len(tables), np.int64), 0
    for i in range(len(tables)):
        waiting[n] = i
        n += play_forced(tables[i], seats[i])
    return waiting[:n]


@large_kernel
def lowest_equals(tables: Tables, where: Indices, actions: NDArray[np.int8]) -> Indices:
    lowests = np.empty(len(where), np.int64)
    for n in range(len(where)):
        lowests[n] = lowest_equal(tables[where[n]], actions[n])
    return lowests
