"""The strength of the tiers that ship, on samples small enough for a test."""

import pytest

import fh_agents
from fh_env import ACTIONS, PRESETS
from fh_eval import duplicate
from fh_eval.puzzles.suite import attempt_puzzles
from fh_eval.stats import mean_of
from tools.setting_line import sets, settable_hands
from tools.three_passes import gain_over_club

pytestmark = pytest.mark.strength


@pytest.mark.parametrize(("name", "rules"), [("adept", "australian"), *(("expert", rules) for rules in PRESETS)])
def test_each_network_beats_club(name, rules):
    assert duplicate(name, "club", rules=rules, deals=2000, seed=1).margin.low > 0


def test_master_defends_open_misere_better_than_club():
    """Whole deals would take minutes to tell the two apart. On these hands nearly every card counts."""
    hands = settable_hands(80, seed=1)
    by_master = sets(fh_agents.load("master@8", seed=0), hands)
    by_club = sets(fh_agents.load("club"), hands)
    assert mean_of(by_master.astype(float) - by_club).low > 0


@pytest.mark.parametrize(("network", "least"), [("expert-v1", 3), ("expert-v2", 3), ("expert-v3", 2)])
def test_search_mends_blunders_of_its_own_network(network, least):
    failed = [attempt.puzzle for attempt in attempt_puzzles(network, suite="blunders-v1") if not attempt.passed]
    searching = fh_agents.load(f"{network}@400", seed=0)
    mended = [puzzle for puzzle in failed if ACTIONS[searching.act(puzzle.view)] in puzzle.answers]
    assert len(mended) >= least


def test_expert_is_not_lost_after_three_passes_as_its_first_version_is():
    def gain(name):
        return gain_over_club(fh_agents.load(name), 1000, seed=1)

    assert gain("expert").low > -20
    assert gain("expert-v1").high < -20
    assert gain("club") == (0, 0, 0)
