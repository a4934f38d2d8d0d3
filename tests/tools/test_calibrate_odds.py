import numpy as np
import pytest

import fh_agents
from fh_agents.networks.sampler import PosteriorSampler
from fh_env import ACTIONS, Game, Rules
from tools.calibrate_odds import cells_of, excess, stated_chance


def test_the_interval_covers_a_known_excess():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(400):
        true_chances = rng.beta(1, 0.6, 2000)
        made = rng.random(2000) < true_chances
        covered.append(not excess(true_chances[:80] - 0.07, made).excludes(-0.07))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)


def test_three_players_have_no_partner():
    cells = list(cells_of("club", Rules.of("three_player"), seed=0, hands=20))
    assert [cell.role for cell in cells] == ["declarer", "defender"] * 3


@pytest.mark.strength
def test_a_defender_at_the_first_trick_is_told_the_true_odds():
    """Deals that ignore the declarer's calls and discards put them some 30 points too low."""
    rules = Rules()
    [cell] = [cell for cell in cells_of("expert", rules, 0, 1000) if (cell.stage, cell.role) == ("trick 1", "defender")]
    sampler = PosteriorSampler(fh_agents.load("expert"))
    stated = [
        stated_chance(Game.from_table(rules, cell.positions[n]), ACTIONS[cell.actions[n]], sampler) for n in range(40)
    ]
    assert abs(excess(np.array(stated), cell.made).mean) < 0.12
