"""Generalised advantage estimation, over decisions whose trajectories are interleaved."""

from fh_env.core.batched import Indices
from fh_env.core.native.jit import kernel
from fh_train.rollouts.rewards import Points

LAST = -1  # In place of the row that follows.


@kernel
def generalised_advantages(returns: Points, values: Points, following: Indices, decay: float) -> Points:
    """Compute GAE without discount. A decision's reward is its return, less that of the one that follows it."""
    advantages = returns - values
    for row in range(len(returns) - 1, -1, -1):
        then = following[row]
        if then != LAST:
            advantages[row] += values[then] - returns[then] + decay * advantages[then]
    return advantages
