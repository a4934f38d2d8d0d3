"""Coordinate search: move one weight at a time, for as long as the samples clearly say that it helps.

It needs no gradient, so the bots' own kernels are the model, and a new term needs no code here.
"""

import collections
from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.weights import Weights
from fh_env.core.batched import Indices

STEPS = (-135, -45, -15, -5, 5, 15, 45, 135)
LEAST_Z = 2.5  # Standard errors. The best of several steps would often look good by luck.

# A column bears on the samples whose score changes when it is shaken so many times, this hard.
SHAKES = 4
SHAKE = 300

Scores = Callable[[Weights, Indices], NDArray[np.float64]]
"""A function that says how well some weights do on each of the chosen samples."""


def sweep(start: Weights, scores: Scores, samples: int, tables: Collection[str], rng: np.random.Generator) -> Weights:
    """Try each weight of these tables once. A column that no sample depends on, such as another preset's, stays."""
    weights = start.replaced(start.values)
    columns = collections.defaultdict(list)
    for number, cell in enumerate(start.cells()):
        if cell.table in tables:
            columns[cell.table, cell.column].append(number)

    for column in columns.values():
        rows = _bearing_on(weights, column, scores, samples, rng)
        if len(rows):
            current = scores(weights, rows)
            for number in rng.permutation(column):
                current = _move(weights, number, scores, rows, current)
    return weights


def _bearing_on(weights: Weights, column: list[int], scores: Scores, samples: int, rng: np.random.Generator) -> Indices:
    everything = np.arange(samples)
    usual = scores(weights, everything)
    shaken = weights.replaced(weights.values)
    changed = np.zeros(samples, np.bool_)
    for _ in range(SHAKES):
        shaken.values[column] = rng.normal(weights.values[column], SHAKE)
        changed |= scores(shaken, everything) != usual
    return np.flatnonzero(changed)


def _move(
    weights: Weights, number: int, scores: Scores, rows: Indices, current: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Move one weight by the step that gains most, of those that clearly gain, and return the scores that follow."""
    start = weights.values[number]
    best_step = 0
    best_scores = current
    most = 0.0
    for step in STEPS:
        weights.values[number] = start + step
        trial = scores(weights, rows)
        gains = trial - current
        standard_error = float(np.linalg.norm(gains - gains.mean()))  # Of their sum.
        if gains.sum() > max(most, LEAST_Z * standard_error):
            best_step = step
            best_scores = trial
            most = gains.sum()
    weights.values[number] = start + best_step
    return best_scores
