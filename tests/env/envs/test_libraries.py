"""What other libraries look for, and the warning that they have not found the mask."""

import warnings

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO

import fh_env
from fh_train.sb3 import FiveHundredVecEnv


def test_sb3_is_told_each_episodes_reward_and_length():
    model = MaskablePPO("MultiInputPolicy", FiveHundredVecEnv(8, episode="hand"), n_steps=32, n_epochs=1, seed=0)
    episodes = model.learn(256).ep_info_buffer
    assert len(episodes) >= 16
    assert all(0 < each["l"] < 20 and abs(each["r"]) <= 6.2 for each in episodes)
    assert any(each["r"] for each in episodes)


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
