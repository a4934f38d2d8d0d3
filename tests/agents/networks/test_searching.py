"""A tier that searches."""

import pytest

import fh_agents
from fh_agents.networks import searching
from fh_agents.search.playouts import try_moves
from fh_env import ACTIONS, AgentError, Game
from helpers import auction, play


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


@pytest.fixture
def tried(monkeypatch):
    """The number of deals in each round of a search."""
    rounds = []

    def spy(rules, deals, moves, players, equity):
        rounds.append(len(deals))
        return try_moves(rules, deals, moves, players, equity)

    monkeypatch.setattr(searching, "try_moves", spy)
    return rounds


def test_it_makes_no_call_that_its_restrictions_bar():
    view = auction(south="S5 S6 S8 C5 C7 D4 D5 D7 H4 H6").view()
    assert ACTIONS[fh_agents.load("master@8", seed=0).act(view)] == "OMIS"
    assert ACTIONS[fh_agents.load("no-misere-master@8", seed=0).act(view)] != "OMIS"


@pytest.mark.parametrize("samples", [2, 3, 50, 101])
def test_it_plays_out_no_more_deals_than_its_samples(tried, samples):
    fh_agents.load("master", seed=0, samples=samples).act(play(auction(), "7S").view())
    assert 0 < sum(tried) <= samples


def test_a_decision_depends_only_on_the_seed_and_the_view():
    master = fh_agents.load("master@8", seed=1)
    game = Game(seed=2, episode="hand")
    decisions = []
    while not game.is_over:
        decisions.append((game.view().sample(0).view(), master.act(game.view())))
        game.step(decisions[-1][1])
    afresh = fh_agents.load("master@8", seed=1)
    for view, move in reversed(decisions):
        assert afresh.act(view) == move


@pytest.mark.parametrize("samples", [0, 1, 10**6, 2.5, "many"])
def test_bad_effort_is_refused(samples):
    with pytest.raises(AgentError, match="samples"):
        fh_agents.load("master", samples=samples)
