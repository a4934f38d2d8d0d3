"""A hand's moves in order, as a seat saw them: a row of three small numbers for each, and then rows of zeros.

Only where three passes end an auction can a hand outgrow the rows. Its earliest passes are then left out.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT, PASS
from fh_env.core.cards import HAND_SIZE
from fh_env.core.knowledge import took_kitty
from fh_env.core.native.jit import kernel
from fh_env.core.play import trick_size
from fh_env.core.table import MAX_SEATS, Table, Tables

MOVE, SEAT, STAGE = range(3)
FACE_DOWN = ACTION_COUNT + 1  # Another seat's discard. Any other move is its action, plus 1.
CALLING = 1
DISCARDING = 2
FIRST_TRICK = 3

HISTORY_SHAPE = 100, 3
"""A history has a row for each move of the hand, which says what was done, by whom and when."""

HISTORY_TOKENS = FACE_DOWN + 1, MAX_SEATS + 1, FIRST_TRICK + HAND_SIZE
"""How many values each column takes, counting 0: the sizes of their embeddings."""


@kernel
def write_history(table: Table, seat: int, history: NDArray[np.int8]) -> None:
    """Write the hand's moves as `seat` saw them into `history`, which must start as zeros.

    `table` may be the full game or the seat's view: the result is the same.
    """
    seats = table.rules.seats
    first_card = table.call_count + table.discard_count
    excess = table.move_count - HISTORY_SHAPE[0]
    row = 0
    for n in range(table.move_count):
        left_out = n - row
        if left_out < excess and table.moves[n] == PASS:
            continue
        move = table.moves[n] + 1
        stage = CALLING
        if n >= first_card:
            stage = FIRST_TRICK + (n - first_card) // trick_size(table)
        elif n >= table.call_count:
            stage = DISCARDING
            if not took_kitty(table, seat):
                move = FACE_DOWN
        history[row, MOVE] = move
        history[row, SEAT] = (table.movers[n] - seat) % seats + 1
        history[row, STAGE] = stage
        row += 1


@kernel
def write_histories(tables: Tables, seats: Indices, histories: NDArray[np.int8]) -> None:
    """Write the history of one seat at each table."""
    for i in range(len(tables)):
        write_history(tables[i], seats[i], histories[i])
