"""Match equity: what a score is worth to a side that wants to win the match, and not only the hand.

Each `-v1` agent keeps its own curve. The networks' is logistic, and the bots' is a cheaper one of much the same shape.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Indices
from fh_env.core.bids import TRICK_POINTS
from fh_env.core.episode import net_points
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import NOBODY, Table, Tables, side_of

Equity = Callable[[Tables, Indices], NDArray[np.float32]]
"""What each finished hand is worth to its own side, in points."""

_LOG_ODDS_OF_A_TARGET = 1.8  # A lead of the whole target is taken to win six matches in seven.
SHORTEST_RACE = 500  # With a lower target, leads are still small beside what one hand can bring.


@large_kernel
def match_equity(tables: Tables, sides: Indices, match_weight: float) -> NDArray[np.float32]:
    """In points: a blend of the hand's net points and the chance of winning the match from the new scores.

    The chance is scaled so that the two agree on small swings from level scores.
    """
    values = np.empty(len(tables), np.float32)
    for i in range(len(tables)):
        table, n = tables[i], tables[i].rules.sides
        scale = table.rules.target / _LOG_ODDS_OF_A_TARGET * n * n / (n - 1)
        match = scale * (_chance_of_winning(table, sides[i]) - 1 / n)
        values[i] = match_weight * match + (1 - match_weight) * net_points(table.points, sides[i], n)
    return values


def hand_points(tables: Tables, sides: Indices) -> NDArray[np.float32]:
    """The equity of a side that ignores the match."""
    return match_equity(tables, sides, 0.0)


@kernel
def _chance_of_winning(table: Table, side: int) -> float:
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else 0.0
    total = 0.0
    for other in range(table.rules.sides):
        total += math.exp(_LOG_ODDS_OF_A_TARGET * (table.scores[other] - table.scores[side]) / table.rules.target)
    return 1 / total


@kernel
def worth_of_a_point(table: Table) -> float:
    """At level scores, on a scale from -1 (the match is lost) to 1 (it is won)."""
    return 1 / (1.5 * max(table.rules.target, SHORTEST_RACE))


@kernel
def worth_of_lead(table: Table, lead: float) -> float:
    """A lead in an undecided match. Each further point adds less than the last."""
    worth = lead * worth_of_a_point(table)
    return worth / math.sqrt(1 + worth * worth)


@kernel
def worth_now(table: Table, side: int) -> float:
    """What the score on the table is worth to `side`."""
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else -1.0
    return worth_of_lead(table, net_points(table.scores, side, table.rules.sides))


@kernel
def worth_after(table: Table, bidders: int, points: int, defenders_tricks: float) -> float:
    """What the score is worth to the seat to act if `bidders` score `points` and each other side takes those tricks.

    The tricks are an expectation, and need not be whole, so the rules' own scoring cannot be used.
    """
    rules, side = table.rules, side_of(table, table.to_act)
    bidders_score, gain = table.scores[bidders] + points, TRICK_POINTS * defenders_tricks
    if points > 0 and bidders_score >= rules.target:
        return 1.0 if side == bidders else -1.0
    ours, theirs, best_defender = 0.0, 0.0, -math.inf
    for each in range(rules.sides):
        score = float(bidders_score)
        if each != bidders:
            score = min(table.scores[each] + gain, rules.target - TRICK_POINTS if rules.stop else math.inf)
            best_defender = max(best_defender, score)
        if each == side:
            ours = score
        else:
            theirs += score
    if bidders_score <= -rules.target or (best_defender >= rules.target and not rules.must_bid_to_win):
        return 1.0 if side != bidders and ours == best_defender else -1.0
    return worth_of_lead(table, ours - theirs / (rules.sides - 1))
