"""What a match score is worth to the scripted bots, from -1 (the match is lost) to 1 (it is won).

This cheap curve of the lead is part of `club-v1` and `counter-v1`. All else uses `fh_agents.search.equity`.
"""

import math

from fh_env.core.bids import TRICK_POINTS
from fh_env.core.episode import net_points
from fh_env.core.native.jit import kernel
from fh_env.core.table import NOBODY, Table, side_of

SHORTEST_RACE = 500  # With a lower target, leads are still small beside what one hand can bring.


@kernel
def worth_of_a_point(table: Table) -> float:
    """Return what one point is worth at level scores."""
    return 1 / (1.5 * max(table.rules.target, SHORTEST_RACE))


@kernel
def worth_of_lead(table: Table, lead: float) -> float:
    """Return what a lead is worth in an undecided match. Each further point adds less than the last."""
    worth = lead * worth_of_a_point(table)
    return worth / math.sqrt(1 + worth * worth)


@kernel
def worth_now(table: Table, side: int) -> float:
    """Return what the score on the table is worth to a side."""
    if table.winner != NOBODY:
        return 1.0 if table.winner == side else -1.0
    return worth_of_lead(table, net_points(table.scores, side, table.rules.sides))


@kernel
def worth_after(table: Table, bidders: int, points: int, defenders_tricks: float) -> float:
    """Return the worth to the seat to act if `bidders` score `points` and each other side takes those tricks.

    The tricks are an expectation, and need not be whole, so the rules' own scoring cannot be used.
    """
    rules = table.rules
    our_side = side_of(table, table.to_act)
    bidders_score = table.scores[bidders] + points
    if points > 0 and bidders_score >= rules.target:
        return 1.0 if our_side == bidders else -1.0

    defenders_gain = TRICK_POINTS * defenders_tricks
    defenders_limit = rules.target - TRICK_POINTS if rules.stop else math.inf
    ours = 0.0
    theirs = 0.0
    best_defender = -math.inf
    for side in range(rules.sides):
        if side == bidders:
            score = float(bidders_score)
        else:
            score = min(table.scores[side] + defenders_gain, defenders_limit)
            best_defender = max(best_defender, score)
        if side == our_side:
            ours = score
        else:
            theirs += score

    defenders_win = bidders_score <= -rules.target or (best_defender >= rules.target and not rules.must_bid_to_win)
    if defenders_win:
        return 1.0 if our_side != bidders and ours == best_defender else -1.0
    return worth_of_lead(table, ours - theirs / (rules.sides - 1))
