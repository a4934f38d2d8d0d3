"""Self-play PPO on `fh_env.Batch`, in one file, with one network in all four seats.

    python examples/selfplay_ppo.py --out ppo.onnx
    fh eval ppo.onnx beginner

Seats take turns, so the next state's value belongs to the other side as often as not. The rewards sum to zero, which
makes that a matter of a sign. From random weights self-play learns to pass for ever, so it first copies `club`.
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

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--out", default="ppo.onnx")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--tables", type=int, default=512)
parser.add_argument("--imitation-steps", type=int, default=3000)
parser.add_argument("--updates", type=int, default=200)
parser.add_argument("--steps", type=int, default=64, help="moves at each table, for each update")
parser.add_argument("--minibatches", type=int, default=8)
parser.add_argument("--learning-rate", type=float, default=3e-4)
parser.add_argument("--gae-lambda", type=float, default=0.95)
parser.add_argument("--clip", type=float, default=0.2)
parser.add_argument("--entropy", type=float, default=0.005)
parser.add_argument("--deals", type=int, default=4000, help="to measure it on")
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


class Moves(NamedTuple):
    """What happened at every table: in one step, or with the steps stacked along a first axis."""

    observation: torch.Tensor
    mask: torch.Tensor
    state: torch.Tensor
    sign: torch.Tensor  # +1 where South's side moved, and -1 where the other did.
    action: torch.Tensor
    log_prob: torch.Tensor
    reward: torch.Tensor  # South's.
    done: torch.Tensor


def floats(array):
    """Copy an array into a tensor, since the batch overwrites its own."""
    return torch.tensor(array, dtype=torch.float32)


def imitate():
    """Learn to make club's moves, in hands that club plays."""
    club = fh_agents.load("club")
    batch.step(club.act_batch(batch.views()))
    for step in range(args.imitation_steps):
        optimizer.param_groups[0]["lr"] = 4e-3 * (1 - step / args.imitation_steps)
        actions = club.act_batch(batch.views())
        logits = policy(floats(batch.observation), floats(batch.action_mask))
        loss = nn.functional.cross_entropy(logits, torch.tensor(actions))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        batch.step(actions)


@torch.no_grad()
def collect():
    """Let the policy make some moves at every table."""
    steps = []
    for _ in range(args.steps):
        observation = floats(batch.observation)
        mask = floats(batch.action_mask)
        state = floats(batch.state)
        sign = floats(np.where(batch.seat % 2, -1, 1))
        choice = Categorical(logits=policy(observation, mask))
        action = choice.sample()
        batch.step(action.numpy())
        reward = floats(batch.reward[:, 0])
        done = floats(batch.terminated)
        steps.append(Moves(observation, mask, state, sign, action, choice.log_prob(action), reward, done))
    return Moves(*(torch.stack(column) for column in zip(*steps, strict=True)))


@torch.no_grad()
def judge(moves):
    """Estimate each move's advantage to the side that made it, and the return to South's side."""
    last_value = critic(floats(batch.state))
    values = torch.cat([critic(moves.state), last_value[None]])[..., 0]
    advantages = torch.zeros_like(moves.reward)
    later = 0
    for step in reversed(range(args.steps)):
        goes_on = 1 - moves.done[step]
        surprise = moves.reward[step] + values[step + 1] * goes_on - values[step]
        later = surprise + args.gae_lambda * goes_on * later
        advantages[step] = later
    return moves.sign * advantages / advantages.std(), advantages + values[:-1]


def learn(moves, advantages, returns):
    """Make one pass of PPO over the moves."""
    moves = Moves(*(column.flatten(0, 1) for column in moves))
    for rows in torch.randperm(args.steps * args.tables).chunk(args.minibatches):
        choice = Categorical(logits=policy(moves.observation[rows], moves.mask[rows]))
        ratio = (choice.log_prob(moves.action[rows]) - moves.log_prob[rows]).exp()
        advantage = advantages.flatten()[rows]
        gain = torch.min(ratio * advantage, ratio.clamp(1 - args.clip, 1 + args.clip) * advantage)
        value_loss = (critic(moves.state[rows])[:, 0] - returns.flatten()[rows]).square()
        loss = value_loss.mean() - gain.mean() - args.entropy * choice.entropy().mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
        optimizer.step()


def report(stage):
    """Export the policy as a tier, and measure it."""
    fh_train.export_policy(policy, args.out)
    margin = fh_eval.duplicate(args.out, "club", deals=args.deals, seed=1).margin
    print(f"after {stage}: {margin} points a hand against club", flush=True)


batch = fh_env.Batch(args.tables, seed=args.seed, episode="hand")
policy = Policy()
# The critic sees every card, and values the hand for South's side.
critic = nn.Sequential(nn.Linear(fh_env.STATE_SIZE, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))
optimizer = torch.optim.Adam([{"params": policy.parameters()}, {"params": critic.parameters()}], lr=1e-3)

imitate()
report("imitation")

for update in range(args.updates):
    # The policy's steps grow while the critic is new, and then fade.
    share = update / args.updates
    optimizer.param_groups[0]["lr"] = args.learning_rate * min(10 * share, 1 - share)
    moves = collect()
    advantages, returns = judge(moves)
    learn(moves, advantages, returns)
report("self-play")
