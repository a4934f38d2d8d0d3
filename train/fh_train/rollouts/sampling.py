"""Sampling moves from a policy, and rival moves to try in a fork.

All lines of one hand share their random numbers, so two lines differ only by what the fork itself causes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.chance import uniform
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, Rng, Table, Tables
from fh_train.errors import TrainingError

NO_FORK = -1


class Draws(NamedTuple):
    """For each table: the move made, and then a rival to it or `NO_FORK`."""

    actions: NDArray[np.int64]  # [n, 2]
    log_probs: NDArray[np.float32]  # [n, 2]


@large_kernel
def sample_moves(
    tables: Tables, where: Indices, action_logits: NDArray[np.float32], branching: float, exploration: float, rng: Rng
) -> Draws:
    """Draw a move at each chosen table, from those whose logit is above minus infinity.

    The more the policy doubts the move, the likelier a rival is drawn too, unless `branching` is 0.
    """
    actions = np.full((len(where), 2), NO_FORK)
    log_probs = np.zeros((len(where), 2), np.float32)
    options = np.empty(ACTION_COUNT, np.int64)
    all_logits = np.empty(ACTION_COUNT)
    scratch = np.empty(1, np.uint64)
    for n in range(len(where)):
        size = 0
        for action in range(ACTION_COUNT):
            if action_logits[n, action] > -np.inf:
                options[size] = action
                all_logits[size] = action_logits[n, action]
                size += 1
        if size == 0:
            raise TrainingError("the model's logits are NaN: lower learning_rate")
        logits = all_logits[:size]
        _normalise(logits)

        made = _gumbel_max(tables[where[n]], options, logits, scratch)
        actions[n, 0] = options[made]
        log_probs[n, 0] = logits[made]
        rival = _rival(logits, made, branching, exploration, rng) if branching else NO_FORK
        if rival != NO_FORK:
            actions[n, 1] = options[rival]
            log_probs[n, 1] = logits[rival]
    return Draws(actions, log_probs)


@kernel
def _normalise(logits: NDArray[np.float64]) -> None:
    """Turn logits into log probabilities, in place."""
    top = -np.inf
    for logit in logits:
        top = max(top, logit)
    total = 0.0
    for logit in logits:
        total += math.exp(logit - top)
    log_total = top + math.log(total)
    for i in range(len(logits)):
        logits[i] -= log_total


@kernel
def _gumbel_max(table: Table, options: Indices, logits: NDArray[np.float64], scratch: Rng) -> int:
    """Sample by noise that is the same for this move and trick in every line of the hand."""
    turn = -1 - table.call_count if table.phase == AUCTION else table.discard_count + table.tricks_played
    chosen = 0
    best = -np.inf
    for i in range(len(logits)):
        scratch[0] = table.rng[0] ^ np.uint64(turn * ACTION_COUNT + options[i])
        noisy = logits[i] - math.log(1e-12 - math.log(1 - uniform(scratch)))
        if noisy > best:
            chosen = i
            best = noisy
    return chosen


@kernel
def _rival(log_probs: NDArray[np.float64], made: int, branching: float, exploration: float, rng: Rng) -> int:
    """Draw another move from the flattened policy, and keep it as often as that policy doubts the move made."""
    rival = NO_FORK
    others = 0.0
    for i in range(len(log_probs)):
        if i != made:
            weight = math.exp(log_probs[i] / exploration)
            others += weight
            if uniform(rng) * others < weight:
                rival = i
    doubt = others / (others + math.exp(log_probs[made] / exploration))
    return rival if uniform(rng) < branching * doubt else NO_FORK
