"""Generalised advantage estimation, over decisions whose trajectories are interleaved."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.native.jit import kernel

LAST = -1  # In place of the row that follows.

Points = NDArray[np.float32]


@kernel
def generalised_advantages(returns: Points, values: Points, following: Indices, decay: float) -> Points:
    """GAE without discount. A decision's reward is its return, less that of the one that follows."""
    advantages = returns - values
    for row in range(len(returns) - 1, -1, -1):
        then = following[row]
        if then != LAST:
            advantages[row] += values[then] - returns[then] + decay * advantages[then]
    return advantages
