"""Train sb3-contrib's MaskablePPO from random weights, with `club` in the other three seats.

python examples/maskable_ppo.py [DECISIONS [TEST_HANDS]]
"""

import sys

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO

from fh_env import ACTIONS
from fh_train.sb3 import FiveHundredVecEnv

PASS, LOWEST_BID = ACTIONS.index("PASS"), ACTIONS.index("6S")


class MustOpen(FiveHundredVecEnv):
    """Bidding loses while card play is bad, so a free learner soon passes for ever. Make half the tables open."""

    def action_masks(self):
        masks = super().action_masks()
        masks[::2, PASS] &= 1 - masks[::2, LOWEST_BID]
        return masks


def train(decisions):
    model = MaskablePPO(
        "MultiInputPolicy",
        MustOpen(256, episode="hand"),
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        learning_rate=lambda remaining: 1e-3 * remaining,
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.02,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=0,
    )
    return model.learn(decisions)


def test(name, policy, hands):
    """Play one hand at each of many tables. The seed gives every policy the same deals."""
    envs = gymnasium.make_vec("fh_env:FiveHundred-v0", hands, episode="hand")
    observation, _ = envs.reset(seed=2024)
    points, has_bid, playing = np.zeros(hands), np.zeros(hands, bool), np.ones(hands, bool)
    while playing.any():
        actions = policy(observation)
        has_bid |= playing & (actions >= LOWEST_BID) & (actions != PASS)
        observation, rewards, terminated, _, _ = envs.step(actions)
        points += 100 * rewards * playing
        playing &= ~terminated
    margin = 1.96 * points.std() / hands**0.5
    print(f"{name:32}{points.mean():+7.1f} ± {margin:.1f} points a hand, bids in {has_bid.mean():.0%} of hands")


def report(model, hands):
    rng = np.random.default_rng(0)

    def at_random(observation):
        return (observation["action_mask"] * rng.uniform(1, 2, (hands, len(ACTIONS)))).argmax(1)

    def learned(observation):
        return model.predict(observation, action_masks=observation["action_mask"], deterministic=True)[0]

    def passing(policy):
        return lambda observation: np.where(observation["action_mask"][:, PASS], PASS, policy(observation))

    test("always passes, random cards", passing(at_random), hands)
    test("always passes, learned cards", passing(learned), hands)
    test("learned bids and cards", learned, hands)


if __name__ == "__main__":
    torch.set_num_threads(1)
    model = train(int(sys.argv[1]) if sys.argv[1:] else 2_500_000)
    report(model, int(sys.argv[2]) if sys.argv[2:] else 20_000)
