"""What the AEC, Parallel and Gymnasium environments share: one game, its payments and its picture."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fh_env.core.arrays import as_tables, states_of
from fh_env.core.bids import ACTION_COUNT
from fh_env.core.deal import start_match
from fh_env.core.episode import CONTINUES, TERMINATED, TRUNCATED, Episode, pay, pay_forfeit, status
from fh_env.core.layout import OBSERVATION_SIZE
from fh_env.core.observe import observe
from fh_env.core.table import NOBODY
from fh_env.core.turn import REFUSED, attempt
from fh_env.deals import lay_deal
from fh_env.envs.camera import Camera, Frame
from fh_env.envs.spaces import Observation, action_space, observation_space, state_space
from fh_env.errors import IllegalMoveError
from fh_env.game import Game
from fh_env.notation.names import action_index
from fh_env.notation.refusals import why_illegal
from fh_env.position import copy_table
from fh_env.render import to_svg
from fh_env.rules import Rules, RulesLike

NEEDS_RESET = "no episode is in progress: call reset()"

_INT8 = np.dtype(np.int8)


def forfeits(illegal: str) -> bool:
    if illegal not in ("raise", "forfeit"):
        raise ValueError(f"illegal must be 'raise' or 'forfeit', not {illegal!r}")
    return illegal == "forfeit"


class ForfeitWarning:
    """Given once for each environment: a fine is easily mistaken for a score."""

    is_given = False

    def give(self) -> None:
        if not self.is_given:
            self.is_given = True
            gymnasium.logger.warn(
                "an illegal action forfeited an episode, so the action mask was ignored, and the reward is a fine and"
                " not a score. With Stable-Baselines3, use MaskablePPO and MaskableEvalCallback."
            )


class BaseEnv:
    def __init__(
        self, rules: RulesLike, episode: Episode, illegal: str, render_mode: str | None, render_seat: int | str
    ) -> None:
        self.rules, self.episode, self.render_mode = Rules.of(rules), episode, render_mode
        self.state_space = state_space()
        self._forfeits = forfeits(illegal)
        self._camera = Camera(self.rules, render_mode, render_seat)
        self.game = Game(self.rules)
        self._forfeited, self._forfeit_warning = False, ForfeitWarning()
        self._seat = 0  # The seat to act or, once the episode is over, the last that was.

    def state(self) -> NDArray[np.int8]:
        """Every card, for a centralised critic. No seat may be shown it."""
        return states_of(as_tables(self.game.table))[0]

    def render(self) -> Frame:
        return self._camera.shoot(self.game, self._seat)

    def close(self) -> None:
        """There is no window or process to release."""

    def _repr_svg_(self) -> str:
        return to_svg(self._camera.subject(self.game, self._seat))

    def _deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Start an episode. Without a seed, the run of deals carries on. Bad arguments change nothing."""
        if seed is None:
            table = copy_table(self.game.table)
            start_match(table)
        else:
            table = Game(self.rules, seed=seed).table
        if options and options.get("deal") is not None:
            lay_deal(table, self.rules, options["deal"])
        self.game, self._forfeited = Game.from_table(self.rules, table, self.episode), False
        self._seat = int(table["to_act"])

    def _move(self, action: Any) -> list[float] | None:
        """Move, and pass the turn on. If that ends a hand or forfeits, return each seat's reward."""
        game = self.game
        if (to_act := attempt(game.table, action := action_index(action))) > NOBODY:
            self._seat = to_act
            return None
        if to_act != REFUSED:
            game.finish_hand()
            self._seat = self._seat if (caller := game.to_act) is None else caller
        elif self._forfeits:
            self._forfeited = True
            self._forfeit_warning.give()
        else:
            raise IllegalMoveError(why_illegal(game, action))
        return self._rewards()

    def _rewards(self) -> list[float]:
        rewards: Any = np.empty(self.rules.seats)  # Doubles, so that 230 points read as 2.3.
        if self._forfeited:
            pay_forfeit(self.game.table, self.episode, rewards)
        elif self.game.last_hand is not None:
            pay(self.game.last_hand.table, self.episode, rewards)
        return rewards.tolist()

    def _ending(self) -> tuple[bool, bool]:
        """Whether the episode is terminated, and whether it is truncated."""
        outcome = status(self.game.table, self.episode) if self.game.is_over else CONTINUES
        return self._forfeited or outcome == TERMINATED, outcome == TRUNCATED

    def _observe(self, seat: int) -> Observation:
        observation, mask = np.empty(OBSERVATION_SIZE, _INT8), np.empty(ACTION_COUNT, _INT8)
        observe(self.game.table, seat, observation, mask)
        if self._forfeited:
            mask[:] = 0
        return {"observation": observation, "action_mask": mask}

    def _infos(self) -> list[dict[str, Any]]:
        """By seat."""
        number, scores = self.game.hand_number, self.game.scores * (self.rules.seats // self.rules.sides)
        return [{"hand_number": number, "score": score, "forfeit": self._forfeited} for score in scores]


class MultiAgentBase(BaseEnv):
    """An environment whose seats are PettingZoo's agents."""

    def __init__(
        self, rules: RulesLike, episode: Episode, illegal: str, render_mode: str | None, render_seat: int | str
    ) -> None:
        super().__init__(rules, episode, illegal, render_mode, render_seat)
        self._seats = {f"player_{seat}": seat for seat in range(self.rules.seats)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space() for agent in self._seats}
        self.action_spaces = {agent: action_space() for agent in self._seats}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]
