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
def survivors(usual: int, fewest: int, samples: int, moves: Indices, worths: Worths) -> Flags:
    """All stay until they have met `fewest` deals. `usual` is `club`'s move, which may have dropped out."""
    kept, dealt = np.ones(len(moves), np.bool_), worths.shape[1]
    if dealt < min(fewest, samples):
        return kept
    anchor = 0
    for option in range(len(moves)):
        anchor = option if moves[option] == usual else anchor
    leader, most = anchor, 0.0
    for option in range(len(moves)):
        lead, error = _gap(worths, option, anchor)
        lead -= DOUBT * error * (moves[anchor] == usual)
        if lead > most:
            leader, most = option, lead
    for option in range(len(moves)):
        behind, error = _gap(worths, leader, option)
        is_beaten = behind >= (BEATEN + DOUBT * ((moves[option] == usual) - (moves[leader] == usual))) * error
        kept[option] = option == leader or not (is_beaten or dealt == samples)
    return kept


@kernel
def _gap(worths: Worths, option: int, other: int) -> tuple[float, float]:
    """The mean by which `option` beats `other`, and its standard error."""
    total, squares, n = 0.0, 0.0, worths.shape[1]
    for i in range(n):
        gap = worths[option, i] - worths[other, i]
        total += gap
        squares += gap * gap
    return total / n, math.sqrt(max(squares - total * total / n, 0.0)) / n
