"""Sampling moves from a policy, and rival moves to try in a fork.

All lines of one hand share their random numbers, so two lines differ only by what the fork itself causes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equals import distinct_choices
from fh_env.core.batched import Indices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import lowest
from fh_env.core.chance import uniform
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, Rng, Table, Tables
from fh_env.core.turn import first_choice

NO_FORK = -1


class Choices(NamedTuple):
    actions: NDArray[np.int64]  # [n, 2]: the move made, and the other one to try or NO_FORK
    log_probs: NDArray[np.float32]  # [n, 2]


@large_kernel
def sample_moves(
    tables: Tables,
    where: Indices,
    action_logits: NDArray[np.float32],
    branching: float,
    exploration: float,
    rng: Rng,
) -> Choices:
    """A move at each table. The more the policy doubts it, the likelier a rival is drawn, unless `branching` is 0."""
    actions, log_probs = np.full((len(where), 2), NO_FORK), np.zeros((len(where), 2), np.float32)
    options, logits, shared = np.empty(ACTION_COUNT, np.int64), np.empty(ACTION_COUNT), np.empty(1, np.uint64)
    for n in range(len(where)):
        table = tables[where[n]]
        size, distinct = 0, distinct_choices(table)
        while distinct:
            options[size] = first_choice(table) + lowest(distinct)
            logits[size] = action_logits[n, options[size]]
            size, distinct = size + 1, distinct & distinct - 1

        made, best, top = 0, -np.inf, -np.inf
        for i in range(size):
            noisy = logits[i] + _shared_gumbel(table, options[i], shared)
            top = max(top, logits[i])
            if noisy > best:
                made, best = i, noisy
        actions[n, 0] = options[made]
        total = 0.0
        for i in range(size):
            total += math.exp(logits[i] - top)
        log_probs[n, 0] = logits[made] - top - math.log(total)
        other = _rival(logits[:size], top, made, branching, exploration, rng) if branching else NO_FORK
        if other != NO_FORK:
            actions[n, 1], log_probs[n, 1] = options[other], logits[other] - top - math.log(total)
    return Choices(actions, log_probs)


@kernel
def _shared_gumbel(table: Table, action: int, scratch: Rng) -> float:
    """Noise that is the same for this move and trick in every line of the hand."""
    turn = -1 - table.call_count if table.phase == AUCTION else table.discard_count + table.tricks_played
    scratch[0] = table.rng[0] ^ np.uint64(turn * ACTION_COUNT + action)
    return -math.log(1e-12 - math.log(1 - uniform(scratch)))


@kernel
def _rival(logits: NDArray[np.float64], top: float, made: int, branching: float, exploration: float, rng: Rng) -> int:
    rival, others = NO_FORK, 0.0
    for i in range(len(logits)):
        if i != made:
            weight = math.exp((logits[i] - top) / exploration)
            others += weight
            if uniform(rng) * others < weight:
                rival = i
    doubt = others / (others + math.exp((logits[made] - top) / exploration))
    return rival if uniform(rng) < branching * doubt else NO_FORK
