"""Dealing the unseen cards as a network believes they lie."""

import itertools

import numpy as np
import pytest

from fh_agents.search.determinization.beliefs import deal_believed
from fh_env import ACTIONS, Game
from fh_env.core.chance import streams
from fh_env.core.table import TABLE
from helpers import TABLES, WEST, auction, positions


def believed_games(view, beliefs, count):
    tables = np.empty(count, TABLE)
    deal_believed(view.table, beliefs.astype(np.float32), streams(0), tables)
    return [Game.from_table(view.rules, table) for table in tables]


@pytest.mark.parametrize("house", TABLES)
def test_a_believed_deal_looks_the_same_from_the_seat_whatever_the_beliefs(house):
    rng = np.random.default_rng(0)
    for game in positions(TABLES[house], hands=4):
        if not game.is_over:
            view = game.view()
            for other in believed_games(view, rng.random((53, 4)) < 0.3, 2):
                assert (other.view().observation == view.observation).all()
                assert [len(hand) for hand in other.hands] == [len(hand) for hand in game.hands]
                assert len(set(itertools.chain(*other.hands))) == sum(map(len, game.hands))


def test_a_card_goes_to_a_seat_as_often_as_its_weight_says():
    beliefs = np.ones((53, 4))
    beliefs[ACTIONS.index("JK"), WEST] = 6
    games = believed_games(auction().view(), beliefs, 3000)
    shares = [np.mean(["JK" in game.hands[seat] for game in games]) for seat in range(4)]
    weighted_places = np.array([0, 6 * 10, 10, 10])
    in_the_kitty = 3
    assert shares == pytest.approx(weighted_places / (weighted_places.sum() + in_the_kitty), abs=0.03)
