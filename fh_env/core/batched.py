"""Kernels that do one thing at each of many tables."""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.deal import next_hand, rewind
from fh_env.core.episode import CONTINUES, Episode, net_points, pay, status
from fh_env.core.knowledge import conceal
from fh_env.core.native.jit import kernel
from fh_env.core.observe import observe
from fh_env.core.table import OVER, Rng, Tables
from fh_env.core.turn import apply, is_legal, random_action

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


@kernel
def random_actions(tables: Tables, rngs: Rng, actions: Indices) -> None:
    """Write a uniformly chosen legal action for each table, drawn from that table's own element of `rngs`."""
    streams = rngs.reshape(-1, 1)
    for i in range(len(tables)):
        actions[i] = random_action(tables[i], streams[i])


@kernel
def observe_all(tables: Tables, seats: Indices, observations: NDArray[np.int8], masks: NDArray[np.int8]) -> None:
    """Write the observation and the action mask of one seat at each table."""
    for i in range(len(tables)):
        observe(tables[i], seats[i], observations[i], masks[i])


@kernel
def waiting_on(tables: Tables, seats: Indices) -> Indices:
    """Return the indices of the tables where the turn is with one of `seats`, which has a set for each table."""
    found = np.empty(len(tables), np.int64)
    size = 0
    for i in range(len(tables)):
        # Every index is written and only some are kept, which leaves no branch to mispredict.
        found[size] = i
        size += tables[i].phase != OVER and seats[i] >> tables[i].to_act & 1
    return found[:size]


@kernel
def all_to_act(views: Tables) -> bool:
    """Whether every view is that of the seat to act."""
    waiting = 0
    for i in range(len(views)):
        waiting += views[i].phase != OVER and views[i].viewer == views[i].to_act
    return waiting == len(views)


@kernel
def conceal_at(tables: Tables, where: Indices, views: Tables) -> None:
    """Write the view of the seat to act at each chosen table."""
    for n in range(len(where)):
        table = tables[where[n]]
        conceal(table, table.to_act, views[n])


@kernel
def apply_at(tables: Tables, where: Indices, actions: Indices) -> int:
    """Move at each chosen table and return -1. If an action is illegal, change nothing and return its index."""
    for n in range(len(where)):
        if not is_legal(tables[where[n]], actions[n]):
            return n
    for n in range(len(where)):
        apply(tables[where[n]], actions[n])
    return -1


@kernel
def going_on(tables: Tables, episode: Episode) -> Flags:
    """Return whether the episode goes on at each table, now that its hand is over."""
    flags = np.empty(len(tables), np.bool_)
    for i in range(len(tables)):
        flags[i] = status(tables[i], episode) == CONTINUES
    return flags


@kernel
def next_hands(tables: Tables) -> None:
    """Deal the next hand at each table."""
    for i in range(len(tables)):
        next_hand(tables[i])


@kernel
def rewind_all(tables: Tables) -> None:
    """Take each table back to the first call of its hand."""
    for i in range(len(tables)):
        rewind(tables[i])


@kernel
def pay_all(tables: Tables, episode: Episode, rewards: NDArray[np.float32]) -> None:
    """Write each seat's reward at each table, now that its hand is over."""
    for i in range(len(tables)):
        pay(tables[i], episode, rewards[i])


@kernel
def net_points_of(points: NDArray[np.int32], side: Indices, sides: int) -> NDArray[np.float64]:
    """Return, for each row of `points`, the net points of the side that `side` gives for that row."""
    net = np.empty(len(points))
    for i in range(len(points)):
        net[i] = net_points(points[i], side[i], sides)
    return net
