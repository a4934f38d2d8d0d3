"""The `counter` agent."""

import numpy as np

from fh_agents.counter.search import counter_action
from fh_agents.scripted import ScriptedBot
from fh_env.core.chance import streams
from fh_env.core.many import Indices, apply_at, conceal_at, waiting_on
from fh_env.core.table import TABLE, Tables
from fh_env.errors import AgentError

DEFAULT_SAMPLES = 256
MAX_SAMPLES = 100_000


class Counter(ScriptedBot):
    """The strongest scripted bot. `samples` is the most layouts that it deals for one decision."""

    def __init__(self, seed: int | None = None, samples: int = DEFAULT_SAMPLES) -> None:
        if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or not 1 <= samples <= MAX_SAMPLES:
            raise AgentError(f"counter's samples must be a whole number from 1 to {MAX_SAMPLES:,}, not {samples!r:.40}")
        self.samples = int(samples)
        self._seed = int(streams(seed)[0]) >> 1

    def _choose(self, views: Tables, actions: Indices) -> None:
        # A decision takes a millisecond, so a loop in Python costs nothing and lets Ctrl-C through.
        for i, view in enumerate(views):
            actions[i] = counter_action(view, self._seed, self.samples, self.barred)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        moves = 0
        while len(where := waiting_on(tables, seats)):
            views, actions = np.empty(len(where), TABLE), np.empty(len(where), np.int64)
            conceal_at(tables, where, views)
            self._choose(views, actions)
            if apply_at(tables, where, actions) >= 0:
                raise AgentError("counter chose an illegal move")
            moves += len(where)
        return moves
