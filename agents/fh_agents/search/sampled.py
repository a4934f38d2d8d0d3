"""The sampled search, or perfect-information Monte Carlo: deal the hidden cards, and try each move on every deal."""

import dataclasses
import zlib

import numpy as np

from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.equals import distinct_masks
from fh_agents.search.equity import Equity, fitted_equity
from fh_agents.search.playouts import Results, Sampler, in_every_seat, try_moves
from fh_agents.search.race import against_the_favourite, best_move, round_sizes
from fh_env.agent import Player, check_turn
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Indices
from fh_env.core.table import Tables
from fh_env.game import View

__all__ = ["Search"]


@dataclasses.dataclass(frozen=True)
class Search:
    """An agent that tries every move on up to `samples` deals, and lets `policy`, which may be any agent, play on.

    `sampler` deals the cards that the seat cannot see, and `equity` says what each finished hand is worth.
    """

    policy: Player
    sampler: Sampler = uniform_deals
    equity: Equity = fitted_equity
    samples: int = 160
    seed: int = 0

    def __post_init__(self) -> None:
        if self.samples < 2:
            raise ValueError(f"a search needs 2 samples or more, not {self.samples}")

    def act(self, view: View) -> int:
        """Return the move that comes to most. It depends only on the seed and the view."""
        tables = as_tables(view.table)
        check_turn("a search", tables)
        candidates = np.flatnonzero(distinct_masks(tables, np.arange(1)))
        rng = np.random.default_rng(seeds_for(view, self.seed))
        rounds = (self.sampler(view, size, rng) for size in round_sizes(self.samples))

        def evaluate(deals: Tables, moves: Indices) -> Results:
            return try_moves(view.rules, deals, moves, in_every_seat(self.policy), self.equity)

        return best_move(candidates, rounds, evaluate, against_the_favourite(self.samples))


def seeds_for(view: View, seed: int) -> np.random.SeedSequence:
    """Return seeds that the seed and the view fix, so that a decision is the same whenever it is asked for."""
    return np.random.SeedSequence([seed, zlib.crc32(view.observation.tobytes())])
