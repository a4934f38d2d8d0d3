"""Scoring a hand, and deciding the match."""

from fh_env.core.bids import LEVEL, OPEN_MISERE, SLAM_POINTS, TRICK_POINTS, VALUE
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel
from fh_env.core.table import NOBODY, OVER, Table, is_misere, side_of


@kernel
def value_of(table: Table, bid: int) -> int:
    """Return what a bid wins or loses under the table's rules."""
    return table.rules.open_misere_value if bid == OPEN_MISERE else VALUE[bid]


@kernel
def tricks_needed(table: Table) -> int:
    """Return how many tricks the declarer's side must take in all. It means nothing in misère."""
    return LEVEL[table.contract] - table.rules.discard_credit


@kernel
def score_hand(table: Table) -> None:
    """End the hand: add its points to the scores, and see whether a side has won the match."""
    bidders = side_of(table, table.declarer)
    taken = table.tricks[bidders]
    table.made = taken == 0 if is_misere(table) else taken >= tricks_needed(table)
    for side in range(table.rules.sides):
        table.points[side] = _bidders_points(table, taken) if side == bidders else _defenders_points(table, side)
        table.scores[side] += table.points[side]
    table.winner = _winner(table, bidders)
    table.phase = OVER
    table.to_act = NOBODY


@kernel
def _bidders_points(table: Table, taken: int) -> int:
    value = value_of(table, table.contract)
    if not table.made:
        return -value
    return max(value, SLAM_POINTS) if table.rules.slam and taken == HAND_SIZE else value


@kernel
def _defenders_points(table: Table, side: int) -> int:
    rules = table.rules
    if is_misere(table) and not rules.misere_defenders_score:
        return 0
    points: int = TRICK_POINTS * table.tricks[side]
    return min(points, rules.target - TRICK_POINTS - table.scores[side]) if rules.stop else points


@kernel
def _winner(table: Table, bidders: int) -> int:
    """Return the side that has won the match with this hand, or NOBODY."""
    rules = table.rules
    scores = table.scores
    if table.made and scores[bidders] >= rules.target:
        return bidders
    best: int = (bidders + 1) % rules.sides
    for step in range(2, rules.sides):
        side = (bidders + step) % rules.sides
        if scores[side] > scores[best]:
            best = side
    if scores[bidders] <= -rules.target or (scores[best] >= rules.target and not rules.must_bid_to_win):
        return best
    return NOBODY
