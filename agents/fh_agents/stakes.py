"""What a finished hand is worth to a side that wants to win the match."""

import math

import numpy as np
from numpy.typing import NDArray

from fh_env.core.episode import net_points
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.many import Indices
from fh_env.core.table import NOBODY, Table, Tables

_LOG_ODDS_OF_A_TARGET = 1.8  # A lead of the whole target wins about six matches in seven.


@kernel
def _chance_of_winning(table: Table, side: int) -> float:
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    total = 0.0
    for other in range(table.rules.sides):
        total += math.exp(_LOG_ODDS_OF_A_TARGET * (table.scores[other] - table.scores[side]) / table.rules.target)
    return 1 / total


@large_kernel
def worth(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    """In points: a blend of the hand's net points and the chance of winning the match from the new scores.

    The chance is scaled so that the two agree on small swings from level scores.
    """
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        table, n = tables[i], tables[i].rules.sides
        scale = table.rules.target / _LOG_ODDS_OF_A_TARGET * n * n / (n - 1)
        match = scale * (_chance_of_winning(table, sides[i]) - 1 / n)
        values[i] = match_weight * match + (1 - match_weight) * net_points(table, sides[i])
    return values
