"""A tier's network as a search's rollout policy: in every seat of imagined tables, seeing only what that seat could."""

import functools
import warnings

import numpy as np

from fh_agents.networks.compiled import CompiledNetwork, NotThisNetwork, probes
from fh_agents.networks.features import fingerprints
from fh_agents.networks.forward import can_compile
from fh_agents.networks.layers import Matrix
from fh_agents.networks.router import weights_of
from fh_agents.networks.tier_file import TierFile
from fh_agents.search.equals import distinct_masks, next_choices
from fh_env.agent import TurnTaker
from fh_env.core.arrays import histories_of, observations_of, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.table import Tables
from fh_env.errors import AgentWarning


class RolloutPolicy(TurnTaker):
    """Runs the built-in network in kernels, which are several times as fast, and any other through its graph."""

    def __init__(self, file: TierFile) -> None:
        self._file, self._compiled = file, None
        try:
            self._compiled = self._compile()
        except NotThisNetwork as reason:
            slower = f"{file.path.name} is not the network that its metadata describes ({reason}), so searches slowly"
            warnings.warn(slower, AgentWarning, stacklevel=2)

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def logits(self, tables: Tables, where: Indices) -> Matrix:
        """`[n, action]`, for the seat to act at each chosen table; minus infinity for a move that it never makes."""
        if "history" in self._file.inputs:
            return self._run_graph(take(tables, where))
        # Tables that differ only in hidden cards look alike, and need the network once.
        _, firsts, repeats = np.unique(fingerprints(tables, where), return_index=True, return_inverse=True)
        if self._compiled is None:
            return self._run_graph(take(tables, where[firsts]))[repeats]
        considered = distinct_masks(tables, where[firsts])
        return np.where(considered, self._compiled.logits(tables, where[firsts]), -np.inf)[repeats]

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return sum(iter(lambda: self.step(tables, seats), 0))

    def step(self, tables: Tables, seats: Indices) -> int:
        """As `take_turns`, but only as far as one choice at each table."""
        before = tables["move_count"].sum()
        if len(where := next_choices(tables, seats)):
            apply_at(tables, where, self.logits(tables, where).argmax(1))
        return int(tables["move_count"].sum() - before)

    def _run_graph(self, tables: Tables) -> Matrix:
        histories = histories_of(tables, tables["to_act"]) if "history" in self._file.inputs else None
        return self._file.logits(*observations_of(tables, tables["to_act"]), histories)

    def _compile(self) -> CompiledNetwork | None:
        """None for a file that does not claim to hold the built-in network, or a processor that cannot run it."""
        if (shape := self._file.network_shape()) is None or not can_compile(shape.width):
            return None
        weights = [weights_of(number, shape.specialists, self._file.weights) for number in range(shape.specialists)]
        if not all(np.isfinite(weight).all() for weight in self._file.weights.values()):
            return None  # The graph's results are checked each time, and the kernels' are not.
        return CompiledNetwork(shape.preset, shape.width, shape.blocks, weights, self._run_graph(probes(shape.preset)))


@functools.lru_cache(maxsize=16)
def rollout_policy(file: TierFile) -> RolloutPolicy:
    return RolloutPolicy(file)
