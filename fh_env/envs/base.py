"""What the AEC, Parallel and Gymnasium environments share: one game, its payments and its picture."""

import math
from collections.abc import Mapping
from numbers import Integral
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
    """Read the argument `illegal`: whether an illegal move forfeits the episode, rather than raising."""
    if illegal not in ("raise", "forfeit"):
        raise ValueError(f"illegal must be 'raise' or 'forfeit', not {illegal!r}")
    return illegal == "forfeit"


def limit_of(name: str, value: int | None) -> float:
    """Read an argument that limits the length of an episode. None is no limit."""
    if value is None:
        return math.inf
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a positive whole number, not {value!r}")
    return int(value)


class ForfeitWarning:
    """A warning that each environment gives once, as a fine is easily mistaken for a score."""

    is_given = False

    def give(self) -> None:
        """Warn of a forfeit, unless one has been warned of already."""
        if not self.is_given:
            self.is_given = True
            gymnasium.logger.warn(
                "an illegal action forfeited an episode, so the action mask was ignored, and the reward is a fine and"
                " not a score. With Stable-Baselines3, use MaskablePPO and MaskableEvalCallback."
            )


class BaseEnv:
    """One table, with what it pays and shows. `game` is the game in progress."""

    def __init__(
        self, rules: RulesLike, episode: Episode, illegal: str, render_mode: str | None, render_seat: int | str
    ) -> None:
        self.rules = Rules.of(rules)
        self.episode = episode
        self.render_mode = render_mode
        self.state_space = state_space()
        self._forfeits = forfeits(illegal)
        self._camera = Camera(self.rules, render_mode, render_seat)
        self.game = Game(self.rules)
        self._forfeited = False
        self._forfeit_warning = ForfeitWarning()
        self._moves = 0  # In this episode, by the seats that the user plays.
        self._max_moves = math.inf
        self._seat = 0  # The seat to act or, once the episode is over, the last that was.

    def state(self) -> NDArray[np.int8]:
        """Show every card, for a centralised critic. No seat may be shown it."""
        return states_of(as_tables(self.game.table))[0]

    def render(self) -> Frame:
        """Draw the table as `render_mode` and `render_seat` ask."""
        return self._camera.shoot(self.game, self._seat)

    def close(self) -> None:
        """Do nothing, as there is no window or process to release."""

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
        self.game = Game.from_table(self.rules, table, self.episode)
        self._forfeited = False
        self._moves = 0
        self._seat = int(table["to_act"])

    def _move(self, action: Any) -> list[float] | None:
        """Move, and pass the turn on. If that ends a hand or forfeits, return each seat's reward."""
        game = self.game
        action = action_index(action)
        to_act = attempt(game.table, action)
        if to_act == REFUSED and not self._forfeits:
            raise IllegalMoveError(why_illegal(game, action))
        self._moves += 1
        if to_act > NOBODY:
            self._seat = to_act
            return None
        if to_act == REFUSED:
            self._forfeited = True
            self._forfeit_warning.give()
        else:
            game.finish_hand()
            first_caller = game.to_act
            if first_caller is not None:
                self._seat = first_caller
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
        terminated = self._forfeited or outcome == TERMINATED
        return terminated, not terminated and (outcome == TRUNCATED or self._moves >= self._max_moves)

    def _observe(self, seat: int) -> Observation:
        observation = np.empty(OBSERVATION_SIZE, _INT8)
        mask = np.empty(ACTION_COUNT, _INT8)
        observe(self.game.table, seat, observation, mask)
        if self._forfeited:
            mask[:] = 0
        return {"observation": observation, "action_mask": mask}

    def _infos(self) -> list[dict[str, Any]]:
        """Make each seat's info."""
        number = self.game.hand_number
        scores = self.game.scores
        return [
            {"hand_number": number, "score": scores[self.rules.side_of(seat)], "forfeit": self._forfeited}
            for seat in range(self.rules.seats)
        ]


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
        """Give an agent's observation space, which is the same object on every call."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        """Give an agent's action space, which is the same object on every call."""
        return self.action_spaces[agent]
