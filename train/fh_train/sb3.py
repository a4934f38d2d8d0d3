"""The vector environment as a Stable-Baselines3 `VecEnv`, which is what MaskablePPO wants."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

from fh_env.envs.seating import ROLES
from fh_env.envs.vector import FiveHundredVectorEnv

__all__ = ["FiveHundredVecEnv"]

_INFO_KEYS = ("hand_number", "score", "forfeit", "seat")


class FiveHundredVecEnv(VecEnv):
    """Many tables as a Stable-Baselines3 `VecEnv`. It takes the vector environment's arguments, and one seed."""

    def __init__(self, num_envs: int, **arguments: Any) -> None:
        self.envs = FiveHundredVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **arguments)
        super().__init__(num_envs, self.envs.single_observation_space, self.envs.single_action_space)
        self.metadata["render_fps"] = self.envs.metadata["render_fps"]
        self._returns = np.zeros(num_envs)
        self._lengths = np.zeros(num_envs, np.int64)

    def reset(self) -> VecEnvObs:
        """Start an episode at every table, with any seed and options that were set since the last reset."""
        if any(options != self._options[0] for options in self._options):
            raise ValueError("every table must be given the same options")
        observation: Any
        observation, infos = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self._returns[:] = 0
        self._lengths[:] = 0
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = _by_table(infos)
        return observation

    def step_async(self, actions: NDArray[np.int64]) -> None:
        """Keep the actions for `step_wait`, which does the work."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Make the learner's moves. The info of a table that has finished has `episode`, as `Monitor` would give."""
        observation: Any
        observation, rewards, terminated, truncated, infos = self.envs.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        dones = terminated | truncated
        by_table = _by_table(infos)
        final = _by_table(infos["final_info"]) if dones.any() else []
        for table in np.flatnonzero(dones).tolist():
            self.reset_infos[table] = by_table[table]
            by_table[table] = final[table] | {
                "terminal_observation": infos["final_obs"][table],
                "TimeLimit.truncated": bool(truncated[table] and not terminated[table]),
                "episode": {"r": float(self._returns[table]), "l": int(self._lengths[table])},
            }
        self._returns[dones] = 0
        self._lengths[dones] = 0
        return observation, rewards.astype(np.float32), dones, by_table

    def action_masks(self) -> NDArray[np.int8]:
        """Give the learner's mask at each table. Override this to narrow its choice."""
        return self.envs.action_masks()

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        """Call `action_masks` or `render` for the chosen tables, which have no other methods."""
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"the tables have action_masks and render, but no {method_name}")
        results = self.action_masks() if method_name == "action_masks" else self.envs.render()
        return [results[table] for table in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Give each chosen table's `partner` or `opponents`, or an attribute that all the tables share."""
        value = getattr(self.envs, attr_name)
        return [value[table] if attr_name in ROLES else value for table in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Seat another `partner` or other `opponents` at the chosen tables, from the next episode at each.

        No other name can be set.
        """
        self.envs.reseat(attr_name, dict.fromkeys(self._get_indices(indices), value))

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Answer no for each chosen table, as none is an environment that could be wrapped."""
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        """Draw each table. This needs `render_mode="rgb_array"`."""
        return list(self.envs.render())

    def close(self) -> None:
        """Close the vector environment."""
        self.envs.close()


def _by_table(infos: dict[str, Any]) -> list[dict[str, Any]]:
    """Turn Gymnasium's infos, an array for each key, into a dictionary for each table."""
    columns = [infos[key].tolist() for key in _INFO_KEYS]
    return [dict(zip(_INFO_KEYS, row, strict=True)) for row in zip(*columns, strict=True)]
