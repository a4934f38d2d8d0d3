"""Stopping a contest once it is decided. Run with `-s` to see the error rates."""

import dataclasses
import json

import numpy as np
import pytest

from fh_eval import Interrupted, Journal, duplicate, duplicate_matches
from fh_eval.arena import schedule

EXPERIMENTS = 1000
MOST_DEALS = 2000


def simulate(whole, lead):
    """Hold sequential tests on deals that are redrawn from a long contest, with its margin moved to about `lead`.

    Each redrawn deal is credited to the wrong team with the chance that does that, so it keeps its real shape.
    """
    rng = np.random.default_rng(0)
    looks = schedule.looks_up_to(MOST_DEALS)
    by_deal = whole.hands.reshape(whole.deals, -1)
    chance_of_reversal = (1 - lead / whole.margin.mean) / 2
    results = []
    for _ in range(EXPERIMENTS):
        hands = by_deal[rng.integers(whole.deals, size=MOST_DEALS)]
        hands["deal"] = np.arange(MOST_DEALS)[:, None]
        hands["side"] ^= rng.random((MOST_DEALS, 1)) < chance_of_reversal
        for deals in looks:
            result = dataclasses.replace(whole, deals=deals, hands=hands[:deals].ravel(), looks=looks)
            if result.is_decided:
                break
        results.append(result)
    return results


@pytest.mark.strength
@pytest.mark.parametrize("lead", [0, 15, 40])
def test_error_rates(lead):
    results = simulate(duplicate("club", "beginner", deals=20_000, seed=0), lead)
    decided = np.mean([result.is_decided for result in results])
    wrong = np.mean([result.is_decided and result.margin.mean * lead <= 0 for result in results])
    covered = np.mean([not result.margin.excludes(lead) for result in results])
    deals = np.mean([result.deals for result in results])
    margin = np.mean([result.margin.mean for result in results])
    print(f"\nlead {lead}: decided {decided:.1%}, wrongly {wrong:.1%}, covered {covered:.1%}", end="")
    print(f", {deals:.0f} deals and a margin of {margin:.1f} on average", end="")
    assert covered >= 0.95
    if lead == 0:
        assert wrong <= 0.05
    else:
        assert wrong <= 0.002
    if lead == 40:
        assert decided > 0.99
        assert deals < MOST_DEALS / 4


def test_it_stops_at_a_look_with_every_interval_widened():
    early = duplicate_matches("club", "beginner", pairs=5000, until_decided=True)
    assert early.deals == early.looks[0]
    plain = duplicate_matches("club", "beginner", pairs=early.deals)
    assert (early.hands == plain.hands).all()
    figures = [
        lambda result: result.margin,
        lambda result: result.win_rate,
        lambda result: result.thrown_in,
        lambda result: result.tally.share_ahead,
        lambda result: result.teams[0].declaring.success,
        lambda result: result.teams[1].defending.net_points,
    ]
    for figure in figures:
        assert figure(early).mean == figure(plain).mean
        assert figure(early).error > 1.3 * figure(plain).error


def test_equals_play_to_the_end():
    result = duplicate("club", "club", deals=500, until_decided=True)
    assert result.deals == 500
    assert not result.is_decided


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.integration)])
def test_neither_the_clock_nor_resuming_moves_the_stop(monkeypatch, workers):
    def stop(done):
        if done > 120:
            raise KeyboardInterrupt

    terms = {"a": "club+beginner", "b": "club", "deals": 5000, "until_decided": True}
    unbroken = duplicate(**terms)
    monkeypatch.setattr(schedule, "PART_SECONDS", 0)
    with pytest.raises(Interrupted):
        duplicate(**terms, journal=Journal(), progress=stop)
    resumed = duplicate(**terms, journal=Journal(), workers=workers)
    assert resumed.deals == unbroken.deals < 5000
    assert resumed.margin == unbroken.margin


def test_the_command_says_that_it_stopped_and_why(fh):
    ran = fh("eval club random --deals 100000 --until-decided")
    assert ran.status == 0
    assert "Decided after 141 of up to 100,000" in ran.out
    result = json.loads(fh("eval club random --deals 300 --until-decided --json").out)
    assert result["sequential"] == {"looks": [141, 211, 300], "decided": True}
