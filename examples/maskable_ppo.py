"""From `club`'s moves to a tier, by sb3-contrib's MaskablePPO with `club` in the other seats.

    python examples/maskable_ppo.py --out sb3.onnx
    fh eval sb3.onnx club

Bidding loses while card play is bad, so a learner from random weights soon passes for ever. This one starts as a clone.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import fh_env.dataset
import fh_eval
import fh_train
from fh_train.export.maskable_ppo import load_actor
from fh_train.sb3 import FiveHundredVecEnv

ACTIONS = len(fh_env.ACTIONS)

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--out", type=Path, default="sb3.onnx", help="the model is saved beside it, as a .zip")
parser.add_argument("--hands", type=int, default=100_000, help="of club's, to clone")
parser.add_argument("--decisions", type=int, default=2_000_000, help="of reinforcement learning")
parser.add_argument("--tables", type=int, default=512)
parser.add_argument("--deals", type=int, default=20_000, help="to measure it on")
args = parser.parse_args()


class BySuit(BaseFeaturesExtractor):
    """A feature extractor that scores each action with layers that the suits share, and sums up for the critic."""

    def __init__(self, space, width=64):
        super().__init__(space, ACTIONS + 2 * width)
        features = fh_train.SuitFeatures()
        self.features = features
        self.read_suit = nn.Sequential(nn.Linear(features.suit_size, width), nn.ReLU())
        self.summarise = nn.Sequential(nn.Linear(4 * width + features.table_size, 2 * width), nn.ReLU())
        self.context = nn.Linear(2 * width, width)
        self.suit_scores = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, features.suit_slots))
        self.table_scores = nn.Linear(2 * width, features.table_slots)

    def forward(self, seen):
        """Give the scores, followed by the summary."""
        suits, table, slots = self.features(seen["observation"], seen["action_mask"])
        suits = self.read_suit(suits)
        summary = self.summarise(torch.cat([suits.flatten(1), table], 1))
        suits = (suits + self.context(summary)[:, None]).relu()
        scores = self.features.by_action(self.suit_scores(suits), self.table_scores(summary), slots)
        return torch.cat([scores, summary], 1)


def clone(policy, folder):
    """Make one pass over the decisions that offered a choice, learning club's move and what came of it."""
    fh_env.dataset.write(folder, "club", args.hands, seed=0, packed=True)
    packed = np.load(folder / "packed_observations.npy")
    masks = np.load(folder / "action_masks.npy")
    actions = np.load(folder / "actions.npy")
    returns = np.load(folder / "returns.npy")
    choices = np.random.default_rng(0).permutation(np.flatnonzero(masks.sum(1) > 1))
    minibatches = np.array_split(choices, len(choices) // 512 + 1)
    optimizer = torch.optim.Adam(policy.parameters(), 3e-3)
    fading = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(minibatches))
    for rows in minibatches:
        mask = torch.from_numpy(masks[rows])
        seen = {"observation": fh_train.unpack(torch.from_numpy(packed[rows])), "action_mask": mask}
        values, log_probs, entropy = policy.evaluate_actions(seen, torch.from_numpy(actions[rows]), mask)
        value_loss = (values[:, 0] - torch.from_numpy(returns[rows])).square()
        loss = 0.01 * value_loss - log_probs - 0.1 * entropy
        optimizer.zero_grad()
        loss.mean().backward()
        optimizer.step()
        fading.step()


def report(stage):
    """Export the model as a tier, and measure it."""
    saved = args.out.with_suffix(".zip")
    model.save(saved)
    fh_train.export_policy(load_actor(saved), args.out)  # As `fh export sb3.zip` does.
    one = fh_eval.duplicate(f"{args.out}+club", "club", deals=args.deals).margin
    both = fh_eval.duplicate(args.out, "club", deals=args.deals).margin
    print(f"after {stage}: {one} points a hand against club in one seat, and {both} in both", flush=True)


model = MaskablePPO(
    "MultiInputPolicy",
    FiveHundredVecEnv(args.tables, episode="hand", seat="random"),
    n_steps=64,
    batch_size=8192,  # A hand's luck dwarfs a move's worth, so small batches undo the cloning.
    n_epochs=1,
    learning_rate=lambda remaining: 1.5e-4 * max(remaining, 0),
    gamma=1.0,
    gae_lambda=1.0,  # Less would judge a bid by the critic, which cannot tell a good misère from a bad one.
    vf_coef=0.01,
    policy_kwargs={"features_extractor_class": BySuit, "net_arch": {"pi": [], "vf": [64]}, "ortho_init": False},
    seed=0,
)
# The first features are the logits already, so SB3's own last layer just passes them on.
nn.init.eye_(model.policy.action_net.weight)
model.policy.action_net.requires_grad_(False)

with tempfile.TemporaryDirectory() as scratch:
    clone(model.policy, Path(scratch, "club"))
report("cloning")
model.learn(args.decisions)
report("PPO")
