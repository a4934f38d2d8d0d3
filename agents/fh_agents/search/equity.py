"""Equity: what a finished hand is worth to a side that wants to win the match, and not only the hand.

`fitted_equity` is the one to use. The scripted bots keep a cheaper curve of their own, in `fh_agents.bots.worth`.
"""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.episode import net_points
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import NOBODY, Table, Tables

__all__ = ["contract_made", "curve_equity", "fitted_equity", "hand_points", "match_won"]

Equity = Callable[[Tables, Indices], NDArray[np.floating[Any]]]
"""A function from finished hands, and a side for each, to what each hand is worth to that side."""

Chances = NDArray[np.float64]

MATCH_WEIGHT = 0.75
"""The usual share of the match in an equity. The rest is the hand's own points."""

STEPS = 50
"""The steps of the fitted table from a score of 0 to the target. Other targets than 500 are scaled to it."""

_TABLE_PATH = Path(__file__).with_name("equity-v1.csv")
_LOG_ODDS_OF_A_TARGET = 1.8  # The curve takes a lead of the whole target to win six matches in seven.


def fitted_equity(tables: Tables, sides: Indices, match_weight: float = MATCH_WEIGHT) -> NDArray[np.float32]:
    """Blend each hand's net points with the chance of winning the match, by a table fitted to real matches.

    The result is in points: the chance is scaled so that the two agree on a swing of 100 from level scores. Unlike a
    curve of the lead, the table knows how near each side is to either end. Three sides have no table, and use
    `curve_equity`.
    """
    return _fitted_equity(tables, _one_for_each(sides, tables), float(match_weight), equity_table())


def curve_equity(tables: Tables, sides: Indices, match_weight: float = MATCH_WEIGHT) -> NDArray[np.float32]:
    """Blend each hand's net points with the chance of winning the match, by a logistic curve of the lead.

    The result is in points: the chance is scaled so that the two agree on small swings from level scores.
    """
    return _curve_equity(tables, _one_for_each(sides, tables), float(match_weight))


def hand_points(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return each side's net points from its hand: the equity of a side that ignores the match."""
    return _curve_equity(tables, _one_for_each(sides, tables), 0.0)


def contract_made(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return 1 where the contract was made and 0 elsewhere, whichever side asks."""
    return tables["made"].astype(np.float32)


def match_won(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return 1 where the side has won its match and 0 elsewhere."""
    return np.asarray(tables["winner"] == sides, np.float32)


@functools.cache
def equity_table() -> Chances:
    """Return our chance of winning the match as `[our score, their score]`, from minus the target to the target."""
    return np.loadtxt(_TABLE_PATH, delimiter=",") / 1000


def _one_for_each(sides: Indices, tables: Tables) -> Indices:
    if len(sides) != len(tables):
        raise ValueError(f"give a side for each of the {len(tables)} tables, and not {len(sides)}")
    return sides


@large_kernel
def _fitted_equity(tables: Tables, sides: Indices, match_weight: float, chances: Chances) -> NDArray[np.float32]:
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        values[i] = _equity_by_table(tables[i], sides[i], match_weight, chances)
    return values


@large_kernel
def _curve_equity(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        values[i] = _equity_by_curve(tables[i], sides[i], match_weight)
    return values


@kernel
def _equity_by_table(table: Table, side: int, match_weight: float, chances: Chances) -> float:
    """Return the `fitted_equity` at one table. `chances` is the `equity_table`."""
    if table.rules.sides > 2:
        return _equity_by_curve(table, side, match_weight)
    # From a fifth of the target behind to a fifth of it ahead.
    fifth = STEPS // 5
    swing = chances[STEPS + fifth, STEPS] - chances[STEPS - fifth, STEPS]
    match = (chance_of_winning(table, side, chances) - 0.5) * 0.4 * table.rules.target / swing
    return match_weight * match + (1 - match_weight) * net_points(table.points, side, 2)


@kernel
def _equity_by_curve(table: Table, side: int, match_weight: float) -> float:
    """Return the `curve_equity` at one table."""
    sides = table.rules.sides
    scale = table.rules.target / _LOG_ODDS_OF_A_TARGET * sides * sides / (sides - 1)
    match = scale * (_chance_on_the_curve(table, side) - 1 / sides)
    return match_weight * match + (1 - match_weight) * net_points(table.points, side, sides)


@kernel
def chance_of_winning(table: Table, side: int, chances: Chances) -> float:
    """Look up a side's chance of winning its match in the `equity_table`. It is only for games of two sides."""
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    return chances[_place_of(table, side), _place_of(table, 1 - side)]


@kernel
def _place_of(table: Table, side: int) -> int:
    steps = round(STEPS * table.scores[side] / table.rules.target)
    return STEPS + max(-STEPS, min(steps, STEPS))


@kernel
def _chance_on_the_curve(table: Table, side: int) -> float:
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    total = 0.0
    for other in range(table.rules.sides):
        their_lead = table.scores[other] - table.scores[side]
        total += math.exp(_LOG_ODDS_OF_A_TARGET * their_lead / table.rules.target)
    return 1 / total
