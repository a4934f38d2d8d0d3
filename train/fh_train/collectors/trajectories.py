"""Collecting the learner's decisions in order, and following one side's through the turns of the others."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.arrays import join, take
from fh_env.core.batched import Indices
from fh_env.core.table import AUCTION, Tables
from fh_train.collectors.advantages import LAST
from fh_train.collectors.iteration import Iteration, Points

Policy = Callable[[Tables, Indices], tuple[Indices, NDArray[np.float32]]]
"""A move at each chosen table, and its log probability."""


class Trajectories(NamedTuple):
    """A row for each decision."""

    positions: Tables
    actions: Indices
    log_probs: NDArray[np.float32]
    returns: Points
    following: Indices
    """The row of the same side's next decision, or LAST. The auction is a trajectory apart, as tricks pay later."""


def collect_trajectories(iteration: Iteration, tables: Tables, seating: Indices, policy: Policy) -> Trajectories:
    """Play out `tables`. Seats take turns, so a table's rows belong to several trajectories."""
    nothing = np.arange(0)
    positions, steps = [take(tables, nothing)], [(nothing, nothing, np.empty(0, np.float32))]

    def choose(tables: Tables, where: Indices) -> Indices:
        positions.append(take(tables, where))
        steps.append((where, *policy(tables, where)))
        return steps[-1][1]

    iteration.play(tables, seating, choose)
    seen, (hands, actions, log_probs) = join(positions), map(np.concatenate, zip(*steps, strict=True))
    sides = iteration.rules.sides
    owners = (hands * sides + seen["to_act"] % sides) * 2 + (seen["phase"] == AUCTION)
    order, following = owners.argsort(kind="stable"), np.full(len(seen), LAST)
    following[order[:-1]] = np.where(np.diff(owners[order]), LAST, order[1:])
    return Trajectories(seen, actions, log_probs, iteration.returns(seen, take(tables, hands)), following)
