"""Match equity from a table fitted to real matches. Unlike a curve of the lead, it knows how near each end is."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.match_equity import equity_by_curve
from fh_env.core.episode import net_points
from fh_env.core.many import Indices
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import NOBODY, Table, Tables

PATH = Path(__file__).with_name("equity-v1.csv")
STEPS = 50  # From a score of 0 to the target. Other targets than 500 are scaled to it.

Chances = NDArray[np.float64]


@functools.cache
def equity_table() -> Chances:
    """`[our score, their score]`, from minus the target to the target: our chance of winning the match."""
    return np.loadtxt(PATH, delimiter=",") / 1000


def chance_of_winning(tables: Tables, sides: Indices) -> NDArray[np.float64]:
    """For a game of two sides, from the score on each table."""
    return _chances_of_winning(tables, np.asarray(sides, np.int64), equity_table())


def fitted_equity(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    """As `match_equity`, which three sides still use. It agrees with points on a swing of 100 from level."""
    return _equities(tables, np.asarray(sides, np.int64), float(match_weight), equity_table())


@kernel
def equity_by_table(table: Table, side: int, match_weight: float, chances: Chances) -> float:
    if table.rules.sides > 2:
        return equity_by_curve(table, side, match_weight)
    swing = chances[STEPS + STEPS // 5, STEPS] - chances[STEPS - STEPS // 5, STEPS]
    match: float = (_chance_of_winning(table, side, chances) - 0.5) * 0.4 * table.rules.target / swing
    return match_weight * match + (1 - match_weight) * net_points(table.points, side, 2)


@kernel
def _chance_of_winning(table: Table, side: int, chances: Chances) -> float:
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    return float(chances[_place(table, side), _place(table, 1 - side)])


@kernel
def _place(table: Table, side: int) -> int:
    steps: int = round(STEPS * table.scores[side] / table.rules.target)
    return STEPS + min(max(steps, -STEPS), STEPS)


@large_kernel
def _chances_of_winning(tables: Tables, sides: Indices, chances: Chances) -> NDArray[np.float64]:
    return np.array([_chance_of_winning(tables[i], sides[i], chances) for i in range(len(tables))])


@large_kernel
def _equities(tables: Tables, sides: Indices, match_weight: float, chances: Chances) -> NDArray[np.float32]:
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        values[i] = equity_by_table(tables[i], sides[i], match_weight, chances)
    return values
