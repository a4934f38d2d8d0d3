"""Searching an agent's play for blunders, to make puzzles of.

python -m tools.find_blunders expert --hands 1000
"""

import json
from collections.abc import Iterator
from typing import Annotated, cast

import numpy as np
import typer

import fh_agents
from fh_agents.networks.sampler import PosteriorSampler
from fh_agents.networks.tier import Tier
from fh_agents.search.equity import hand_points
from fh_agents.search.playouts import in_every_seat, try_moves
from fh_env import ACTIONS, Agent, AgentError, DealError, Game, Phase, View
from fh_env.agent import name_of, remembers
from fh_env.commands.main import explaining_errors
from fh_env.core.arrays import take
from fh_env.core.table import Tables
from fh_env.playout import choice_of
from fh_env.records import Record
from fh_eval.diagnosis.hindsight import solve_play
from fh_eval.puzzles.suite import Puzzle
from fh_eval.puzzles.verify import Values, judgements, playout_values, solver_values, verify
from fh_eval.stats import mean_of

LEAST_COST = 60.0  # points
SIEVES = (8, 24, 80)  # Deals. Nearly every move is cleared by the first few.
PLAYOUTS_TO_A_SIEVED_DEAL = 3
IMAGINED_DEALS = 640
SEARCHED_DEALS = 160
SOLVED_DEALS = 125
AGENTS_SHARE_OF_SEATS = 0.75


def decisions(agent: Agent, hands: int, seed: int) -> Iterator[tuple[Game, str]]:
    """Yield each unforced call and card of the agent's, with the position before it.

    `club` takes some seats, and some hands open with passes, as people's do.
    """
    if remembers(agent):
        raise AgentError(f"{name_of(agent)} remembers, and here one instance of it would be shown several seats' cards")
    rng = np.random.default_rng(seed)
    club = fh_agents.load("club")
    for _ in range(hands):
        game = Game(seed=int(rng.integers(2**63)), episode="hand")
        is_the_agents_seat = rng.random(4) < AGENTS_SHARE_OF_SEATS
        opening_passes = max(int(rng.integers(-4, 4)), 0)  # Five hands in eight have none.
        for _ in range(opening_passes):
            game.step("PASS")
        while not game.is_over:
            is_the_agents_turn = is_the_agents_seat[game.to_act]
            move = ACTIONS[choice_of(agent if is_the_agents_turn else club, game)]
            if is_the_agents_turn and game.phase is not Phase.DISCARD and len(game.legal_moves) > 1:
                yield game.copy(), move
            game.step(move)


def blunder_in(game: Game, move: str, seed: int = 0) -> Puzzle | None:
    """Return a puzzle if the move is clearly wrong from what its seat can know. Its words are left to be written.

    The checks run from the cheapest to the dearest, and the first that clears the move ends them.
    """
    view = game.view()
    if game.phase is Phase.PLAY and solve_play(game, move).cost == 0:
        return None
    expert = cast(Tier, fh_agents.load("expert"))
    deals = PosteriorSampler(expert)(view, IMAGINED_DEALS, np.random.default_rng(seed))
    if any(_cost(_first_look(view, deals, size), move) <= LEAST_COST for size in SIEVES):
        return None
    if _cost(_values_to_the_network(view, _some_of(deals, SEARCHED_DEALS), expert), move) < LEAST_COST:
        return None
    methods = list(judgements(view, deals, _some_of(deals, SOLVED_DEALS)).values())
    if any(_cost(values, move) < LEAST_COST for values in methods):
        return None
    answers = tuple(answer for answer in _best_moves(view, methods) if answer != move)
    puzzle = Puzzle(name="", complaint="", record=Record.of(game), answers=answers, blunders=(move,), why="")
    # On fresh deals that owe nothing to a network: among so many positions, some look clear by luck.
    is_in_doubt = any(evidence.doubts for evidence in verify(puzzle, seed=seed + 1))
    return None if is_in_doubt else puzzle


def _some_of(deals: Tables, size: int) -> Tables:
    """Neighbouring deals are alike, so take them from far apart."""
    return take(deals, np.arange(size) * len(deals) // size)


def _first_look(view: View, deals: Tables, size: int) -> Values:
    if view.phase is Phase.PLAY:
        return solver_values(view, _some_of(deals, size))
    return playout_values(view, _some_of(deals, size * PLAYOUTS_TO_A_SIEVED_DEAL))


def _cost(values: Values, move: str) -> float:
    best = max(worths.mean() for worths in values.values())
    return float(best - values[move].mean())


def _values_to_the_network(view: View, deals: Tables, tier: Tier) -> Values:
    """The playouts' bot has habits of its own, so a network in every seat must see the blunder too."""
    players = in_every_seat(tier.policy(view.rules))
    results = try_moves(view.rules, deals, view.legal_actions, players, hand_points)
    return dict(zip(view.legal_moves, results, strict=True))


def _best_moves(view: View, methods: list[Values]) -> list[str]:
    """Return the move that is best by both methods together, and any that either method cannot tell from it."""
    best = max(view.legal_moves, key=lambda move: sum(values[move].mean() for values in methods))
    return [
        move for move in view.legal_moves if any(mean_of(values[best] - values[move]).low <= 0 for values in methods)
    ]


def main(
    agent: str, hands: Annotated[int, typer.Option(min=1)] = 1000, seed: Annotated[int, typer.Option(min=0)] = 0
) -> None:
    """Print each of an agent's blunders in so many hands, as a line of JSON."""
    for game, move in decisions(fh_agents.load(agent, seed=seed), hands, seed):
        try:
            puzzle = blunder_in(game, move, seed)
        except DealError:  # No deal makes sense of some auctions.
            continue
        if puzzle is not None:
            found = {"blunder": move, "answers": puzzle.answers, "record": puzzle.record.to_dict()}
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
