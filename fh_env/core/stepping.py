"""The kernels that step a `Batch`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.deal import next_hand, start_match
from fh_env.core.episode import CONTINUES, TERMINATED, TRUNCATED, Episode, pay, status
from fh_env.core.native.jit import generic_kernel, kernel
from fh_env.core.observe import write_observation, write_packed
from fh_env.core.table import OVER, Tables
from fh_env.core.turn import apply, write_mask

_BLOCK = 32  # So many tables stay in the nearest cache, and a tight loop for each job is quicker than one for all.


@kernel
def step_all(is_match: bool, pays_points: bool, max_hands: int, *arrays: Any) -> None:
    """Move at every table, deal again where a hand ends, and observe for whoever is next.

    The `Episode` comes unpacked, as Numba takes microseconds to work out the type of a named tuple.
    """
    _step_all(write_observation, Episode(is_match, pays_points, max_hands), arrays)


@kernel
def step_all_packed(is_match: bool, pays_points: bool, max_hands: int, *arrays: Any) -> None:
    """Do as `step_all` does, but write the observations at a bit an element."""
    _step_all(write_packed, Episode(is_match, pays_points, max_hands), arrays)


@kernel
def observe_all_packed(tables: Tables, observations: NDArray[np.int64], masks: NDArray[np.int8]) -> None:
    """Write the packed observation and the action mask of the seat to act at each table."""
    for i in range(len(tables)):
        write_mask(tables[i], tables[i].to_act, masks[i])
        write_packed(tables[i], tables[i].to_act, observations[i])


@generic_kernel
def _step_all(write: Any, episode: Episode, arrays: Any) -> None:
    tables, actions, seats, observations, masks, rewards, terminated, truncated = arrays
    rewards.fill(0)
    for start in range(0, len(tables), _BLOCK):
        block = range(np.uint64(start), np.uint64(min(start + _BLOCK, len(tables))))
        for i in block:
            table = tables[i]
            outcome = CONTINUES
            apply(table, actions[i])
            if table.phase == OVER:
                pay(table, episode, rewards[i])
                outcome = status(table, episode)
                if outcome == CONTINUES:
                    next_hand(table)
                else:
                    start_match(table)
            seats[i] = table.to_act
            terminated[i] = outcome == TERMINATED
            truncated[i] = outcome == TRUNCATED
        for i in block:
            write_mask(tables[i], tables[i].to_act, masks[i])
        for i in block:
            write(tables[i], seats[i], observations[i])
