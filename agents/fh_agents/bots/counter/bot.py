"""The `counter` agent: a sampled search, with `club` making every later move."""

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
from fh_agents.search.race import best_move, round_sizes
from fh_agents.solver.misere import new_workspace
from fh_env.core.batched import Indices, apply_at, conceal_at, waiting_on
from fh_env.core.chance import draw, streams
from fh_env.core.native.jit import kernel
from fh_env.core.sampling import count_ways, sample_table
from fh_env.core.table import TABLE, Rng, Table, Tables
from fh_env.errors import AgentError

DEFAULT_SAMPLES = 256
MAX_SAMPLES = 100_000
ROUND = 16  # The deals that are made, by swaps, from each fair one.

_FEWEST_ROUNDS = 2
_FEWEST_ROUNDS_AGAINST_OPEN_MISERE = 6  # A setting line is all or nothing, and may show in only a few deals.
_MEMORY_BITS = 14


class Counter(ScriptedBot):
    """The strongest scripted bot. `samples` is the most deals that it plays out for one decision."""

    weights = CLUB_V1
    clues = COUNTER_V1

    def __init__(self, seed: int | None = None, samples: int = DEFAULT_SAMPLES) -> None:
        is_whole = isinstance(samples, int | np.integer) and not isinstance(samples, bool)
        if not is_whole or not 1 <= samples <= MAX_SAMPLES:
            raise AgentError(f"counter's samples must be a whole number from 1 to {MAX_SAMPLES:,}, not {samples!r:.40}")
        self.samples = int(samples)
        self._seed = int(streams(seed)[0]) >> 1

    def rounds(self, view: Table) -> Iterator[Tables]:
        """Yield deals that fit the evidence, a round at a time. Each round overwrites the last."""
        weights = self.weights.record
        clues = self.clues.record
        rng = _stream(view, self._seed)
        ways = count_ways(view)
        deals = np.empty(ROUND, TABLE)
        sample_table(view, ways, rng, deals[0])
        evidence = gather_evidence(weights, clues, deals[0], int(view["viewer"]))
        for size in round_sizes(self.samples, ROUND):
            deal_by_evidence(weights, clues, view, ways, evidence, rng, deals[:size])
            yield deals[:size]

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move for a set of seats at each table until the turn passes on, and return the number of moves."""
        moves = 0
        waiting = waiting_on(tables, seats)
        while len(waiting):
            views = np.empty(len(waiting), TABLE)
            conceal_at(tables, waiting, views)
            if apply_at(tables, waiting, self._choose(views)) >= 0:
                raise AgentError("counter chose an illegal move")
            moves += len(waiting)
            waiting = waiting_on(tables, seats)
        return moves

    def _choose(self, views: Tables) -> Indices:
        return np.array([self._decide(view) for view in views], np.int64)

    def _decide(self, view: Table) -> int:
        moves, clubs_move = options(self.weights.record, view)
        if len(moves) == 1:
            return clubs_move
        stake = stake_in_search(view)
        space = new_workspace(_MEMORY_BITS if stake else 0)
        playouts = functools.partial(evaluate, self.weights.record, view, stake, space)
        fewest_rounds = _FEWEST_ROUNDS_AGAINST_OPEN_MISERE if defends_open_misere(view) else _FEWEST_ROUNDS
        race = functools.partial(survivors, clubs_move, fewest_rounds * ROUND, self.samples)
        return best_move(moves, self.rounds(view), playouts, race)


@kernel
def _stream(view: Table, seed: int) -> Rng:
    """Return random numbers that the seed and the view fix, so that a decision is the same whenever it is asked for."""
    rng = np.full(1, seed, np.uint64)
    rng[0] = draw(rng) ^ np.uint64(view.hands[view.to_act])
    for n in range(view.move_count):
        rng[0] = draw(rng) + np.uint64(view.moves[n] + 1)
    return rng
