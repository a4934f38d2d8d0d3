"""The PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from fh_env.core.bids import ACTION_COUNT
from fh_env.core.episode import DEFAULT_MAX_HANDS, Episode, pay
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.game import Game
from fh_env.rules import Rules, RulesLike


class FiveHundredAEC(AECEnv[str, dict[str, Any], Any]):
    metadata = {"name": "five_hundred_v0", "render_modes": [], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rules: RulesLike = "australian",
        episode: str = "match",
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
    ) -> None:
        self.rules, self.episode = Rules.of(rules), Episode.of(episode, reward, max_hands)
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.seats)]
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.int8),
            action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
        )

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return spaces.Discrete(ACTION_COUNT)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = Game(self.rules, seed=seed, deal=(options or {}).get("deal"))
        self.game.episode = self.episode
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.table["to_act"]]

    def observe(self, agent: str) -> dict[str, Any]:
        return self.game.observe(self.possible_agents.index(agent))

    def step(self, action: Any) -> None:
        game = self.game
        if game.is_over:
            self._was_dead_step(action)
            return
        before = game.last_hand
        game.step(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        paid = np.zeros(self.rules.seats, np.float32)
        if game.last_hand is not None and game.last_hand is not before:
            pay(game.last_hand.table, self.episode, paid)
        self.rewards = dict(zip(self.agents, paid.tolist(), strict=True))
        self._accumulate_rewards()
        if game.is_over:
            self.truncations = dict.fromkeys(self.agents, game.truncated)
            self.terminations = dict.fromkeys(self.agents, not game.truncated)
        else:
            self.agent_selection = self.agents[game.table["to_act"]]


env = FiveHundredAEC
