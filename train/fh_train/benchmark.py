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
from fh_eval.speed.comparison import Speeds
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.models.network import Network
from fh_train.settings import NetworkSettings
from fh_train.trainer import Trainer

DEFAULT = "fh train"
PPO = "fh train --algorithm ppo"
MASKABLE_PPO = "SB3 MaskablePPO"

_TABLES = 512


def measure(seconds: float) -> Speeds:
    """Time each trainer's decisions, through rollout and update. All leave out the turns that offer no choice."""
    default = Config(imitation=0.0, coaching=0.0, tables=_TABLES)
    like_theirs = default.updated({"algorithm": "ppo", "partner": "self", "opponents": "club", "belief_weight": 0.0})
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        rates = {DEFAULT: _ours(default, seconds), PPO: _ours(like_theirs, seconds)}
        if importlib.util.find_spec("sb3_contrib"):
            rates[MASKABLE_PPO] = _maskable_ppo(seconds)
    finally:
        torch.set_num_threads(threads)
    return Speeds(rates, {PPO: (MASKABLE_PPO,)})


def _network() -> Network:
    return Network(Shape("australian", **NetworkSettings().model_dump()))


def _ours(config: Config, seconds: float) -> float:
    trainer = Trainer(config, _network(), Group())
    trainer.iterate()  # This loads the kernels.
    started = time.perf_counter()
    decisions = 0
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
    started = time.perf_counter()
    decisions = 0
    while time.perf_counter() - started < seconds:
        model.learn(1, reset_num_timesteps=False)
        decisions += int((model.rollout_buffer.action_masks.sum(-1) > 1).sum())
    return decisions / (time.perf_counter() - started)
