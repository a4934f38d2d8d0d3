"""A MaskablePPO model of Stable-Baselines3, as a module that keeps the model contract."""

import os
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize
from torch import Tensor, nn

from fh_agents.networks.tier_file import INPUTS
from fh_env import ACTIONS
from fh_train.errors import ModelError

__all__ = ["load_actor"]


class Rescale(nn.Module):
    """A layer that gives each flag one value when it is off and another when it is on.

    On flags, that is exactly what `VecNormalize` does, clipping included.
    """

    off: Tensor
    rise: Tensor

    def __init__(self, off: Any, on: Any) -> None:
        super().__init__()
        self.register_buffer("off", torch.as_tensor(off))
        self.register_buffer("rise", torch.as_tensor(on - off))

    def forward(self, flags: Tensor) -> Tensor:
        """Rescale a batch of flags."""
        return self.off + flags * self.rise


class Actor(nn.Module):
    """The actor of a policy that was trained on our observations, or on their `observation` alone.

    `statistics` is the `VecNormalize` that stood between the environment and the policy, if one did.
    """

    def __init__(self, policy: Any, statistics: VecNormalize | None = None) -> None:
        super().__init__()
        space = policy.observation_space
        shapes = _shapes_in(space)
        if not shapes.items() <= INPUTS.items():
            raise ModelError(f"the model observes {space}, which is not the observation of fh_env:FiveHundred-v0")
        if policy.action_space != spaces.Discrete(len(ACTIONS)):
            raise ModelError(f"the model acts in {policy.action_space}, not among our {len(ACTIONS)} actions")
        self.takes_dict = isinstance(space, spaces.Dict)
        self.inputs = nn.ModuleDict({name: nn.Identity() for name in shapes})
        if statistics is not None:
            self.inputs.update(_rescalings(statistics, shapes))
        self.features = policy.pi_features_extractor
        self.layers = nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """Give a logit for each action."""
        given = {"observation": observation, "action_mask": action_mask}
        seen = {name: layer(given[name]) for name, layer in self.inputs.items()}
        return self.layers(self.features(seen if self.takes_dict else seen["observation"]))


def load_actor(path: str | os.PathLike[str], vec_normalize: str | os.PathLike[str] | None = None) -> Actor:
    """Load the actor of a saved model. Both files are unpickled, so they must be ones that you trust.

    `vec_normalize` is the file that `VecNormalize.save` wrote. A model that was trained on normalised observations is
    refused without it, as it would make other moves.
    """
    try:
        model = MaskablePPO.load(Path(path), device="cpu")
    except Exception as error:
        raise ModelError(f"{path} does not load as a MaskablePPO model: {type(error).__name__}: {error}") from error
    statistics = None if vec_normalize is None else _load_statistics(vec_normalize)
    actor = Actor(model.policy, statistics)

    was_normalised = _was_normalised(model)
    # Failing an observation to go by, any sign of `VecNormalize` must count, though it may have scaled rewards alone.
    needs_statistics = model._last_original_obs is not None if was_normalised is None else was_normalised
    if statistics is None and needs_statistics:
        raise ModelError(
            f"{path} was trained on normalised observations, and would make other moves without them:"
            " give the file that VecNormalize.save wrote, with --vec-normalize"
        )
    if statistics is not None and was_normalised not in (None, bool(statistics.norm_obs)):
        raise ModelError(f"{vec_normalize} is not what {path} was trained with: only one has normalised observations")
    return actor


def _was_normalised(model: MaskablePPO) -> bool | None:
    """Tell from the last observation that the model saw, since ours are all flags. None means that it kept none."""
    last = model._last_obs
    if last is None:
        return None
    arrays = last.values() if isinstance(last, dict) else [last]
    return not all(np.isin(array, (0, 1)).all() for array in arrays)


def _load_statistics(path: str | os.PathLike[str]) -> VecNormalize:
    """Unpickle the file, as `VecNormalize.load` would need an environment to wrap."""
    pickled = Path(path).read_bytes()
    try:
        statistics = pickle.loads(pickled)
    except Exception as error:
        raise ModelError(f"{path} is not a file that VecNormalize.save wrote: {error}") from error
    if not isinstance(statistics, VecNormalize):
        raise ModelError(f"{path} holds a {type(statistics).__name__}, not what VecNormalize.save writes")
    return statistics


def _shapes_in(space: spaces.Space[Any]) -> dict[str, Any]:
    if isinstance(space, spaces.Dict):
        return {name: part.shape for name, part in space.items()}
    return {"observation": space.shape}


def _rescalings(statistics: VecNormalize, shapes: dict[str, Any]) -> dict[str, nn.Module]:
    if _shapes_in(statistics.observation_space) != shapes:
        raise ModelError(f"the statistics are of {statistics.observation_space}, which the model does not observe")
    off = _normalised(statistics, shapes, 0)
    on = _normalised(statistics, shapes, 1)
    return {name: Rescale(off[name], on[name]) for name in shapes}


def _normalised(statistics: VecNormalize, shapes: dict[str, Any], flag: int) -> Any:
    """Normalise an observation whose flags all have this value."""
    flags = {name: np.full(shape, flag, np.float32) for name, shape in shapes.items()}
    if isinstance(statistics.observation_space, spaces.Dict):
        return statistics.normalize_obs(flags)
    return {"observation": statistics.normalize_obs(flags["observation"])}
