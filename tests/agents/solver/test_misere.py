"""The search for a setting line, against a search with no short cuts."""

import numpy as np
import pytest

import fh_agents
from fh_agents.solver.misere import SAFE, SET, UNKNOWN, new_workspace, solve
from fh_env import Batch
from helpers import TABLES, contract


def can_be_made(game):
    if game.is_over:
        return bool(game.table["made"])
    is_bidder = game.rules.side_of(game.to_act) == game.rules.side_of(game.declarer)
    outcomes = (can_be_made(after(game, move)) for move in game.legal_moves)
    return any(outcomes) if is_bidder else all(outcomes)


def after(game, move):
    game = game.copy()
    game.step(move)
    return game


@pytest.mark.parametrize("house", ["australian", "strict_joker", "free_joker", "three_with_misere"])
def test_agrees_with_trying_every_move(house):
    batch = Batch(60, TABLES[house], seed=3, episode="hand")
    club = fh_agents.load("club")
    verdicts = []
    for _ in range(45):
        for i in np.flatnonzero((batch.tables["tricks_played"] == 7) & (batch.tables["trick"] == 0)):
            verdicts.append(solve(batch.tables[i], new_workspace(10), 10**6))
            assert verdicts[-1] == (SAFE if can_be_made(batch.game(i)) else SET)
        batch.step(club.act_batch(batch.views()))
    assert min(verdicts.count(SAFE), verdicts.count(SET)) > 3


def test_gives_up_at_its_limit():
    assert solve(contract("7H").table, new_workspace(10), 5) == UNKNOWN
