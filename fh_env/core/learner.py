"""The kernels of the vector environment, where each table seats one learner and agents fill the other seats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Flags, Indices
from fh_env.core.deal import next_hand, start_match
from fh_env.core.episode import CONTINUES, TERMINATED, Episode, pay, pay_forfeit, status
from fh_env.core.native.jit import kernel
from fh_env.core.observe import observe
from fh_env.core.table import MAX_SEATS, OVER, Tables
from fh_env.core.turn import is_legal


@kernel
def are_illegal(tables: Tables, actions: Indices) -> Flags:
    """Return whether each table's action is illegal."""
    illegal = np.empty(len(tables), np.bool_)
    for i in range(len(tables)):
        illegal[i] = not is_legal(tables[i], actions[i])
    return illegal


@kernel
def settle(
    tables: Tables, seats: Indices, forfeited: Flags, episode: Episode, rewards: NDArray[np.float64], outcomes: Indices
) -> None:
    """Pay `seats` wherever a hand is over or forfeited, and deal the next if the episode goes on."""
    paid: Any = np.empty(MAX_SEATS, np.float64)
    for i in range(len(tables)):
        table = tables[i]
        if forfeited[i]:
            pay_forfeit(table, episode, paid)
            rewards[i] = paid[seats[i]]
            outcomes[i] = TERMINATED
        elif table.phase == OVER:
            pay(table, episode, paid)
            rewards[i] = paid[seats[i]]
            outcomes[i] = status(table, episode)
            if outcomes[i] == CONTINUES:
                next_hand(table)
        else:
            rewards[i] = 0
            outcomes[i] = CONTINUES


@kernel
def restart_at(tables: Tables, where: Indices) -> None:
    """Start a new match at each chosen table."""
    for i in where:
        start_match(tables[i])


@kernel
def observe_at(
    tables: Tables, where: Indices, seats: Indices, observations: NDArray[np.int8], masks: NDArray[np.int8]
) -> None:
    """Write a row of `observations` and `masks` for each chosen table. `seats` has a seat for every table."""
    for n in range(len(where)):
        observe(tables[where[n]], seats[where[n]], observations[n], masks[n])
