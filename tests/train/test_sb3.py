import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

from fh_train.sb3 import FiveHundredVecEnv

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*forfeited an episode")


def test_sb3_check(preset, episode):
    env = gymnasium.make("fh_env:FiveHundred-v0", rules=preset, episode=episode, render_mode="ansi")
    check_env(env, skip_render_check=False)


@pytest.mark.parametrize("arguments", [{"episode": "hand"}, {"max_hands": 1}])
def test_the_adapter_agrees_with_sb3s_own_vectoriser(arguments):
    ours = FiveHundredVecEnv(1, **arguments)
    theirs = VecMonitor(DummyVecEnv([lambda: gymnasium.make("fh_env:FiveHundred-v0", **arguments)]))
    ours.seed(3), theirs.seed(3)
    assert data_equivalence(ours.reset(), dict(theirs.reset()))
    endings = 0
    for _ in range(60):
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = np.flatnonzero(masks[0])[-1:]
        (observation, *outcome, (info,)), (expected, *due, (full_info,)) = ours.step(actions), theirs.step(actions)
        assert data_equivalence((observation, outcome), (dict(expected), due))
        if "episode" in full_info:
            logged, monitored = info.pop("episode"), full_info["episode"]
            assert (logged["r"], logged["l"]) == pytest.approx((monitored["r"], monitored["l"]))
        assert data_equivalence(info, {key: full_info[key] for key in info})
        endings += {"terminal_observation", "TimeLimit.truncated"} <= info.keys()
    assert endings > 3


def test_masks_and_pictures_pass_through_wrappers():
    envs = VecMonitor(FiveHundredVecEnv(4, render_mode="rgb_array"))
    envs.reset()
    assert is_masking_supported(envs)
    assert get_action_masks(envs).shape == (4, 85)
    assert envs.render().ndim == 3
