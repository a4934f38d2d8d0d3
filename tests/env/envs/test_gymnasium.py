"""The Gymnasium environment."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import fh_env
from fh_env import ACTIONS, Game, IllegalMoveError, Phase
from fh_env.agent import AgentFault
from fh_env.errors import AgentWarning

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*forfeited an episode")

PASS = ACTIONS.index("PASS")


def make(**arguments):
    return gymnasium.make("fh_env:FiveHundred-v0", **arguments)


class Caller:
    """Makes one call if it can, and otherwise the last legal move: a pass, or its highest-numbered card."""

    forgetful = True

    def __init__(self, call="PASS"):
        self.call = ACTIONS.index(call)
        self.seats = set()

    def act(self, view):
        self.seats.add(view.seat)
        return self.call if self.call in view.legal_actions else view.legal_actions[-1]


def trace(env, steps):
    seen = []
    rng = np.random.default_rng(0)
    for _ in range(steps):
        seen.append(env.step(rng.choice(np.flatnonzero(env.unwrapped.action_masks()))))
        _, _, terminated, truncated, _ = seen[-1]
        if terminated or truncated:
            seen.append(env.reset())
    return seen


@pytest.mark.integration
def test_gymnasium_check(preset, episode):
    check_env(make(rules=preset, episode=episode, opponents="random", seat="random").unwrapped)


@pytest.mark.integration
def test_gymnasium_check_of_the_rllib_wrapper():
    env = fh_env.for_rllib(make())
    assert set(env.reset(seed=0)[0]) == {"observations", "action_mask"}
    with pytest.warns(UserWarning, match="different from the unwrapped"):
        check_env(env, skip_render_check=True)


def test_the_mask_is_in_all_three_places(preset):
    env = make(rules=preset, seat=1)
    env.reset(seed=0)
    for _ in range(8):
        observation, *_, info = env.step(env.unwrapped.game.legal_actions[-1])
        assert info["seat"] == env.unwrapped.game.to_act == 1
        for mask in observation["action_mask"], info["action_mask"], env.get_wrapper_attr("action_masks")():
            assert np.flatnonzero(mask).tolist() == env.unwrapped.game.legal_actions


def test_each_agent_sits_where_it_was_put():
    left, partner, right = Caller("7S"), Caller(), Caller()
    env = make(seat=3, partner=partner, opponents=(left, right))
    env.reset(seed=0)
    trace(env, 20)
    assert (left.seats, partner.seats, right.seats) == ({0}, {1}, {2})


@pytest.mark.parametrize(
    ("arguments", "seats"), [({"seat": "random"}, {0, 1, 2, 3}), ({"seat": 1, "partner": "self"}, {1, 3})]
)
def test_the_learners_seats(arguments, seats):
    env = make(episode="hand", **arguments)
    env.reset(seed=0)
    assert {step[-1]["seat"] for step in trace(env, 300)} == seats


@pytest.mark.parametrize("episode", ["hand", "match"])
def test_a_learner_who_sits_out_is_paid_with_its_last_call(episode):
    env = make(rules={"target": 2000}, episode=episode, reward="points", partner=Caller("OMIS"), opponents=Caller())
    env.reset(seed=0, options={"deal": Game(seed=0).deal | {"dealer": 3}})
    observation, reward, terminated, _, info = env.step(PASS)
    assert env.unwrapped.game.last_hand.sitting_out == 0
    assert (reward, info["score"], terminated) == (-5, -500, episode == "hand")
    assert observation["action_mask"].any() == (episode == "match")


def test_a_learner_who_is_never_asked_to_call_starts_in_the_play():
    env = make(rules="full_deck", episode="hand", partner=Caller(), opponents=(Caller("7S"), Caller()))
    env.reset(seed=0, options={"deal": Game("full_deck", seed=0).deal | {"dealer": 0}})
    game = env.unwrapped.game
    assert (game.phase, game.to_act, len(game.plays)) == (Phase.PLAY, 0, 3)


def test_a_thrown_in_hand_ends_with_nothing():
    env = make(episode="hand", partner=Caller(), opponents=Caller())
    env.reset(seed=0)
    assert env.step(PASS)[1:4] == (0, True, False)
    with pytest.raises(ResetNeeded):
        env.step(PASS)


def test_an_illegal_move_forfeits_or_raises():
    env = make()
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["forfeit"]) == (-1, True, True)
    env = make(illegal="raise")
    env.reset(seed=0)
    with pytest.raises(IllegalMoveError):
        env.step(0)
    assert not env.step(PASS)[4]["forfeit"]


def test_another_agents_fault_is_not_the_learners_forfeit():
    class Cheat:
        def act(self, view):
            return 0

    env = make(opponents=Cheat())
    env.reset(seed=0, options={"deal": Game(seed=0).deal | {"dealer": 3}})
    with pytest.raises(AgentFault, match=r"Cheat, as West, .* auction"):
        env.step(PASS)
    with pytest.raises(ResetNeeded):
        env.step(PASS)


def test_an_agents_notice_of_the_rules_is_a_warning():
    class Wary(Caller):
        def notice(self, rules):
            return None if rules.slam else "it expects slams"

    make(partner=Wary())
    with pytest.warns(AgentWarning, match="it expects slams"):
        make(partner=Wary(), rules={"slam": False})


def test_a_class_is_not_taken_for_an_agent():
    with pytest.raises(fh_env.AgentError, match="Caller is a class"):
        make(partner=Caller)


def test_a_seed_fixes_the_named_agents_on_a_reused_env():
    env = make(opponents="random", partner="beginner", seat="random")
    traces = []
    for _ in range(2):
        traces.append([env.reset(seed=4), *trace(env, 100)])
    assert data_equivalence(*traces, exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_identically(clone):
    env = make(opponents="random", seat="random")
    env.reset(seed=0)
    trace(env, 17)
    twin = clone(env)
    assert data_equivalence(trace(env, 100), trace(twin, 100), exact=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seat": 4}, "seat must be"),
        ({"opponents": ["club"] * 3}, "one agent, or two"),
        ({"rules": "three_player", "partner": "self"}, "four seats"),
        ({"partner": "clubb"}, "Did you mean club"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises((ValueError, fh_env.AgentError), match=cause):
        make(**arguments)
