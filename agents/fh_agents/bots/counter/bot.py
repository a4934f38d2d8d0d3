"""The `counter` agent: the sampled search, with `club` as its rollout policy."""

import functools
from collections.abc import Iterator

import numpy as np

from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.bots.counter.evidence import deal_by_evidence, gather_evidence
from fh_agents.bots.counter.options import options
from fh_agents.bots.counter.playouts import defends_open_misere, evaluate, stake_in_search
from fh_agents.bots.counter.race import survivors
from fh_agents.bots.counter.weights import COUNTER_V1
from fh_agents.bots.scripted import ScriptedBot
from fh_agents.search.sampled import best_move, round_sizes
from fh_agents.solver.misere import new_workspace
from fh_env.core.batched import Indices, apply_at, conceal_at, waiting_on
from fh_env.core.chance import draw, streams
from fh_env.core.native.jit import kernel
from fh_env.core.sampling import count_ways, sample_table
from fh_env.core.table import TABLE, Rng, Table, Tables
from fh_env.errors import AgentError

DEFAULT_SAMPLES = 256
MAX_SAMPLES = 100_000
ROUND = 16  # Deals from each fair one.


class Counter(ScriptedBot):
    """The strongest scripted bot. `samples` is the most deals that it plays out for one decision."""

    weights, clues = CLUB_V1, COUNTER_V1

    def __init__(self, seed: int | None = None, samples: int = DEFAULT_SAMPLES) -> None:
        if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or not 1 <= samples <= MAX_SAMPLES:
            raise AgentError(f"counter's samples must be a whole number from 1 to {MAX_SAMPLES:,}, not {samples!r:.40}")
        self.samples = int(samples)
        self._seed = int(streams(seed)[0]) >> 1

    def rounds(self, view: Table) -> Iterator[Tables]:
        """Deals that fit the evidence. Each round overwrites the last."""
        weights, clues = self.weights.record, self.clues.record
        rng, ways, deals = _stream(view, self._seed), count_ways(view), np.empty(ROUND, TABLE)
        sample_table(view, ways, rng, deals[0])
        evidence = gather_evidence(weights, clues, deals[0], int(view["viewer"]))
        for size in round_sizes(self.samples, ROUND):
            deal_by_evidence(weights, clues, view, ways, evidence, rng, deals[:size])
            yield deals[:size]

    def _decide(self, view: Table) -> int:
        moves, usual = options(self.weights.record, view, self.barred)
        if len(moves) == 1:
            return usual
        stake = stake_in_search(view)
        space = new_workspace(14 if stake else 0)
        # A setting line is all or nothing, and may show in only a few deals.
        fewest = ROUND * (6 if defends_open_misere(view) else 2)
        playouts = functools.partial(evaluate, self.weights.record, view, self.barred, stake, space)
        return best_move(moves, self.rounds(view), playouts, functools.partial(survivors, usual, fewest, self.samples))

    def _choose(self, views: Tables) -> Indices:
        return np.array([self._decide(view) for view in views], np.int64)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        moves = 0
        while len(where := waiting_on(tables, seats)):
            conceal_at(tables, where, views := np.empty(len(where), TABLE))
            if apply_at(tables, where, self._choose(views)) >= 0:
                raise AgentError("counter chose an illegal move")
            moves += len(where)
        return moves


@kernel
def _stream(view: Table, seed: int) -> Rng:
    """Random numbers fixed by the seed and the view, so that a decision is the same whenever it is asked for."""
    rng = np.full(1, seed, np.uint64)
    rng[0] = draw(rng) ^ np.uint64(view.hands[view.to_act])
    for n in range(view.move_count):
        rng[0] = draw(rng) + np.uint64(view.moves[n] + 1)
    return rng
