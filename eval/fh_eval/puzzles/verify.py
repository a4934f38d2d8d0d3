"""Checking that a puzzle's answer is right from what the seat can know.

Every legal move is tried on the same sampled deals, by two methods with different flaws. A card is judged by the
double-dummy solver, which sees too much, and by playouts, which play imperfectly. A call is judged by playouts in which
it ends the auction, and by others in which the bidding goes on. No agent is ever asked for the answer.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.equity import hand_points, match_won
from fh_agents.search.playouts import in_every_seat, once_all_pass, to_the_end_of_the_match, try_moves
from fh_agents.search.settling import settle
from fh_agents.solver import tricks_after
from fh_env import Phase, View
from fh_env.core.arrays import take
from fh_env.core.table import Tables
from fh_env.support.estimate import Estimate
from fh_eval.limits import MAX_SEED, whole_number
from fh_eval.puzzles.plausible import plausible_deals
from fh_eval.puzzles.suite import Puzzle
from fh_eval.stats import mean_of

SOLVED_DEALS = 500
PLAYOUTS_TO_A_SOLVED_DEAL = 8
PLAYOUT_AGENT = "club-v1"

_BIDDING_GOES_ON = "bidding goes on"

Values = dict[str, NDArray[np.floating[Any]]]
"""For each move, its worth to the seat in each sampled deal."""


class Evidence(NamedTuple):
    """Evidence is what one method found out about a puzzle."""

    method: str
    unit: str
    deals: int
    blunder_costs: Estimate
    """How far the best of the blunders falls short of the worst of the answers."""
    doubts: list[str]
    """Each comparison that is not clear of zero. There are none if the puzzle holds."""


def verify(puzzle: Puzzle, deals: int = SOLVED_DEALS, seed: int = 0) -> list[Evidence]:
    """Check a puzzle by both methods, which takes a few seconds.

    It holds if each answer beats each blunder, and the best answer beats every other wrong move.
    """
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    view = puzzle.view
    other_wrong_moves = [move for move in view.legal_moves if move not in puzzle.answers + puzzle.blunders]
    sampled = plausible_deals(view, deals * PLAYOUTS_TO_A_SOLVED_DEAL, seed)
    evidence = []
    for method, values in judgements(view, sampled, sampled[:deals], puzzle.is_for_the_match).items():
        # A wild bid may pay by tempting the playouts' bidder into a wilder one. That does not make it an answer.
        to_be_beaten = [] if method == _BIDDING_GOES_ON else other_wrong_moves
        evidence.append(_weigh(puzzle, method, values, to_be_beaten))
    return evidence


def judgements(view: View, to_play: Tables, to_solve: Tables, whole_match: bool = False) -> dict[str, Values]:
    """Value every legal move by each of the two methods that suit it, and return the values by the method's name."""
    if view.phase is Phase.PLAY:
        return {"solver": solver_values(view, to_solve), "playouts": playout_values(view, to_play, whole_match)}
    return {
        "bid stands": playout_values(view, to_play, whole_match, all_pass=True),
        _BIDDING_GOES_ON: playout_values(view, to_play, whole_match),
    }


def solver_values(view: View, deals: Tables) -> Values:
    """Value every legal card in net points, by solving some deals."""
    actions = np.array(view.legal_actions)
    tricks_by_deal = np.array([tricks_after(table, actions) for table in deals])
    values: Values = {}
    for move, tricks in zip(view.legal_moves, tricks_by_deal.T, strict=True):
        ends = take(deals, np.arange(len(deals)))
        settle(ends, np.ascontiguousarray(tricks))
        values[move] = hand_points(ends, np.full(len(deals), view.side))
    return values


def playout_values(view: View, deals: Tables, whole_match: bool = False, all_pass: bool = False) -> Values:
    """Value every legal move by playing out some deals, in net points or in percent of matches won.

    With `all_pass`, nobody bids after the move.
    """
    agent = fh_agents.load(PLAYOUT_AGENT)
    players = to_the_end_of_the_match(agent) if whole_match else in_every_seat(agent)
    if all_pass:
        players = once_all_pass(players)
    if whole_match:
        results = 100 * try_moves(view.rules, deals, view.legal_actions, players, match_won)
    else:
        results = try_moves(view.rules, deals, view.legal_actions, players, hand_points)
    return dict(zip(view.legal_moves, results, strict=True))


def _weigh(puzzle: Puzzle, method: str, values: Values, other_wrong_moves: list[str]) -> Evidence:
    best_answer = max(puzzle.answers, key=lambda move: values[move].mean())
    over_blunders = [(answer, blunder) for answer in puzzle.answers for blunder in puzzle.blunders]
    over_others = [(best_answer, move) for move in other_wrong_moves]
    leads = {(right, wrong): mean_of(values[right] - values[wrong]) for right, wrong in over_blunders + over_others}
    return Evidence(
        method=method,
        unit="% of matches" if puzzle.is_for_the_match else "points",
        deals=len(values[best_answer]),
        blunder_costs=min((leads[pair] for pair in over_blunders), key=lambda lead: lead.mean),
        doubts=[f"{right} leads {wrong} by {lead}" for (right, wrong), lead in leads.items() if lead.low <= 0],
    )
