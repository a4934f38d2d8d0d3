"""Tianshou's DQN in one seat, with `club` in the other three.

python examples/tianshou_dqn.py [DECISIONS]
"""

import argparse

import gymnasium
import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import fh_env

TABLES = 16
TEST_HANDS = 200

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("decisions", type=int, nargs="?", default=50_000, help="to learn from")
args = parser.parse_args()


def make_env():
    """Make one table. With illegal="raise", a mask that went unused could not pass for bad play."""
    return fh_env.for_tianshou(gymnasium.make("fh_env:FiveHundred-v0", episode="hand", illegal="raise"))


def tables(seed):
    """Make and seed all the tables."""
    envs = DummyVectorEnv([make_env] * TABLES)
    envs.seed(seed)
    return envs


def report(stage):
    """Print the learner's points a hand, with their 95% interval."""
    collector = Collector(dqn, tables(seed=1000))
    points = 100 * collector.collect(n_episode=TEST_HANDS, reset_before_collect=True).returns
    error = 1.96 * points.std() / TEST_HANDS**0.5
    print(f"{stage}: {points.mean():+.0f} ± {error:.0f} points a hand")


torch.manual_seed(0)
np.random.seed(0)
network = Net(state_shape=fh_env.OBSERVATION_SIZE, action_shape=len(fh_env.ACTIONS), hidden_sizes=[64])
policy = DiscreteQLearningPolicy(model=network, action_space=make_env().action_space, eps_training=0.2)
dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=1.0, n_step_return_horizon=14)

report("before")
dqn.run_training(
    OffPolicyTrainerParams(
        training_collector=Collector(dqn, tables(seed=0), VectorReplayBuffer(20_000, TABLES), exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=args.decisions,
        collection_step_num_env_steps=20 * TABLES,
        update_step_num_gradient_steps_per_sample=0.03,
        show_progress=False,
        verbose=False,
    )
)
report("after")
