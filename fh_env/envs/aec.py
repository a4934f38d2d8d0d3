"""The PettingZoo AEC environment."""

from typing import Any

from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from fh_env.core.episode import Episode
from fh_env.envs.base import NEEDS_RESET, MultiAgentBase, limit_of
from fh_env.envs.camera import METADATA
from fh_env.envs.spaces import Observation
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike


class FiveHundredAEC(MultiAgentBase, AECEnv[str, Observation, Any]):
    """The PettingZoo AEC environment, in which every seat is an agent, from `player_0` (South) clockwise.

    All seats end together: a misère declarer's partner stays among `agents` and is never selected. `max_cycles`
    truncates an episode after that many moves for each seat at the table. `game` is the game in progress.
    """

    metadata = {"name": "five_hundred_v0", "is_parallelizable": False, **METADATA}  # noqa: RUF012

    def __init__(
        self,
        rules: RulesLike = "australian",
        episode: str = "match",
        *,
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
        illegal: str = "raise",
        render_mode: str | None = None,
        render_seat: int | str = "acting",
        max_cycles: int | None = None,
    ) -> None:
        super().__init__(rules, Episode.of(episode, reward, max_hands), illegal, render_mode, render_seat)
        self.max_cycles = max_cycles
        self._max_moves = limit_of("max_cycles", max_cycles) * self.rules.seats
        self._is_over = True
        self._has_paid = False

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode. `options["deal"]` sets the first hand, and other keys are ignored."""
        self._deal(seed, options)
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._report([0.0] * self.rules.seats)
        self.agent_selection = self.agents[self._seat]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """Show an agent what its seat knows. Its mask is all zero unless it is to act."""
        return self._observe(self._seats[agent])

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """Give the selected agent's observation, its reward since it last moved, its two endings and its info."""
        if not self.agents:
            raise ResetNeeded(NEEDS_RESET)
        agent = self.agent_selection
        return (
            self._observe(self._seats[agent]) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def step(self, action: Any) -> None:
        """Make the selected agent's move. Once the episode is over, each agent is stepped with None."""
        if self._is_over:
            if not self.agents:
                raise ResetNeeded(NEEDS_RESET)
            self._was_dead_step(action)
            return

        rewards = self._move(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if rewards is not None:
            self._report(rewards)
            self._accumulate_rewards()
        elif self._moves >= self._max_moves:
            self._report([0.0] * self.rules.seats)
        elif self._has_paid:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._has_paid = False
        self.agent_selection = self.agents[self._seat]
        if self.render_mode == "human":
            self.render()

    def _report(self, rewards: list[float]) -> None:
        """Renew what changes only when a hand or the episode ends."""
        terminated, truncated = self._ending()
        self._is_over = terminated or truncated
        self._has_paid = any(rewards)
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = dict(zip(self._seats, self._infos(), strict=True))


env = FiveHundredAEC
"""Make the PettingZoo environment in which the seats act in turn."""
