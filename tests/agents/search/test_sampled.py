"""The search that any agent can play out."""

import numpy as np

import fh_agents
from fh_agents.search.equity import hand_points
from fh_agents.search.sampled import Search
from fh_env import ACTIONS
from helpers import auction


def test_a_search_uses_the_sampler_and_the_equity_that_it_is_given():
    game = auction(south="JK HJ DJ HA HK HQ HT H9 H8 H7")
    club = fh_agents.load("club")

    def peek(view, count, rng):
        return np.array([game.table] * count)

    def spite(tables, sides):
        return -hand_points(tables, sides)

    assert ACTIONS[Search(club, peek, hand_points, samples=2).act(game.view())] in ("10H", "10NT")
    assert ACTIONS[Search(club, peek, spite, samples=2).act(game.view())] not in ("10H", "PASS")
