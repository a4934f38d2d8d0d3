"""What a match score is worth, so that bots play to win the match and not only the hand."""

import math

from fh_env.core.bids import TRICK_POINTS
from fh_env.core.jit import kernel
from fh_env.core.table import Table, side_of

EVEN_LEAD = 1.5  # In targets: the lead that a won match would be worth if worth grew in a straight line.


@kernel
def worth_of_lead(table: Table, lead: float) -> float:
    """A lead in an undecided match, on a scale from -1 (lost) to 1 (won)."""
    return lead / math.sqrt(lead * lead + (EVEN_LEAD * table.rules.target) ** 2)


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
