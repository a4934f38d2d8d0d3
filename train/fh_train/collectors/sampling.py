"""Sampling moves from a policy, and rival moves to try in a fork.

All lines of one hand share their random numbers, so two lines differ only by what the fork itself causes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equals import distinct_choices
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.bits import lowest
from fh_env.core.chance import uniform
from fh_env.core.many import Indices
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, Rng, Table, Tables
from fh_env.core.turn import first_choice

NO_FORK = -1

Logits = NDArray[np.float32]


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
    scratch = np.empty(1, np.uint64)
    for n in range(len(where)):
        table, logits = tables[where[n]], action_logits[n]
        options = distinct_choices(table)
        made = actions[n, 0] = sample_move(table, options, logits, scratch)
        if branching:
            actions[n, 1] = sample_rival(table, options, logits, made, branching, exploration, rng)
        write_log_probs(table, options, logits, actions[n], log_probs[n])
    return Choices(actions, log_probs)


@kernel
def sample_move(table: Table, options: int, logits: Logits, scratch: Rng) -> int:
    """`options` is a set of the table's `choices`."""
    made, best = first_choice(table) + lowest(options), -math.inf
    while options:
        action, options = first_choice(table) + lowest(options), options & options - 1
        noisy = logits[action] + _shared_gumbel(table, action, scratch)
        if noisy > best:
            made, best = action, noisy
    return made


@kernel
def likeliest_move(table: Table, options: int, logits: Logits) -> int:
    best = first_choice(table) + lowest(options)
    while options:
        action, options = first_choice(table) + lowest(options), options & options - 1
        best = action if logits[action] > logits[best] else best
    return best


@kernel
def sample_rival(
    table: Table, options: int, logits: Logits, made: int, branching: float, exploration: float, rng: Rng
) -> int:
    """Another move, or NO_FORK."""
    top = np.float64(logits[likeliest_move(table, options, logits)])
    rival, others, options = NO_FORK, 0.0, options ^ 1 << made - first_choice(table)
    while options:
        action, options = first_choice(table) + lowest(options), options & options - 1
        weight = math.exp((logits[action] - top) / exploration)
        others += weight
        if uniform(rng) * others < weight:
            rival = action
    doubt = others / (others + math.exp((logits[made] - top) / exploration))
    return rival if uniform(rng) < branching * doubt else NO_FORK


@kernel
def write_log_probs(table: Table, options: int, logits: Logits, pair: Indices, log_probs: Logits) -> None:
    top, total = np.float64(logits[likeliest_move(table, options, logits)]), 0.0
    while options:
        total += math.exp(logits[first_choice(table) + lowest(options)] - top)
        options &= options - 1
    for i in range(1 if pair[1] == NO_FORK else 2):
        log_probs[i] = logits[pair[i]] - top - math.log(total)


@kernel
def _shared_gumbel(table: Table, action: int, scratch: Rng) -> float:
    """Noise that is the same for this move and trick in every line of the hand."""
    turn = -1 - table.call_count if table.phase == AUCTION else table.discard_count + table.tricks_played
    scratch[0] = table.rng[0] ^ np.uint64(turn * ACTION_COUNT + action)
    return -math.log(1e-12 - math.log(1 - uniform(scratch)))
