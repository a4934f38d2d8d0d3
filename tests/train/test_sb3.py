"""Stable-Baselines3: its vector environment, and the export of its models."""

import warnings

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecExtractDictObs, VecMonitor, VecNormalize

import fh_agents
from fh_env import Batch
from fh_train import export_policy
from fh_train.errors import ModelError
from fh_train.export.maskable_ppo import load_actor
from fh_train.sb3 import FiveHundredVecEnv

pytestmark = [pytest.mark.integration, pytest.mark.filterwarnings("error", "ignore:.*forfeited an episode")]


def test_sb3_check(preset, episode):
    env = gymnasium.make("fh_env:FiveHundred-v0", rules=preset, episode=episode, render_mode="ansi")
    check_env(env, skip_render_check=False)


@pytest.mark.parametrize("arguments", [{"episode": "hand"}, {"max_hands": 1}])
def test_the_adapter_agrees_with_sb3s_own_vectoriser(arguments):
    ours = FiveHundredVecEnv(1, **arguments)
    theirs = VecMonitor(DummyVecEnv([lambda: gymnasium.make("fh_env:FiveHundred-v0", **arguments)]))
    ours.seed(3)
    theirs.seed(3)
    assert data_equivalence(ours.reset(), dict(theirs.reset()))
    endings = 0
    for _ in range(60):
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = np.flatnonzero(masks[0])[-1:]
        observation, *outcome, (info,) = ours.step(actions)
        expected, *due, (full_info,) = theirs.step(actions)
        assert data_equivalence((observation, outcome), (dict(expected), due))
        if "episode" in full_info:
            logged = info.pop("episode")
            monitored = full_info["episode"]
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


def test_sb3_is_told_each_episodes_reward_and_length():
    model = MaskablePPO("MultiInputPolicy", FiveHundredVecEnv(8, episode="hand"), n_steps=32, n_epochs=1, seed=0)
    episodes = model.learn(256).ep_info_buffer
    assert len(episodes) >= 16
    assert all(0 < each["l"] < 20 and abs(each["r"]) <= 6.2 for each in episodes)
    assert any(each["r"] for each in episodes)


def test_set_attr_seats_new_opponents_at_the_chosen_tables_and_refuses_anything_else():
    class Newcomer:
        forgetful = True

        def __init__(self):
            self.seats = set()

        def act(self, view):
            self.seats.add(view.seat)
            return view.legal_actions[-1]

    newcomer = Newcomer()
    envs = VecMonitor(FiveHundredVecEnv(3, episode="hand"))
    envs.seed(0)
    envs.reset()
    envs.set_attr("opponents", newcomer, indices=[0, 2])
    assert envs.get_attr("opponents") == [newcomer, "club", newcomer]
    for _ in range(30):
        envs.step(np.array([np.flatnonzero(mask)[-1] for mask in get_action_masks(envs)]))
    assert newcomer.seats == {1, 3}
    with pytest.raises(AttributeError, match="only partner and opponents"):
        envs.set_attr("seat", 2)


def trained(envs, folder):
    """Train a little, and save the model and any statistics."""
    policy = "MultiInputPolicy" if isinstance(envs.observation_space, gymnasium.spaces.Dict) else "MlpPolicy"
    model = MaskablePPO(policy, envs, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(128)
    model.save(folder / "model.zip")
    if isinstance(envs, VecNormalize):
        envs.save(folder / "stats.pkl")
    return model


NORMALISED = {
    "every key": lambda envs: VecNormalize(envs),
    "one key": lambda envs: VecNormalize(envs, norm_obs_keys=["observation"], clip_obs=2),
    "no keys": lambda envs: VecNormalize(VecExtractDictObs(envs, "observation")),
}


@pytest.mark.parametrize("kind", NORMALISED)
def test_vec_normalize_is_folded_into_the_actor_or_the_model_is_refused(kind, tmp_path):
    envs = NORMALISED[kind](FiveHundredVecEnv(4, episode="hand"))
    model = trained(envs, tmp_path)
    with pytest.raises(ModelError, match="--vec-normalize"):
        load_actor(tmp_path / "model.zip")
    actor = load_actor(tmp_path / "model.zip", vec_normalize=tmp_path / "stats.pkl")

    batch = Batch(64, seed=0)
    for _ in range(12):
        batch.step(batch.random_actions())
    seen = {"observation": batch.observation, "action_mask": batch.action_mask}
    normalised = envs.normalize_obs(seen["observation"] if kind == "no keys" else seen)
    expected = model.policy.get_distribution(model.policy.obs_to_tensor(normalised)[0]).distribution.logits
    logits = actor(*(torch.tensor(array).float() for array in seen.values()))
    assert torch.allclose(logits.log_softmax(1), expected, atol=1e-5)


def test_the_tier_of_a_normalised_model_makes_its_moves(tmp_path):
    envs = VecNormalize(FiveHundredVecEnv(4, episode="hand"))
    model = trained(envs, tmp_path)
    with warnings.catch_warnings(action="ignore"):  # Torch's exporter has its own.
        export_policy(load_actor(tmp_path / "model.zip", tmp_path / "stats.pkl"), tmp_path / "model.onnx")
    tier = fh_agents.load(tmp_path / "model.onnx")
    batch = Batch(32, seed=0)
    for _ in range(12):
        seen = envs.normalize_obs({"observation": batch.observation, "action_mask": batch.action_mask})
        moves, _ = model.predict(seen, action_masks=batch.action_mask, deterministic=True)
        assert tier.act_batch(batch.views()).tolist() == moves.tolist()
        batch.step(batch.random_actions())


def test_a_model_that_saw_plain_flags_needs_no_statistics_and_takes_none(tmp_path):
    trained(VecNormalize(FiveHundredVecEnv(4), norm_obs=False), tmp_path)
    load_actor(tmp_path / "model.zip")
    load_actor(tmp_path / "model.zip", tmp_path / "stats.pkl")
    VecNormalize(FiveHundredVecEnv(4)).save(tmp_path / "other.pkl")
    with pytest.raises(ModelError, match="is not what"):
        load_actor(tmp_path / "model.zip", tmp_path / "other.pkl")
    with pytest.raises(ModelError, match=r"not a file that VecNormalize\.save wrote"):
        load_actor(tmp_path / "model.zip", tmp_path / "model.zip")
