"""Coordinate search: move one weight at a time, for as long as the samples clearly say that it helps.

It needs no gradient, so the bots' own kernels are the model, and a new term needs no code here.
"""

import itertools
from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.weights import Weights
from fh_env.core.batched import Indices

STEPS = -135, -45, -15, -5, 5, 15, 45, 135
LEAST_Z = 2.5  # Standard errors. The best of several steps would often look good by luck.
SHAKES, SHAKE = 4, 300  # A column bears on the samples whose score changes when it is shaken this hard.

Scores = Callable[[Weights, Indices], NDArray[np.float64]]
"""How well some weights do on each of the chosen samples."""


def sweep(start: Weights, scores: Scores, samples: int, tables: Collection[str], rng: np.random.Generator) -> Weights:
    """Try each weight of these tables once. A column that no sample depends on, such as another preset's, stays."""
    weights, cells = start.replaced(start.values), start.cells()
    for (table, _), group in itertools.groupby(range(len(cells)), lambda cell: cells[cell][:2]):
        column = np.array(list(group))
        if table in tables and len(rows := _bearing_on(weights, column, scores, samples, rng)):
            current = scores(weights, rows)
            for cell in rng.permutation(column):
                current = _move(weights, cell, lambda: scores(weights, rows), current)
    return weights


def _bearing_on(weights: Weights, column: Indices, scores: Scores, samples: int, rng: np.random.Generator) -> Indices:
    everything, shaken = np.arange(samples), weights.replaced(weights.values)
    usual, changed = scores(weights, everything), np.zeros(samples, np.bool_)
    for _ in range(SHAKES):
        shaken.values[column] = rng.normal(weights.values[column], SHAKE)
        changed |= scores(shaken, everything) != usual
    return np.flatnonzero(changed)


def _move(
    weights: Weights, cell: int, score: Callable[[], NDArray[np.float64]], current: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Take the step that gains most, of those that clearly gain. Returns the scores that follow."""
    start = best = weights.values[cell]
    most, following = 0.0, current
    for step in STEPS:
        weights.values[cell] = start + step
        gains = (trial := score()) - current
        if gains.sum() > max(most, LEAST_Z * float(np.linalg.norm(gains - gains.mean()))):
            best, most, following = start + step, gains.sum(), trial
    weights.values[cell] = best
    return following
