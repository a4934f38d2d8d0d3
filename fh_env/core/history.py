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
CALLING, DISCARDING, FIRST_TRICK = 1, 2, 3

HISTORY_SHAPE = 100, 3
HISTORY_TOKENS = FACE_DOWN + 1, MAX_SEATS + 1, FIRST_TRICK + HAND_SIZE
"""How many values each column takes, counting 0: the sizes of their embeddings."""


@kernel
def write_history(table: Table, seat: int, history: NDArray[np.int8]) -> None:
    """`history` must start as zeros. `table` may be the full game or the seat's view: the result is the same."""
    seats, first_card = table.rules.seats, table.call_count + table.discard_count
    row, excess = 0, table.move_count - HISTORY_SHAPE[0]
    for n in range(table.move_count):
        if n - row < excess and table.moves[n] == PASS:
            continue
        move, stage = table.moves[n] + 1, CALLING
        if n >= first_card:
            stage = FIRST_TRICK + (n - first_card) // trick_size(table)
        elif n >= table.call_count:
            move, stage = move if took_kitty(table, seat) else FACE_DOWN, DISCARDING
        history[row, MOVE], history[row, SEAT], history[row, STAGE] = move, (table.movers[n] - seat) % seats + 1, stage
        row += 1


@kernel
def write_histories(tables: Tables, seats: Indices, histories: NDArray[np.int8]) -> None:
    for i in range(len(tables)):
        write_history(tables[i], seats[i], histories[i])
