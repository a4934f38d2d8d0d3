"""From the solver's tricks to the points that they score."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import TABLE, Table, copy_into, side_of


@kernel
def points_for(position: Table, tricks: Indices) -> NDArray[np.int64]:
    """`[n, side]`: what a hand of two sides scores if the declarer's ends with so many tricks."""
    table, points = np.empty(1, TABLE)[0], np.empty((len(tricks), 2), np.int64)
    for n in range(len(tricks)):
        copy_into(position, table)
        bidders = side_of(table, table.declarer)
        table.tricks[bidders], table.tricks[1 - bidders] = tricks[n], HAND_SIZE - tricks[n]
        score_hand(table)
        points[n, 0], points[n, 1] = table.points[0], table.points[1]
    return points
