"""The PettingZoo Parallel environment."""

from collections.abc import Mapping
from typing import Any

from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from fh_env.core.episode import Episode
from fh_env.envs.base import NEEDS_RESET, MultiAgentBase, limit_of
from fh_env.envs.camera import METADATA
from fh_env.envs.spaces import Observation
from fh_env.errors import MalformedMoveError
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class FiveHundredParallel(MultiAgentBase, ParallelEnv[str, Observation, Any]):
    """The PettingZoo Parallel environment, in which a step is one move, by the seat whose info has `to_act`.

    The other seats' actions are ignored. `max_cycles` truncates an episode after that many steps.
    """

    metadata = {"name": "five_hundred_v0", **METADATA}  # noqa: RUF012

    def __init__(
        self,
        rules: RulesLike = "australian",
        episode: str = "match",
        *,
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
        illegal: str = "forfeit",
        render_mode: str | None = None,
        render_seat: int | str = "acting",
        max_cycles: int | None = None,
    ) -> None:
        super().__init__(rules, Episode.of(episode, reward, max_hands), illegal, render_mode, render_seat)
        self.max_cycles = max_cycles
        self._max_moves = limit_of("max_cycles", max_cycles)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        """Start an episode. `options["deal"]` sets the first hand, and other keys are ignored."""
        self._deal(seed, options)
        self.agents = self.possible_agents[:]
        return self._report()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Make the move of the seat to act. The others may be left out of `actions`."""
        if not self.agents:
            raise ResetNeeded(NEEDS_RESET)
        actor = self.agents[self._seat]
        if actor not in actions:
            raise MalformedMoveError(f"{actor} is to act, but was given no action")
        rewards = self._move(actions[actor]) or [0.0] * self.rules.seats
        terminated, truncated = self._ending()
        if terminated or truncated:
            self.agents = []
        observations, infos = self._report()
        return (
            observations,
            dict(zip(self._seats, rewards, strict=True)),
            dict.fromkeys(self._seats, terminated),
            dict.fromkeys(self._seats, truncated),
            infos,
        )

    def _report(self) -> tuple[Observations, Infos]:
        if self.render_mode == "human":
            self.render()
        acting = self._seat if self.agents else None
        by_seat = self._infos()
        observations = {agent: self._observe(seat) for agent, seat in self._seats.items()}
        infos = {agent: by_seat[seat] | {"to_act": seat == acting} for agent, seat in self._seats.items()}
        return observations, infos


parallel_env = FiveHundredParallel
"""Make the PettingZoo environment in which every seat is stepped at once."""
