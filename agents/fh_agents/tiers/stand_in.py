"""A tier's network standing in for every player at imagined tables, each time seeing only what that seat could."""

import functools

import numpy as np

from fh_agents.equals import distinct_masks, next_choices
from fh_agents.network.features import wiring_for
from fh_agents.network.forward import Forward, can_compile, compiled
from fh_agents.network.matrices import Matrix
from fh_agents.network.referrals import referrals, weights_of
from fh_agents.tiers.file import TierFile
from fh_env import OBSERVATION_SIZE
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.jit import large_kernel
from fh_env.core.many import Indices, apply_at, observe_all
from fh_env.core.observe import observe
from fh_env.core.table import MAX_SEATS, Tables

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class StandIn:
    """Runs a network from `fh export` in kernels, which are several times as fast, and any other through its graph."""

    def __init__(self, file: TierFile) -> None:
        self._file, self._specialists = file, _in_kernels(file)
        self.is_compiled = bool(self._specialists)

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table; minus infinity for a move that it never makes."""
        _, firsts, repeats = np.unique(_fingerprints(tables, where), return_index=True, return_inverse=True)
        run = self._run_kernels if self.is_compiled else self._run_graph
        return run(tables, where[firsts])[repeats]

    def play_out(self, tables: Tables) -> None:
        everyone = np.full(len(tables), (1 << MAX_SEATS) - 1)
        while len(where := next_choices(tables, everyone)):
            apply_at(tables, where, self.logits(tables, where).argmax(1))

    def _run_kernels(self, tables: Tables, where: Indices) -> Matrix:
        logits = np.empty((len(where), ACTION_COUNT), np.float32)
        for number, places in referrals(len(self._specialists), tables, where):
            own = np.empty((len(places), ACTION_COUNT), np.float32)
            self._specialists[number](tables, where[places], own)
            logits[places] = own
        return np.where(distinct_masks(tables, where), logits, -np.inf)

    def _run_graph(self, tables: Tables, where: Indices) -> Matrix:
        observations, masks = (np.empty((len(where), size), np.int8) for size in (OBSERVATION_SIZE, ACTION_COUNT))
        observe_all(tables[where], tables["to_act"][where].astype(np.int64), observations, masks)
        return self._file.logits(observations, masks)


@functools.lru_cache(maxsize=16)
def stand_in(file: TierFile) -> StandIn:
    return StandIn(file)


def _in_kernels(file: TierFile) -> list[Forward]:
    """Each specialist; or none, unless the file holds the trainer's network and this processor can run it."""
    try:
        shape = file.metadata["network"]
        width, blocks, specialists = shape["width"], shape["blocks"], shape.get("specialists", 1)
        if not can_compile(width) or min(width, blocks) < 1:
            return []
        wiring, weights = wiring_for(file.rules.preset), file.weights()
        if not all(np.isfinite(weight).all() for weight in weights.values()):
            return []  # The graph's results are checked, and the kernels' are not.
        return [compiled(wiring, width, blocks, weights_of(n, specialists, weights)) for n in range(specialists)]
    except (KeyError, TypeError, ValueError):
        return []


@large_kernel
def _fingerprints(tables: Tables, where: Indices) -> Indices:
    """A hash of each observation. Tables that differ only in hidden cards look alike, and need the network once."""
    prints = np.empty(len(where), np.int64)
    observation, mask = np.empty(OBSERVATION_SIZE, np.int8), np.empty(ACTION_COUNT, np.int8)
    for n in range(len(where)):
        table, mixed = tables[where[n]], np.uint64(0)
        observe(table, table.to_act, observation, mask)
        for word in observation.view(np.uint64):
            mixed = (mixed ^ word) * _ODD_MULTIPLIER
            mixed ^= mixed >> np.uint64(29)
        prints[n] = mixed
    return prints
