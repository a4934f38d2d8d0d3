"""Observations under the keys that other libraries look for. Under any other, they would ignore the mask."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import BaseWrapper

from fh_env.core.bids import ACTION_COUNT
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.envs.spaces import Observation


def for_rllib(env: Any) -> Any:
    """Wrap the Gymnasium or AEC environment for RLlib, to give `observations`, in float32, and `action_mask`.

    The Parallel environment is refused, as RLlib would learn from the seats that are not to act.
    """
    if isinstance(env, gymnasium.Env):
        return _RllibSingle(env)
    if isinstance(env, AECEnv):
        return _RllibAEC(env)
    raise TypeError(
        f"for_rllib wraps a Gymnasium or AEC environment, not a {type(env).__name__}: for every seat, use fh_env.env()"
    )


def for_tianshou(env: gymnasium.Env[Observation, Any]) -> gymnasium.Env[Any, Any]:
    """Wrap the Gymnasium environment for Tianshou, to give `obs`, in float32, and `mask`, in booleans."""
    if not isinstance(env, gymnasium.Env):
        raise TypeError(f"for_tianshou wraps a Gymnasium environment, not a {type(env).__name__}")
    return _TianshouSingle(env)


def _rllib_observation(observation: Observation) -> dict[str, Any]:
    return {"observations": observation["observation"].astype(np.float32), "action_mask": observation["action_mask"]}


def _rllib_space() -> spaces.Dict:
    return spaces.Dict(
        observations=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
    )


class _RllibSingle(gymnasium.ObservationWrapper[Any, Any, Observation], RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Observation, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        self.observation_space = _rllib_space()

    def observation(self, observation: Observation) -> Any:
        return _rllib_observation(observation)


class _TianshouSingle(gymnasium.ObservationWrapper[Any, Any, Observation], RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Observation, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        self.observation_space = spaces.Dict(
            obs=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
            mask=spaces.Box(0, 1, (ACTION_COUNT,), np.bool_),
        )

    def observation(self, observation: Observation) -> Any:
        return {"obs": observation["observation"].astype(np.float32), "mask": observation["action_mask"].astype(bool)}


class _LegalActions(spaces.Discrete):
    """An action space whose `sample()` is a legal move while its seat is to act.

    RLlib checks an environment by stepping it with a sample, and gives no mask. To forfeit illegal moves would pass
    that check too, but would then hide a policy that ignores the mask.
    """

    mask: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            mask = self.mask
        return super().sample(mask, probability)


class _RllibAEC(BaseWrapper):
    def __init__(self, env: AECEnv) -> None:
        super().__init__(env)
        self.observation_spaces = {agent: _rllib_space() for agent in env.possible_agents}
        self.action_spaces = {agent: _LegalActions(ACTION_COUNT) for agent in env.possible_agents}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> _LegalActions:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        return _rllib_observation(self.env.observe(agent))

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.env.reset(seed=seed, options=options)
        self._note_legal_actions()

    def step(self, action: Any) -> None:
        self.env.step(action)
        self._note_legal_actions()

    def _note_legal_actions(self) -> None:
        for space in self.action_spaces.values():
            space.mask = None
        if self.env.agents:
            acting = self.env.agent_selection
            self.action_spaces[acting].mask = self.env.observe(acting)["action_mask"]
