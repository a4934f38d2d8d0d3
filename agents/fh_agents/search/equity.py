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
    if len(tables) == 0 or tables[0]["rules"]["sides"] > 2:
        return curve_equity(tables, sides, match_weight)
    # From a fifth of the target behind to a fifth of it ahead.
    fifth = STEPS // 5
    swing = equity_table()[STEPS + fifth, STEPS] - equity_table()[STEPS - fifth, STEPS]
    match = (chance_of_winning(tables, sides) - 0.5) * 0.4 * tables["rules"]["target"] / swing
    blend = match_weight * match + (1 - match_weight) * hand_points(tables, sides)
    return np.asarray(blend, np.float32)


def curve_equity(tables: Tables, sides: Indices, match_weight: float = MATCH_WEIGHT) -> NDArray[np.float32]:
    """Blend each hand's net points with the chance of winning the match, by a logistic curve of the lead.

    The result is in points: the chance is scaled so that the two agree on small swings from level scores.
    """
    return _curve_equity(tables, sides, float(match_weight))


def hand_points(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return each side's net points from its hand: the equity of a side that ignores the match."""
    return _curve_equity(tables, sides, 0.0)


def contract_made(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return 1 where the contract was made and 0 elsewhere, whichever side asks."""
    return tables["made"].astype(np.float32)


def match_won(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """Return 1 where the side has won its match and 0 elsewhere."""
    return np.asarray(tables["winner"] == sides, np.float32)


@functools.cache
def equity_table() -> NDArray[np.float64]:
    """Return our chance of winning the match as `[our score, their score]`, from minus the target to the target."""
    return np.loadtxt(_TABLE_PATH, delimiter=",") / 1000


def chance_of_winning(tables: Tables, sides: Indices) -> NDArray[np.float64]:
    """Look up each side's chance of winning its match in the fitted table. It is only for games of two sides."""
    steps = np.rint(STEPS * tables["scores"] / tables["rules"]["target"][:, None])
    places = steps.clip(-STEPS, STEPS).astype(int) + STEPS
    rows = np.arange(len(tables))
    undecided = equity_table()[places[rows, sides], places[rows, 1 - sides]]
    return np.where(tables["winner"] == NOBODY, undecided, tables["winner"] == sides)


@large_kernel
def _curve_equity(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        table = tables[i]
        side_count = table.rules.sides
        scale = table.rules.target / _LOG_ODDS_OF_A_TARGET * side_count * side_count / (side_count - 1)
        match = scale * (_chance_on_the_curve(table, sides[i]) - 1 / side_count)
        values[i] = match_weight * match + (1 - match_weight) * net_points(table.points, sides[i], side_count)
    return values


@kernel
def _chance_on_the_curve(table: Table, side: int) -> float:
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    total = 0.0
    for other in range(table.rules.sides):
        their_lead = table.scores[other] - table.scores[side]
        total += math.exp(_LOG_ODDS_OF_A_TARGET * their_lead / table.rules.target)
    return 1 / total
