"""Match equity from a table fitted to real matches. Unlike a curve of the lead, it knows how near each end is."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.match_equity import hand_points, match_equity
from fh_env.core.batched import Indices
from fh_env.core.table import NOBODY, Tables

PATH = Path(__file__).with_name("equity-v1.csv")
STEPS = 50  # From a score of 0 to the target. Other targets than 500 are scaled to it.


@functools.cache
def equity_table() -> NDArray[np.float64]:
    """`[our score, their score]`, from minus the target to the target: our chance of winning the match."""
    return np.loadtxt(PATH, delimiter=",") / 1000


def chance_of_winning(tables: Tables, sides: Indices) -> NDArray[np.float64]:
    """For a game of two sides, from the score on each table."""
    places = (
        np.rint(STEPS * tables["scores"] / tables["rules"]["target"][:, None]).clip(-STEPS, STEPS).astype(int) + STEPS
    )
    rows = np.arange(len(tables))
    undecided = equity_table()[places[rows, sides], places[rows, 1 - sides]]
    return np.where(tables["winner"] == NOBODY, undecided, tables["winner"] == sides)


def fitted_equity(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    """As `match_equity`, which three sides still use. It agrees with points on a swing of 100 from level."""
    if not len(tables) or tables[0]["rules"]["sides"] > 2:
        return match_equity(tables, sides, match_weight)
    swing = equity_table()[STEPS + STEPS // 5, STEPS] - equity_table()[STEPS - STEPS // 5, STEPS]
    match = (chance_of_winning(tables, sides) - 0.5) * 0.4 * tables["rules"]["target"] / swing
    return (match_weight * match + (1 - match_weight) * hand_points(tables, sides)).astype(np.float32)
