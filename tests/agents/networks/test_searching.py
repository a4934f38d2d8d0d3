"""A tier that searches."""

import pytest

import fh_agents
from fh_env import AgentError, Game, IllegalMoveError
from fh_env.support.estimate import Estimate
from helpers import auction, contract, play


def test_master_is_expert_searching():
    master = fh_agents.load("master@8", seed=3)
    expert = fh_agents.load("expert@8", seed=3)
    game = Game(seed=0, episode="hand")
    while not game.is_over:
        move = master.act(game.view())
        assert expert.act(game.view()) == move
        game.step(move)


@pytest.mark.parametrize("name", ["expert-v1@8", "adept@8"])
def test_any_tier_that_ships_can_search(name):
    agent = fh_agents.load(name, seed=0)
    view = auction().view()
    assert agent.act(view) in view.legal_actions
    assert agent.estimates(view)


def test_it_tries_no_call_that_its_restrictions_bar():
    view = auction(south="S5 S6 S8 C5 C7 D4 D5 D7 H4 H6").view()
    assert "OMIS" in fh_agents.load("master@8", seed=0).estimates(view)
    assert "OMIS" not in fh_agents.load("no-misere-master@8", seed=0).estimates(view)


def test_a_contract_that_cannot_fail_is_estimated_at_its_value():
    game = contract("10H", south="JK HJ DJ HA HK HQ HT H9 H8 H7")
    estimates = fh_agents.load("master@20", seed=0).estimates(game.view(), include=["H7"])
    assert estimates["H7"] == Estimate.around(500, 0)


def test_estimates_rank_a_hopeless_bid_last_and_refuse_an_illegal_one():
    master = fh_agents.load("master@60", seed=0)
    view = play(auction(), "7S").view()
    assert list(master.estimates(view, include=["10NT"]))[-1] == "10NT"
    with pytest.raises(IllegalMoveError):
        master.estimates(view, include=["6S"])


@pytest.mark.parametrize("samples", [0, 1, 10**6, 2.5, "many"])
def test_bad_effort_is_refused(samples):
    with pytest.raises(AgentError, match="samples"):
        fh_agents.load("master", samples=samples)
