"""The table of match equity."""

import numpy as np
import pytest

from fh_agents.search.equity import chance_of_winning, curve_equity, equity_table, fitted_equity, hand_points
from fh_env import Batch, Rules
from helpers import deal


def at(*scores, rules="australian"):
    """Return a table at each of these scores, and side 0 for each."""
    tables = Batch.from_deals([deal(rules, scores=list(each)) for each in scores], rules).tables
    return tables, np.zeros(len(tables), np.int64)


def test_the_sides_chances_add_up_and_rise_with_the_score():
    table = equity_table()
    assert np.allclose(table + table.T, 1, atol=0.0011)
    assert (np.diff(table[::10, ::10], axis=0) > 0).all()


def test_the_same_lead_is_worth_more_when_the_other_side_is_near_the_bottom():
    high, low = chance_of_winning(*at((400, 100), (0, -300)))
    assert 0.6 < high < low - 0.03


def test_it_is_in_points_and_scales_to_the_target():
    up, level, down = fitted_equity(*at((100, 0), (0, 0), (-100, 0)), 1.0)
    assert (up - down, level) == pytest.approx((200, 0))
    assert chance_of_winning(*at((120, -60), rules=Rules(target=300))) == chance_of_winning(*at((200, -100)))
    assert fitted_equity(*at((100, 0)), 0.0) == hand_points(*at((100, 0)))


def test_a_decided_match_is_certain_and_three_sides_keep_the_curve():
    tables, _ = at((0, 0), (0, 0))
    tables["winner"] = 1
    assert chance_of_winning(tables, np.arange(2)).tolist() == [0, 1]
    three = at((100, 0, 50), rules="three_player")
    assert fitted_equity(*three, 0.5) == curve_equity(*three, 0.5)
