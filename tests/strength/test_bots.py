"""The order of the scripted bots, on samples small enough for a test."""

import pytest

import fh_agents
from fh_agents.search.sampled import Search
from fh_env import PRESETS, Rules
from fh_eval import duplicate
from fh_eval.puzzles.suite import attempt_puzzles
from tools.setting_line import sets, settable_hands

pytestmark = pytest.mark.strength


def is_stronger(agent, other, deals, rules="australian"):
    return duplicate(agent, other, deals=deals, rules=rules, seed=1).margin.low > 0


@pytest.mark.parametrize("rules", PRESETS)
def test_club_beats_beginner_and_beginner_beats_random(rules):
    assert is_stronger("club", "beginner", 2000, rules)
    assert is_stronger("beginner", "random", 500, rules)


def test_counter_beats_club():
    assert is_stronger("counter@64", "club", 300)


@pytest.mark.parametrize("rules", [*PRESETS, Rules(target=100_000)], ids=str)
def test_club_bids_soundly(rules):
    result = duplicate("club", "club", deals=10_000, rules=rules, seed=1)
    least = 0.65 if rules == "american" else 0.72
    assert least < result.teams[0].declaring.success.mean < 0.80
    assert result.thrown_in.mean < 0.05


@pytest.mark.parametrize("style", ["no-notrumps", "no-misere"])
def test_each_kind_of_contract_is_worth_points_to_club(style):
    assert is_stronger("club", f"{style}-club", 10_000)


def test_searches_set_more_open_miseres_than_the_club_that_plays_them_out():
    hands = settable_hands(60, seed=1)
    club = fh_agents.load("club")
    by_club = sets(club, hands).sum()
    assert sets(fh_agents.load("counter@32", seed=0), hands).sum() > by_club
    assert sets(Search(club, samples=40), hands).sum() > by_club


@pytest.mark.parametrize("name", ["club", "counter"])
def test_a_bot_solves_every_puzzle(name):
    assert [attempt.puzzle.name for attempt in attempt_puzzles(name) if not attempt.passed] == []
