"""Checking that a puzzle's answer is right from what the seat can know.

Every legal move is tried on the same sampled deals, by two methods with different flaws. A card is judged by the
double-dummy solver, which sees too much, and by playouts, which play imperfectly. A call is judged by playouts in which
it ends the auction, and by others in which the bidding goes on. No agent is ever asked for the answer.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fh_agents
from fh_agents.search.determinization.plausible import plausible_deals
from fh_agents.solver import tricks_after
from fh_env import ACTIONS, Phase, View
from fh_env.core.batched import apply_at, net_points_of
from fh_env.core.bids import PASS
from fh_env.core.episode import Episode
from fh_env.matches import play_hands, seats_in_turn
from fh_env.support.estimate import Estimate
from fh_eval.arena.deal_sets import MAX_SEED, whole_number
from fh_eval.puzzles.scoring import points_for
from fh_eval.puzzles.suite import Puzzle
from fh_eval.stats import mean_of

SOLVED_DEALS = 500
PLAYOUTS_TO_A_SOLVED_DEAL = 8
PLAYOUT_AGENT = "club-v1"

Values = dict[str, NDArray[np.float64]]
"""For each move, its worth to the seat in each sampled deal."""


class Evidence(NamedTuple):
    method: str
    unit: str
    deals: int
    blunder_costs: Estimate
    """How far the best of the blunders falls short of the worst of the answers."""
    doubts: list[str]
    """Empty if the puzzle holds."""


def verify(puzzle: Puzzle, deals: int = SOLVED_DEALS, seed: int = 0) -> list[Evidence]:
    """A puzzle holds if each answer beats each blunder, and the best answer beats every other wrong move."""
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    wrong = [move for move in puzzle.view.legal_moves if move not in puzzle.answers + puzzle.blunders]
    # A wild bid may pay by tempting the playouts' bidder into a wilder one. That does not make it an answer.
    return [
        _weigh(puzzle, method, values, [] if method == "bidding goes on" else wrong)
        for method, values in judgements(puzzle.view, deals, seed, puzzle.is_for_the_match).items()
    ]


def judgements(view: View, deals: int, seed: int, whole_match: bool = False) -> dict[str, Values]:
    """By each of the two methods."""
    playouts = functools.partial(playout_values, view, deals * PLAYOUTS_TO_A_SOLVED_DEAL, seed, whole_match)
    if view.phase is Phase.PLAY:
        return {"solver": solver_values(view, deals, seed), "playouts": playouts()}
    return {"bid stands": playouts(all_pass=True), "bidding goes on": playouts()}


def solver_values(view: View, deals: int, seed: int) -> Values:
    sampled, actions = plausible_deals(view, deals, seed), np.array(view.legal_actions)
    tricks = np.array([tricks_after(table, actions) for table in sampled])
    return {move: _net(points_for(view.table, tricks[:, n].copy()), view) for n, move in enumerate(view.legal_moves)}


def playout_values(view: View, deals: int, seed: int, whole_match: bool, all_pass: bool = False) -> Values:
    sampled, player, values = plausible_deals(view, deals, seed), fh_agents.load(PLAYOUT_AGENT), {}
    seats, episode = seats_in_turn(1, view.rules, deals), Episode.of("match" if whole_match else "hand")
    for action in view.legal_actions:
        tables, worths = sampled.copy(), np.zeros(deals)
        apply_at(tables, np.arange(deals), np.full(deals, action))
        while all_pass and tables[0]["phase"] == Phase.AUCTION:
            apply_at(tables, np.arange(deals), np.full(deals, PASS))
        for places, ends in play_hands([player], view.rules, tables, seats, episode):
            worths[places] = 100.0 * (ends["winner"] == view.side) if whole_match else _net(ends["points"], view)
        values[ACTIONS[action]] = worths
    return values


def _net(points: NDArray[np.int64], view: View) -> NDArray[np.float64]:
    return net_points_of(points.astype(np.int32), np.full(len(points), view.side), view.rules.sides)


def _weigh(puzzle: Puzzle, method: str, values: Values, wrong: list[str]) -> Evidence:
    def lead(move: str, other: str) -> Estimate:
        return mean_of(values[move] - values[other])

    best = max(puzzle.answers, key=lambda move: values[move].mean())
    claims = [(answer, blunder) for answer in puzzle.answers for blunder in puzzle.blunders]
    closest = min(lead(*claim) for claim in claims)
    claims += [(best, move) for move in wrong]
    doubts = [f"{move} leads {other} by {lead(move, other)}" for move, other in claims if lead(move, other).low <= 0]
    unit = "% of matches" if puzzle.is_for_the_match else "points"
    return Evidence(method, unit, len(values[best]), closest, doubts)
