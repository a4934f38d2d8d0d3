"""Searching an agent's play for blunders, to make puzzles of.

python -m tools.find_blunders expert --hands 1000
"""

import contextlib
import json
from collections.abc import Iterator
from typing import Annotated

import numpy as np
import typer

import fh_agents
from fh_agents.networks.shipped import master_v2
from fh_env import ACTIONS, Agent, DealError, Game, Phase, View
from fh_env.commands.main import explaining_errors
from fh_env.playout import choice_of
from fh_env.records import Record
from fh_eval.puzzles.suite import Puzzle
from fh_eval.puzzles.verify import SOLVED_DEALS, Values, judgements, playout_values, solver_values, verify
from fh_eval.stats import mean_of

LEAST_COST = 60.0  # points
SIEVES = (8, 24, 80)  # Deals. Nearly every move is cleared by the first few.
PLAYOUTS_TO_A_SIEVED_DEAL = 3
SEARCHED_DEALS = 160


def decisions(agent: Agent, hands: int, seed: int) -> Iterator[tuple[Game, str]]:
    """The agent's calls and cards. `club` takes some seats, and some hands open with passes, as people's do."""
    rng, club = np.random.default_rng(seed), fh_agents.load("club")
    for _ in range(hands):
        game, is_agents = Game(seed=int(rng.integers(2**63)), episode="hand"), rng.random(4) < 0.75
        for _ in range(max(int(rng.integers(-4, 4)), 0)):
            game.step("PASS")
        while not game.is_over:
            move = ACTIONS[choice_of(agent if is_agents[game.to_act] else club, game)]
            if is_agents[game.to_act] and game.phase is not Phase.DISCARD and len(game.legal_moves) > 1:
                yield game.copy(), move
            game.step(move)


def blunder_in(game: Game, move: str, seed: int = 0) -> Puzzle | None:
    """A puzzle, if the move is clearly wrong from what its seat can know. Its words are left for a reader to write."""
    view = game.view()
    if game.phase is Phase.PLAY and not _loses_as_the_cards_lie(game, move):
        return None
    if not all(_cost(_first_look(view, deals, seed), move) > LEAST_COST for deals in SIEVES):
        return None
    # The playouts' bot has habits of its own, so a search with the network in every seat must see the blunder too.
    master = master_v2(seed, SEARCHED_DEALS)
    master.strangers = ()
    searched = master.estimates(view, include=[move])
    if max(each.points for each in searched.values()) - searched[move].points < LEAST_COST:
        return None
    found = judgements(view, SOLVED_DEALS // 4, seed).values()
    if min(_cost(values, move) for values in found) < LEAST_COST:
        return None
    best = max(view.legal_moves, key=lambda rival: sum(values[rival].mean() for values in found))
    answers = tuple(
        rival
        for rival in view.legal_moves
        if rival != move and any(mean_of(values[best] - values[rival]).low <= 0 for values in found)
    )
    puzzle = Puzzle("", "", Record.of(game), answers, (move,), "")
    # On fresh deals: among so many positions, some look clear by luck.
    return None if any(evidence.doubts for evidence in verify(puzzle, seed=seed + 1)) else puzzle


def _loses_as_the_cards_lie(game: Game, card: str) -> bool:
    tricks = fh_agents.solve(game)
    is_declaring = game.view().side == game.rules.side_of(game.declarer or 0)
    best = max if is_declaring == (game.tricks_needed is not None) else min
    return tricks[card] != best(tricks.values())


def _first_look(view: View, deals: int, seed: int) -> Values:
    if view.phase is Phase.PLAY:
        return solver_values(view, deals, seed)
    return playout_values(view, deals * PLAYOUTS_TO_A_SIEVED_DEAL, seed, whole_match=False)


def _cost(values: Values, move: str) -> float:
    return float(max(each.mean() for each in values.values()) - values[move].mean())


def main(
    agent: str, hands: Annotated[int, typer.Option(min=1)] = 1000, seed: Annotated[int, typer.Option(min=0)] = 0
) -> None:
    for game, move in decisions(fh_agents.load(agent, seed=seed), hands, seed):
        with contextlib.suppress(DealError):  # No deal makes sense of some auctions.
            if puzzle := blunder_in(game, move, seed):
                found = {"blunder": move, "answers": puzzle.answers, "record": puzzle.record.to_dict()}
                print(json.dumps(found), flush=True)


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
