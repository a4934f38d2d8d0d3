"""What a match score is worth, so that bots play to win the match and not only the hand."""

import math

from fh_env.core.bids import TRICK_POINTS
from fh_env.core.jit import kernel
from fh_env.core.table import NOBODY, Table, side_of

SHORTEST_RACE = 500  # With a lower target, leads are still small beside what one hand can bring.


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
    theirs = -table.scores[side]
    for each in range(table.rules.sides):
        theirs += table.scores[each]
    return worth_of_lead(table, table.scores[side] - theirs / (table.rules.sides - 1))


@kernel
def worth_after(table: Table, bidders: int, points: int, defenders_tricks: float) -> float:
    """What the score is worth to the seat to act if `bidders` score `points` and each other side takes those tricks."""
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
