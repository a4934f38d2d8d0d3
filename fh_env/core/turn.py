"""One turn in any phase, in terms of the 85 actions."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.auction import legal_calls, make_call
from fh_env.core.bids import ACTION_COUNT, FIRST_BID
from fh_env.core.bits import has
from fh_env.core.chance import pick
from fh_env.core.discard import discard, legal_discards
from fh_env.core.native.instructions import WORD, spread
from fh_env.core.native.jit import brief_kernel, kernel
from fh_env.core.play import legal_plays, play
from fh_env.core.table import AUCTION, DISCARD, PLAY, Rng, Table

REFUSED = -2


@kernel
def choices(table: Table) -> int:
    """Return the legal actions as a set. 85 do not fit in a word, so bit 0 stands for `first_choice`."""
    if table.phase == PLAY:
        return legal_plays(table)
    if table.phase == AUCTION:
        return legal_calls(table)
    return legal_discards(table) if table.phase == DISCARD else 0


@kernel
def first_choice(table: Table) -> int:
    """Return the action that bit 0 of `choices` stands for in this phase."""
    return FIRST_BID if table.phase == AUCTION else 0


@kernel
def is_legal(table: Table, action: int) -> bool:
    """Whether the seat to act may take an action. Any integer may be asked about."""
    choice = action - first_choice(table)
    return 0 <= choice < FIRST_BID and has(choices(table), choice)


@kernel
def random_action(table: Table, rng: Rng) -> int:
    """Return a uniformly chosen legal action."""
    return first_choice(table) + pick(rng, choices(table))


@kernel
def write_mask(table: Table, seat: int, mask: NDArray[np.int8]) -> None:
    """Write a seat's action mask. It is all zeros unless the seat is to act, or it would show the actor's cards."""
    legal = choices(table) if seat == table.to_act else 0
    spread_choices(legal, first_choice(table), mask)


@kernel
def spread_choices(legal: int, first: int, mask: NDArray[np.int8]) -> None:
    """Write the action mask for a set of `choices` whose bit 0 stands for the action `first`."""
    cards = 0 if first == FIRST_BID else legal
    calls = legal if first == FIRST_BID else 0
    tail = ACTION_COUNT - WORD  # The second word overlaps the first, to end where the mask does.
    spread(mask, 0, cards)
    spread(mask, tail, (cards >> tail) | (calls << (FIRST_BID - tail)))


@kernel
def apply(table: Table, action: int) -> None:
    """Make a legal move. A finished hand stays on the table until `next_hand`."""
    table.moves[table.move_count] = action
    table.movers[table.move_count] = table.to_act
    table.move_count += 1
    if table.phase == PLAY:
        play(table, action)
    elif table.phase == AUCTION:
        make_call(table, action - FIRST_BID)
    else:
        discard(table, action)


@brief_kernel
def attempt(table: Table, action: int) -> int:
    """Make a move and return the seat to act, or NOBODY if the hand is over. An illegal move returns REFUSED."""
    if not is_legal(table, action):
        return REFUSED
    apply(table, action)
    return table.to_act
