"""The trainer's speed beside SB3's MaskablePPO, for `fh bench --trainer`.

Both PPOs play one side against `club` with the built-in network, on one thread, and make one pass over what they
collect, in minibatches of about the same size. Neither trains the beliefs.
"""

import importlib.util
import time
from typing import Any

import torch
from torch import Tensor

from fh_agents.networks.router import Shape
from fh_train.cluster import Cluster
from fh_train.config import Config
from fh_train.models.network import Network
from fh_train.trainer import Trainer

PPO, MASKABLE_PPO, DEFAULT = "fh train --algorithm ppo", "SB3 MaskablePPO", "fh train"

_TABLES = 512


def measure(seconds: float) -> dict[str, float]:
    """Decisions a second, through rollout and update. Both leave out the turns that offer no choice."""
    threads, default = torch.get_num_threads(), Config(imitation=0.0, coaching=0.0, tables=_TABLES)
    torch.set_num_threads(1)
    try:
        figures = {DEFAULT: _ours(default, seconds)}
        figures[PPO] = _ours(default.updated({"algorithm": "ppo", "opponents": "club", "belief_weight": 0.0}), seconds)
        if importlib.util.find_spec("sb3_contrib"):
            figures[MASKABLE_PPO] = _maskable_ppo(seconds)
        return figures
    finally:
        torch.set_num_threads(threads)


def _network() -> Network:
    return Network(Shape(Config.rules, Config.width, Config.blocks))


def _ours(config: Config, seconds: float) -> float:
    trainer = Trainer(config, _network(), Cluster())
    trainer.iterate()  # Loads the kernels.
    started, decisions = time.perf_counter(), 0
    while time.perf_counter() - started < seconds:
        decisions += trainer.iterate().decisions
    return decisions / (time.perf_counter() - started)


def _maskable_ppo(seconds: float) -> float:
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    from fh_train.sb3 import FiveHundredVecEnv

    class SameNetwork(BaseFeaturesExtractor):
        def __init__(self, space: Any) -> None:
            super().__init__(space, int(space["action_mask"].shape[0]))
            self.network = _network()

        def forward(self, seen: dict[str, Tensor]) -> Tensor:
            return self.network(seen["observation"], seen["action_mask"])["logits"].float()

    policy = {"features_extractor_class": SameNetwork, "net_arch": []}
    envs = FiveHundredVecEnv(_TABLES, episode="hand", partner="self", opponents="club")
    model = MaskablePPO(
        "MultiInputPolicy", envs, n_steps=16, batch_size=2048, n_epochs=1, policy_kwargs=policy, device="cpu"
    )
    model.learn(1)
    started, decisions = time.perf_counter(), 0
    while time.perf_counter() - started < seconds:
        model.learn(1, reset_num_timesteps=False)
        decisions += int((model.rollout_buffer.action_masks.sum(-1) > 1).sum())
    return decisions / (time.perf_counter() - started)
