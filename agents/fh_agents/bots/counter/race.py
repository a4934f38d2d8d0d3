"""Which of `counter`'s options stay in the running."""

import math

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Flags, Indices
from fh_env.core.native.jit import kernel, large_kernel

# In standard errors of the difference between two options:
BEATEN = 2.0  # this far behind the leader, an option leaves the race;
DOUBT = 0.5  # and it must finish this far ahead of `club`'s move to be made instead.

Worths = NDArray[np.float64]  # [option, deal]


@large_kernel
def survivors(clubs_move: int, fewest: int, samples: int, moves: Indices, worths: Worths) -> Flags:
    """Flag the moves that stay in the running: all until they have met `fewest` deals, and one after `samples`.

    `clubs_move` has the benefit of the doubt, unless it has already dropped out.
    """
    kept = np.ones(len(moves), np.bool_)
    dealt = worths.shape[1]
    if dealt < min(fewest, samples):
        return kept

    leader = _leader(clubs_move, moves, worths)
    for option in range(len(moves)):
        if option == leader:
            continue
        allowed = BEATEN
        if moves[option] == clubs_move:
            allowed += DOUBT
        elif moves[leader] == clubs_move:
            allowed -= DOUBT
        behind, error = _gap(worths, leader, option)
        is_beaten = behind >= allowed * error
        kept[option] = not is_beaten and dealt != samples
    return kept


@kernel
def _leader(clubs_move: int, moves: Indices, worths: Worths) -> int:
    """Return the option that most clearly beats `club`'s move, or the first option if that has dropped out."""
    anchor = 0
    for option in range(len(moves)):
        if moves[option] == clubs_move:
            anchor = option
    leader = anchor
    most = 0.0
    for option in range(len(moves)):
        lead, error = _gap(worths, option, anchor)
        if moves[anchor] == clubs_move:
            lead -= DOUBT * error
        if lead > most:
            leader = option
            most = lead
    return leader


@kernel
def _gap(worths: Worths, option: int, other: int) -> tuple[float, float]:
    """Return the mean by which one option beats another, and its standard error."""
    deals = worths.shape[1]
    total = 0.0
    squares = 0.0
    for deal in range(deals):
        gap = worths[option, deal] - worths[other, deal]
        total += gap
        squares += gap * gap
    return total / deals, math.sqrt(max(squares - total * total / deals, 0.0)) / deals
