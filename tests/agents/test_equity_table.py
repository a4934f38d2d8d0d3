"""The table of match equity, and its fitter."""

import numpy as np
import pytest

from fh_agents.search.equity_table import STEPS, chance_of_winning, equity_table, fitted_equity
from fh_agents.search.match_equity import hand_points, match_equity
from fh_env import Batch, Rules
from helpers import deal
from tools.fit_equity import fit, standings


def at(*scores, rules="australian"):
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
    assert fitted_equity(*three, 0.5) == match_equity(*three, 0.5)


def test_the_fitter_recovers_known_chances():
    def truth(ours, theirs):
        return 1 / (1 + np.exp(theirs - ours + theirs**3 - ours**3))

    rng = np.random.default_rng(0)
    scores = rng.uniform(-1, 1, (50_000, 2))
    table = fit(scores, (rng.random(len(scores)) < truth(*scores.T)).astype(float))
    grid = np.linspace(-1, 1, 2 * STEPS + 1)
    assert np.abs(table - truth(grid[:, None], grid)).max() < 0.04


def test_in_real_matches_the_leader_wins_more_often():
    scores, won = standings("club", 300, seed=0)
    assert (np.abs(scores) < 1).all()
    assert won[scores[:, 0] > scores[:, 1] + 0.5].mean() > 0.6
