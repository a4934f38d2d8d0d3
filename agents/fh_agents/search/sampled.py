"""The sampled search, or perfect-information Monte Carlo: deal the hidden cards, and try each move on every deal.

`best_move` is the search of `counter`, of `master` and of `Search`. They differ in the parts that they give it.
"""

import dataclasses
import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.equals import distinct_masks
from fh_agents.search.match_equity import Equity, hand_points
from fh_env.agent import Player, check_turn
from fh_env.core.arrays import as_tables, take
from fh_env.core.batched import Flags, Indices, apply_at
from fh_env.core.table import Tables
from fh_env.game import View
from fh_env.playout import play_out

Z_95 = 1.96
ROUND = 80  # deals, after which the moves that are clearly behind drop out

Results = NDArray[np.floating[Any]]  # [move, deal]
Round = TypeVar("Round")  # Some deals, and whatever else their evaluator needs.
Sampler = Callable[[View, int, np.random.Generator], Tables]
"""So many whole games that agree with a view."""
Evaluator = Callable[[Tables, Indices], Results]
"""What each of some moves comes to on each of some deals."""
Race = Callable[[Indices, Results], Flags]
"""Which moves stay in the running, given their results so far. After the last round, it must be only one."""


def best_move(
    moves: Indices, rounds: Iterable[Round], evaluate: Callable[[Round, Indices], Results], race: Race
) -> int:
    """Every move meets the same deals, so that their luck cancels. A round is dealt only if it is needed."""
    results: Results = np.empty((len(moves), 0), np.float32)
    rounds = iter(rounds)
    while len(moves) > 1:
        results = np.concatenate([results, evaluate(next(rounds), moves)], 1)
        kept = race(moves, results)
        moves, results = moves[kept], results[kept]
    return int(moves[0])


def round_sizes(samples: int, most: int = ROUND, first: int | None = None) -> list[int]:
    """After a smaller `first` round, each doubles the deals so far, until it reaches `most`."""
    sizes, dealt = [], 0
    while dealt < samples:
        sizes.append(min(max(first or most, dealt), most, samples - dealt))
        dealt += sizes[-1]
    return sizes


def seeds_for(view: View, seed: int) -> np.random.SeedSequence:
    """Fixed by the seed and the view, so that a decision is the same whenever it is asked for."""
    return np.random.SeedSequence([seed, zlib.crc32(view.observation.tobytes())])


def branches(deals: Tables, moves: Indices) -> Tables:
    """Every deal after the first move, then every deal after the second, and so on."""
    tables = take(deals, np.tile(np.arange(len(deals)), len(moves)))
    apply_at(tables, np.arange(len(tables)), np.repeat(moves, len(deals)))
    return tables


def playouts(view: View, policy: Player, equity: Equity) -> Evaluator:
    """After each move, `policy` plays on in every seat, each from its own view."""

    def evaluate(deals: Tables, moves: Indices) -> Results:
        play_out(policy, view.rules, tables := branches(deals, moves))
        return equity(tables, np.full(len(tables), view.side)).reshape(len(moves), -1)

    return evaluate


def against_the_favourite(
    samples: int, priors: NDArray[np.float32] | None = None, caution: float = 0.0, indifference: float = 0.0
) -> Race:
    """The first move is the favourite, and is replaced only by one that beats it by `caution` standard errors.

    `priors[action]` is a head start. A move drops out once it cannot gain `indifference`. Both are in points.
    """

    def race(moves: Indices, results: Results) -> Flags:
        gains = (results - results[0]).mean(1) + (0 if priors is None else priors[moves])
        merits = gains - caution * spreads(results, 0) / np.sqrt(samples)
        best = merits.argmax()
        # How far the rounds to come may yet move each candidate, beside the best.
        leeway = Z_95 * spreads(results, best) * np.sqrt(1 / results.shape[1] - 1 / samples)
        kept = merits + leeway > merits[best] + indifference
        kept[best] = True
        kept[0] |= kept.sum() > 1  # The favourite is the yardstick.
        return kept

    return race


def spreads(results: Results, other: int | np.intp) -> Results:
    """Of each move's differences from another. All are played on the same deals, so these are small."""
    return (results - results[other]).std(1, ddof=1)


@dataclasses.dataclass(frozen=True)
class Search:
    """An agent that tries every move, and lets a rollout policy, which may be any agent, finish each hand."""

    policy: Player
    sampler: Sampler = uniform_deals
    equity: Equity = hand_points
    samples: int = 160
    seed: int = 0

    def __post_init__(self) -> None:
        if self.samples < 2:
            raise ValueError(f"a search needs 2 samples or more, not {self.samples}")

    def act(self, view: View) -> int:
        check_turn("a search", views := as_tables(view.table))
        moves, rng = (
            np.flatnonzero(distinct_masks(views, np.arange(1))),
            np.random.default_rng(seeds_for(view, self.seed)),
        )
        rounds = (self.sampler(view, size, rng) for size in round_sizes(self.samples))
        return best_move(moves, rounds, playouts(view, self.policy, self.equity), against_the_favourite(self.samples))
