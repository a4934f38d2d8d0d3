"""The Gymnasium environment: one learner at a table of other agents."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fh_env.agent import AgentLike
from fh_env.core.arrays import as_tables
from fh_env.core.episode import Episode
from fh_env.core.table import NOBODY
from fh_env.envs.base import NEEDS_RESET, BaseEnv
from fh_env.envs.camera import METADATA
from fh_env.envs.seating import Opponents, Seating
from fh_env.envs.seeding import FollowsNpRandom
from fh_env.envs.spaces import Observation, action_space, observation_space
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike


class FiveHundredEnv(BaseEnv, gymnasium.Env[Observation, Any], FollowsNpRandom):
    """The Gymnasium environment, in which a step is the learner's move and then the others' up to its next turn.

    `partner="self"` gives the learner both seats of its side. `opponents` is one agent or (left, right).
    A hand that the learner sits out is played, and paid, within the step of the learner's last call.
    """

    metadata = {**METADATA}  # noqa: RUF012

    def __init__(
        self,
        rules: RulesLike = "australian",
        episode: str = "match",
        *,
        partner: AgentLike = "club",
        opponents: Opponents = "club",
        seat: int | str = 0,
        reward: str | None = None,
        max_hands: int = DEFAULT_MAX_HANDS,
        illegal: str = "forfeit",
        render_mode: str | None = None,
        render_seat: int | str = "acting",
    ) -> None:
        super().__init__(rules, Episode.of(episode, reward, max_hands), illegal, render_mode, render_seat)
        self.observation_space = observation_space()
        self.action_space = action_space()
        self._seating = Seating(self.rules, 1, seat, partner, opponents)
        self._is_over = True

    @property
    def partner(self) -> AgentLike:
        """The learner's partner. One that is set here is seated from the next episode."""
        return self._seating.given["partner"][0]

    @partner.setter
    def partner(self, partner: AgentLike) -> None:
        self._seating.change("partner", {0: partner})

    @property
    def opponents(self) -> Opponents:
        """The learner's opponents. Those that are set here are seated from the next episode."""
        return self._seating.given["opponents"][0]

    @opponents.setter
    def opponents(self, opponents: Opponents) -> None:
        self._seating.change("opponents", {0: opponents})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode. `options["deal"]` sets the first hand, and other keys are ignored."""
        seed_of_deals = self._seed_of_deals(seed)
        self._deal(seed_of_deals, options)
        self._is_over = True  # Until the learner's turn, in case another agent fails first.
        if seed is not None:
            super().reset(seed=int(seed))
        if seed_of_deals is not None:
            self._follow_np_random()
            self._seating.seed(self.np_random)
        self._seating.sit_down(self.np_random, slice(None))
        self._play_others()
        self._is_over = False
        return self._report()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make the learner's move, and play on to its next turn. After an `AgentFault`, call `reset`."""
        if self._is_over:
            raise ResetNeeded(NEEDS_RESET)
        learner = self._seat
        rewards = self._move(action)
        self._seat = learner
        self._is_over = True  # As in `reset`.
        # No hand ends without a call or a card from every seat, so a step finishes one hand at most.
        if rewards is None and not self._play_others():
            self.game.finish_hand()
            rewards = self._rewards()
        reward = 0.0
        terminated = truncated = False
        if rewards is not None:
            if self.game.last_hand is not None and not self._forfeited:
                self._seating.end_hands(as_tables(self.game.last_hand.table))
            reward = rewards[self._seat]
            terminated, truncated = self._ending()
            if not (terminated or truncated):
                self._play_others()
        self._is_over = terminated or truncated
        observation, info = self._report()
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.int8]:
        """Give the learner's mask, under the name that MaskablePPO asks for."""
        return self._observe(self._seat)["action_mask"]

    def _play_others(self) -> bool:
        """Let the others move, and return whether the turn came back to the learner."""
        table = self.game.table
        self._seating.play(as_tables(table))
        seat = int(table["to_act"])
        if seat != NOBODY:
            self._seat = seat
        return seat != NOBODY

    def _report(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation = self._observe(self._seat)
        info = self._infos()[self._seat]
        info["seat"] = self._seat
        info["action_mask"] = observation["action_mask"].copy()
        return observation, info
