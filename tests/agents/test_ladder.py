"""The order of the ladder, on samples small enough for a test. docs/bots.md has the full figures."""

import pytest

import fh_agents
from fh_agents.bots.handicapped import CounterWithoutMisere, CounterWithoutNoTrumps
from fh_env import ACTIONS, PRESETS, Batch, Rules
from fh_eval import duplicate
from fh_eval.puzzles.suite import attempt_puzzles
from tools.setting_line import count_set, settable_hands


def is_stronger(a, b, deals, rules="australian"):
    margin = duplicate(a, b, deals=deals, rules=rules, seed=1).margin
    return margin.mean > margin.error


@pytest.mark.parametrize("rules", PRESETS)
def test_club_beats_beginner_and_beginner_beats_random(rules):
    assert is_stronger("club", "beginner", 2000, rules)
    assert is_stronger("beginner", "random", 500, rules)


def test_counter_beats_club():
    assert is_stronger("counter@64", "club", 300)


@pytest.mark.parametrize("rules", [*PRESETS, Rules(target=100_000)], ids=str)
def test_club_bids_soundly(rules):
    result = duplicate("club", "club", deals=10_000, rules=rules, seed=1)
    assert (0.65 if rules == "american" else 0.72) < result.teams[0].declaring.success.mean < 0.80
    assert result.thrown_in.mean < 0.05


@pytest.mark.parametrize("handicap", ["ClubWithoutNoTrumps", "ClubWithoutMisere"])
def test_each_kind_of_contract_is_worth_points_to_club(handicap):
    assert is_stronger("club", f"fh_agents.bots.handicapped:{handicap}", 10_000)


@pytest.mark.parametrize(("handicapped", "barred"), [(CounterWithoutNoTrumps, "NT"), (CounterWithoutMisere, "MIS")])
def test_a_handicap_bars_bids_that_counter_makes(handicapped, barred):
    views = Batch(150, seed=0).views()
    for bot, bids_it in [(fh_agents.load("counter@8", seed=0), True), (handicapped(seed=0, samples=8), False)]:
        assert any(ACTIONS[action].endswith(barred) for action in bot.act_batch(views)) == bids_it


def test_counter_sets_more_open_miseres_than_club():
    hands = settable_hands(60, seed=1)
    assert count_set(fh_agents.load("counter@32", seed=0), hands) > count_set(fh_agents.load("club"), hands)


@pytest.mark.parametrize(("name", "allowed"), [("club", 2), ("counter", 0)])
def test_puzzles(name, allowed):
    failed = [attempt.puzzle.name for attempt in attempt_puzzles(name) if not attempt.passed]
    assert len(failed) <= allowed, failed
