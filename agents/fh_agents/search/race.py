"""The race: trying moves a round of deals at a time, and dropping those that fall clearly behind."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.playouts import Results
from fh_env.core.batched import Flags, Indices

Z_95 = 1.96
ROUND = 80  # The most deals between one look at the results and the next.

Round = TypeVar("Round")  # Some deals, and whatever else is needed to play them out.
Race = Callable[[Indices, Results], Flags]
"""A function that flags the moves that stay in the running, given their results so far. At the end only one may."""


def best_move(
    moves: Indices, rounds: Iterable[Round], evaluate: Callable[[Round, Indices], Results], race: Race
) -> int:
    """Evaluate the moves on one round after another until the race leaves one. A round is dealt only if needed."""
    results: Results = np.empty((len(moves), 0), np.float32)
    rounds = iter(rounds)
    while len(moves) > 1:
        latest = evaluate(next(rounds), moves)
        results = np.concatenate([results, latest], 1)
        kept = race(moves, results)
        moves = moves[kept]
        results = results[kept]
    return int(moves[0])


def round_sizes(samples: int, most: int = ROUND) -> list[int]:
    """Share the samples among rounds, of which all but the last have `most`."""
    return [min(most, samples - dealt) for dealt in range(0, samples, most)]


def against_the_favourite(
    samples: int, priors: NDArray[np.float32] | None = None, caution: float = 0.0, indifference: float = 0.0
) -> Race:
    """Return a race in which the first move is the favourite, and must be beaten by `caution` standard errors.

    `priors[action]` is a head start. A move drops out once it cannot gain `indifference`. Both are in points.
    """

    def race(moves: Indices, results: Results) -> Flags:
        gains = (results - results[0]).mean(1)
        if priors is not None:
            gains = gains + priors[moves]
        merits = gains - caution * spreads(results, 0) / np.sqrt(samples)
        best = merits.argmax()
        # How far the rounds to come may yet move each candidate, beside the best.
        leeway = Z_95 * spreads(results, best) * np.sqrt(1 / results.shape[1] - 1 / samples)
        kept = merits + leeway > merits[best] + indifference
        kept[best] = True
        if kept.sum() > 1:
            kept[0] = True  # The others are measured against the favourite.
        return kept

    return race


def spreads(results: Results, other: int | np.intp) -> Results:
    """Return the standard deviation of each move's differences from another move, over the deals that both met."""
    return (results - results[other]).std(1, ddof=1)
