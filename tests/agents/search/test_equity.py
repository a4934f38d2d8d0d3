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


def chances(tables, sides):
    return [chance_of_winning(table, side, equity_table()) for table, side in zip(tables, sides, strict=True)]


def test_the_sides_chances_add_up_and_rise_with_the_score():
    table = equity_table()
    assert np.allclose(table + table.T, 1, atol=0.0011)
    assert (np.diff(table[::10, ::10], axis=0) > 0).all()


def test_the_same_lead_is_worth_more_when_the_other_side_is_near_the_bottom():
    high, low = chances(*at((400, 100), (0, -300)))
    assert 0.6 < high < low - 0.03


def test_it_is_in_points_and_scales_to_the_target():
    up, level, down = fitted_equity(*at((100, 0), (0, 0), (-100, 0)), 1.0)
    assert (up - down, level) == pytest.approx((200, 0))
    assert chances(*at((120, -60), rules=Rules(target=300))) == chances(*at((200, -100)))
    assert fitted_equity(*at((100, 0)), 0.0) == hand_points(*at((100, 0)))


def test_a_decided_match_is_certain_and_three_sides_keep_the_curve():
    tables, _ = at((0, 0), (0, 0))
    tables["winner"] = 1
    assert chances(tables, np.arange(2)) == [0, 1]
    three = at((100, 0, 50), rules="three_player")
    assert fitted_equity(*three, 0.5) == curve_equity(*three, 0.5)


@pytest.mark.parametrize("equity", [fitted_equity, curve_equity])
def test_every_table_needs_a_side(equity):
    tables, sides = at((0, 0), (0, 0))
    with pytest.raises(ValueError, match="a side for each of the 2 tables"):
        equity(tables, sides[:1])
