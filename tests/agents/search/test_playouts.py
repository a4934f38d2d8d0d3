"""Trying moves on some deals, against the same done one game at a time."""

import numpy as np
import pytest

import fh_agents
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.equity import contract_made, hand_points, match_won
from fh_agents.search.playouts import in_every_seat, once_all_pass, to_the_end_of_the_match, try_moves
from fh_env import ACTIONS, Game, IllegalMoveError, Phase, Rules
from helpers import auction, play

CLUB = fh_agents.load("club")
VIEW = auction("PASS").view()  # West's
DEALS = uniform_deals(VIEW, 20, np.random.default_rng(0))


def games_after(moves):
    return [play(Game.from_table(Rules(), deal, "hand"), moves) for deal in DEALS.copy()]


def finish(game):
    while not game.is_over:
        game.step(CLUB.act(game.view()))
    return game


def test_each_line_is_valued_on_each_deal_for_the_side_to_act():
    before = DEALS.copy()
    results = try_moves(
        Rules(), DEALS, [ACTIONS.index("7H"), "PASS", ("6S", "8D"), ()], in_every_seat(CLUB), hand_points
    )
    for row, moves in zip(results, ["7H", "PASS", "6S 8D", ""], strict=True):
        points = np.array([finish(game).points for game in games_after(moves)])
        assert row.tolist() == (points[:, 1] - points[:, 0]).tolist()
    assert (before == DEALS).all()


def test_once_all_pass_the_standing_bid_is_the_contract():
    games = games_after("6S")
    for game in games:
        while game.phase is Phase.AUCTION:
            game.step("PASS")
    expected = [finish(game).made for game in games]
    assert 0 < sum(expected) < len(expected)
    assert try_moves(Rules(), DEALS, ["6S"], once_all_pass(in_every_seat(CLUB)), contract_made)[0].tolist() == expected


def test_a_match_is_played_until_one_side_has_won_it():
    def match_lost(tables, sides):
        return match_won(tables, 1 - sides)

    won = try_moves(Rules(), DEALS, ["PASS"], to_the_end_of_the_match(CLUB), match_won)
    lost = try_moves(Rules(), DEALS, ["PASS"], to_the_end_of_the_match(CLUB), match_lost)
    assert (won + lost == 1).all()
    assert 0 < won.mean() < 1


def test_an_illegal_line_is_refused():
    with pytest.raises(IllegalMoveError, match="6S is not legal"):
        try_moves(Rules(), DEALS, [("7H", "6S")], in_every_seat(CLUB), hand_points)
