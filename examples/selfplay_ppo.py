"""Self-play PPO on `fh_env.Batch`, in one file, with one network in all four seats.

    python examples/selfplay_ppo.py --out ppo.onnx
    fh eval ppo.onnx beginner

From random weights self-play learns to pass for ever, so it first copies `club`. The luck of the deal would then drown
what a move earns, and is hard for a critic to learn. So there is no critic: each deal is played at several tables, and
a hand's advantage is how much better it went than the others of its deal.
"""

import argparse
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import fh_agents
import fh_env
import fh_eval
import fh_train
from fh_eval.stats import mean_of

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--out", default="ppo.onnx")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--tables", type=int, default=1024)
parser.add_argument("--copies", type=int, default=8, help="the tables that play each deal")
parser.add_argument("--imitation-steps", type=int, default=3000)
parser.add_argument("--updates", type=int, default=400)
parser.add_argument("--minibatches", type=int, default=4)
parser.add_argument("--learning-rate", type=float, default=5e-4)
parser.add_argument("--clip", type=float, default=0.2)
parser.add_argument("--entropy", type=float, default=0.01)
parser.add_argument("--deals", type=int, default=10000, help="to measure it on")
args = parser.parse_args()
torch.manual_seed(args.seed)


class Policy(nn.Module):
    """A small network whose layers the four suits share."""

    def __init__(self, width=64):
        super().__init__()
        features = fh_train.SuitFeatures()
        self.features = features
        self.read_suit = nn.Linear(features.suit_size, width)
        self.read_table = nn.Sequential(nn.Linear(4 * width + features.table_size, 2 * width), nn.ReLU())
        self.context = nn.Linear(2 * width, width)
        self.suit_logits = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, features.suit_slots))
        self.table_logits = nn.Linear(2 * width, features.table_slots)

    def forward(self, observation, action_mask):
        """Give a logit for each action, and a very low one for those that are illegal."""
        suits, table, slots = self.features(observation, action_mask)
        suits = self.read_suit(suits).relu()
        table = self.read_table(torch.cat([suits.flatten(1), table], 1))
        suits = (suits + self.context(table)[:, None]).relu()
        logits = self.features.by_action(self.suit_logits(suits), self.table_logits(table), slots)
        return logits.masked_fill(action_mask == 0, -1e4)


class Decisions(NamedTuple):
    """Moves that were not forced, with a row for each."""

    observation: torch.Tensor
    mask: torch.Tensor
    action: torch.Tensor
    log_prob: torch.Tensor
    table: torch.Tensor
    sign: torch.Tensor  # +1 where South's side moved, and -1 where the other did.


def imitate():
    """Learn to make club's moves, in hands that club plays."""
    club = fh_agents.load("club")
    batch = fh_env.Batch(args.tables // 2, seed=args.seed, episode="hand")
    optimizer = torch.optim.Adam(policy.parameters())
    for step in range(args.imitation_steps):
        optimizer.param_groups[0]["lr"] = 4e-3 * (1 - step / args.imitation_steps)
        actions = club.act_batch(batch.views())
        logits = policy(torch.tensor(batch.observation), torch.tensor(batch.action_mask))
        loss = nn.functional.cross_entropy(logits, torch.tensor(actions))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        batch.step(actions)


@torch.no_grad()
def collect():
    """Play one hand at every table. Return the decisions, and each table's reward for South's side."""
    deals = [fh_env.Game(seed=seed) for seed in rng.integers(2**62, size=args.tables // args.copies)]
    batch = fh_env.Batch.from_games([deal for deal in deals for _ in range(args.copies)], seed=0, episode="hand")
    rewards = np.zeros(len(batch), np.float32)
    is_playing = np.ones(len(batch), bool)
    steps = []
    while is_playing.any():
        tables = np.flatnonzero(is_playing & (batch.action_mask.sum(1) > 1))
        actions = batch.random_actions()  # For forced moves, and for the tables that have gone on to another hand.
        if len(tables):
            observation = torch.tensor(batch.observation[tables])
            mask = torch.tensor(batch.action_mask[tables])
            choice = Categorical(logits=policy(observation, mask), validate_args=False)
            action = choice.sample()
            actions[tables] = action.numpy()
            sign = torch.tensor(np.where(batch.seat[tables] % 2, -1, 1))
            steps.append(Decisions(observation, mask, action, choice.log_prob(action), torch.tensor(tables), sign))
        batch.step(actions)
        rewards[is_playing] += batch.reward[is_playing, 0]
        is_playing &= ~batch.terminated
    return Decisions(*(torch.cat(column) for column in zip(*steps, strict=True))), torch.tensor(rewards)


def learn(decisions, rewards):
    """Make one pass of PPO. The rewards sum to zero, so the other side's advantage is South's with its sign changed."""
    by_deal = rewards.view(-1, args.copies)
    luckless = (by_deal - by_deal.mean(1, keepdim=True)).flatten()
    advantages = decisions.sign * luckless[decisions.table] / (luckless.std() + 1e-6)
    for rows in torch.randperm(len(advantages)).chunk(args.minibatches):
        optimizer.zero_grad()
        for piece in rows.split(1024):  # A piece of this size fits in the processor's cache.
            logits = policy(decisions.observation[piece], decisions.mask[piece])
            choice = Categorical(logits=logits, validate_args=False)
            ratio = (choice.log_prob(decisions.action[piece]) - decisions.log_prob[piece]).exp()
            clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
            gain = torch.min(ratio * advantages[piece], clipped * advantages[piece])
            loss = -(gain + args.entropy * choice.entropy()).sum() / len(rows)
            loss.backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
        optimizer.step()


def measure(stage):
    """Export the policy as a tier, and play it against club."""
    fh_train.export_policy(policy, args.out)
    result = fh_eval.duplicate(args.out, "club", deals=args.deals, seed=1)
    print(f"after {stage}: {result.margin} points a hand against club", flush=True)
    return result.outcomes


rng = np.random.default_rng(args.seed)
policy = Policy()
imitate()
before = measure("imitation")

optimizer = torch.optim.Adam(policy.parameters())
for update in range(args.updates):
    optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - update / args.updates)
    learn(*collect())
after = measure("self-play")
print(f"self-play gained {mean_of(after - before)} on the same deals")
