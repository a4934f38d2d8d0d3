"""OpenSpiel's Neural Fictitious Self-Play, with a learner in each seat. It needs `dm-tree` too.

python examples/nfsp.py [HANDS [TEST_DEALS]]
"""

import argparse

import numpy as np
import pyspiel
from open_spiel.python import rl_environment
from open_spiel.python.pytorch import nfsp

import fh_env.open_spiel
import fh_eval
from fh_agents.open_spiel import OpenSpielAgent

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("hands", type=int, nargs="?", default=10_000, help="to learn from")
parser.add_argument("test_deals", type=int, nargs="?", default=500, help="to measure it on")
args = parser.parse_args()

env = rl_environment.Environment(pyspiel.load_game("python_five_hundred", {"rules": "australian"}))
env.seed(0)
learners = [
    nfsp.NFSP(
        seat,
        fh_env.OBSERVATION_SIZE,
        len(fh_env.ACTIONS),
        hidden_layers_sizes=[64],
        reservoir_buffer_capacity=20_000,
        anticipatory_param=0.3,
        rl_learning_rate=1e-3,
        sl_learning_rate=1e-3,
        min_buffer_size_to_learn=200,
        optimizer_str="adam",
        replay_buffer_capacity=20_000,
        epsilon_decay_duration=5_000,
        seed=seat,
    )
    for seat in range(env.num_players)
]

for _ in range(args.hands):
    time_step = env.reset()
    while not time_step.last():
        learner = learners[time_step.current_player()]
        time_step = env.step([learner.step(time_step).action])
    for learner in learners:
        learner.step(time_step._replace(rewards=np.divide(time_step.rewards, 100)))


class AveragePolicy(pyspiel.Bot):
    """An OpenSpiel bot that plays a learner's average policy."""

    def __init__(self, learner):
        super().__init__()
        self.learner = learner

    def restart(self):
        """Do nothing, as it remembers nothing between moves."""

    def step(self, state):
        """Choose a move, without learning from it."""
        env.set_state(state)
        with self.learner.temp_mode_as(nfsp.MODE.AVERAGE_POLICY):
            return self.learner.step(env.get_time_step(), is_evaluation=True).action


agent = OpenSpielAgent(lambda game, seat, chance: AveragePolicy(learners[seat]), seed=0)
margin = fh_eval.duplicate(agent, "random", deals=args.test_deals).margin
print(f"{margin} points a hand against random")
