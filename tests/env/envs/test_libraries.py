"""What other libraries look for, and the warning that they have not found the mask."""

import warnings

import gymnasium
import numpy as np
import pytest

import fh_env


def test_rllibs_keys_in_the_aec_environment():
    env = fh_env.for_rllib(fh_env.env())
    env.reset(seed=0)
    observation = env.last()[0]
    assert observation in env.observation_space("player_0")
    assert np.array_equal(observation["observations"], env.unwrapped.last()[0]["observation"])


@pytest.mark.filterwarnings("error")
def test_rllibs_check_may_step_with_a_sample_but_a_policy_may_not_ignore_the_mask(preset, episode):
    """RLlib takes the spaces once, resets with this seed, and steps with a sample for which it gives no mask."""
    env = fh_env.for_rllib(fh_env.env(preset, episode, max_hands=2))
    spaces = {agent: env.action_space(agent) for agent in env.possible_agents}
    env.reset(seed=42, options={})
    with pytest.raises(fh_env.IllegalMoveError):
        env.step(0)
    for agent in env.agent_iter():
        env.step(None if env.unwrapped.game.is_over else spaces[agent].sample())
    assert env.unwrapped.game.is_over
    assert spaces["player_0"] == fh_env.env().action_space("player_0")


def test_rllib_is_not_given_the_parallel_environments_empty_masks():
    with pytest.raises(TypeError, match=r"use fh_env\.env\(\)"):
        fh_env.for_rllib(fh_env.parallel_env())


def test_tianshous_keys():
    env = fh_env.for_tianshou(gymnasium.make("fh_env:FiveHundred-v0"))
    observation, info = env.reset(seed=0)
    assert observation in env.observation_space
    assert np.array_equal(observation["mask"], info["action_mask"])
    assert np.array_equal(observation["obs"], env.unwrapped.game.observe()["observation"])
    with pytest.raises(TypeError, match="Gymnasium"):
        fh_env.for_tianshou(fh_env.env())


@pytest.mark.parametrize(
    ("make", "card"),
    [
        (lambda: fh_env.env(illegal="forfeit"), 0),
        (fh_env.parallel_env, {f"player_{seat}": 0 for seat in range(4)}),
        (lambda: gymnasium.make("fh_env:FiveHundred-v0"), 0),
        (lambda: gymnasium.make_vec("fh_env:FiveHundred-v0", 2), [0, 0]),
    ],
)
def test_only_the_first_forfeit_warns(make, card):
    env = make()
    with warnings.catch_warnings(record=True, action="always") as heard:
        for seed in range(2):
            env.reset(seed=seed)
            env.step(card)
    assert sum("the action mask was ignored" in str(each.message) for each in heard) == 1
