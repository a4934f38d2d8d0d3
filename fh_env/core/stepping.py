"""The kernels that step a `Batch`.

A step keeps each table's legal moves in a small array of their own, as a row of `first_choice` and `choices`. So the
next moves are drawn and checked without reading the tables, and a step goes through those only once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import has
from fh_env.core.chance import pick
from fh_env.core.deal import next_hand, start_match
from fh_env.core.episode import CONTINUES, TERMINATED, TRUNCATED, Episode, pay, status
from fh_env.core.native.instructions import prefetch_record
from fh_env.core.native.jit import generic_kernel, kernel
from fh_env.core.observe import write_observation, write_packed
from fh_env.core.table import OVER, Rng, Tables
from fh_env.core.turn import apply, choices, first_choice, spread_choices, write_mask

_FIRST, _SET = range(2)
_AHEAD = 4  # Tables are fetched this many places early, as a large batch outgrows the processor's nearer caches.


@kernel
def list_choices(tables: Tables, legal: NDArray[np.int64]) -> None:
    """Write each table's row of legal moves."""
    for i in range(len(tables)):
        legal[i, _FIRST] = first_choice(tables[i])
        legal[i, _SET] = choices(tables[i])


@kernel
def first_illegal(legal: NDArray[np.int64], actions: Indices) -> int:
    """Return the index of the first action that is not among its table's legal moves, or -1."""
    for i in range(len(actions)):
        choice = actions[i] - legal[i, _FIRST]
        if not (0 <= choice < FIRST_BID and has(legal[i, _SET], choice)):
            return i
    return -1


@kernel
def draw_actions(legal: NDArray[np.int64], rngs: Rng, actions: Indices) -> None:
    """Write one of each table's legal moves, drawn uniformly from that table's own element of `rngs`."""
    streams = rngs.reshape(-1, 1)
    for i in range(len(actions)):
        actions[i] = legal[i, _FIRST] + pick(streams[i], legal[i, _SET])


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
    tables, actions, legal, seats, observations, masks, rewards, terminated, truncated = arrays
    for n in range(rewards.size):  # Numba's `fill` is slower, as it takes a row at a time.
        rewards.flat[n] = 0
    # One loop does every job, as a branch on the phase is then mispredicted only once for each table.
    for i in range(len(tables)):
        if i + _AHEAD < len(tables):
            prefetch_record(tables[i + _AHEAD])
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
        terminated[i] = outcome == TERMINATED
        truncated[i] = outcome == TRUNCATED

        first = first_choice(table)
        allowed = choices(table)
        seats[i] = table.to_act
        legal[i, _FIRST] = first
        legal[i, _SET] = allowed
        spread_choices(allowed, first, masks[i])
        write(table, table.to_act, observations[i])
