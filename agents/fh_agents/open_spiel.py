"""OpenSpiel's bots as agents: `fh eval fh_agents.open_spiel:ismcts@100 club`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from fh_env import AgentError, Rules, View, Views, open_spiel
from fh_env.agent import check_turn

__all__ = ["OpenSpielAgent", "ismcts"]

MakeBot = Callable[[Any, int, np.random.RandomState], Any]
"""A function from the OpenSpiel game, a seat and a source of chance to a `pyspiel.Bot`."""

_EXPLORATION = 300.0  # Returns are in points.


class OpenSpielAgent:
    """An agent made of OpenSpiel bots, one for each seat.

    A bot is shown a state whose hidden cards are dealt at random, so looking at them tells it nothing.
    """

    forgetful = True  # A bot is restarted before each decision, so all that this keeps is a cache.

    def __init__(self, make_bot: MakeBot, seed: int | None = None) -> None:
        self._make_bot = make_bot
        self._rng = np.random.default_rng(seed)
        self._seated: dict[tuple[Rules, int], tuple[Any, Any]] = {}

    def act(self, view: View) -> int:
        """Ask this seat's bot for a move. It serves many tables in turn, so it first hears the hand from the start."""
        check_turn("an OpenSpiel bot", Views.of(view).tables)
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        game, bot = self._game_and_bot(view)
        bot.restart()
        state = game.new_initial_state()
        for action in open_spiel.actions_of(view.sample(self._rng, "hand")):
            if state.current_player() == view.seat:
                _repeat_own_move(bot, state, action)
            else:
                bot.inform_action(state, state.current_player(), action)
                state.apply_action(action)
        # The C++ MCTS's own `step` lets go of the interpreter's lock, and then crashes on any game in Python.
        step = pyspiel.Bot.step if _is_in_cpp(bot) else type(bot).step
        return int(step(bot, state))

    def _game_and_bot(self, view: View) -> tuple[Any, Any]:
        key = (view.rules, view.seat)
        if key not in self._seated:
            game = open_spiel.load(view.rules)
            chance = np.random.RandomState(self._rng.integers(2**32))
            self._seated[key] = (game, self._make_bot(game, view.seat, chance))
        return self._seated[key]


def _repeat_own_move(bot: Any, state: Any, action: int) -> None:
    """Apply a move that the bot made earlier. OpenSpiel keeps `inform_action` for the moves of others.

    A bot that follows the hand can be made to repeat its move, or be restarted after it. Any other reads the state.
    """
    if isinstance(bot, pyspiel.Bot) and bot.provides_force_action():
        bot.force_action(state, action)
        state.apply_action(action)
        return
    state.apply_action(action)
    has_restart_at = getattr(type(bot), "restart_at", pyspiel.Bot.restart_at) is not pyspiel.Bot.restart_at
    if has_restart_at or _is_in_cpp(bot):
        bot.restart_at(state.clone())


def _is_in_cpp(bot: Any) -> bool:
    return type(bot).__module__ == "pyspiel"


def ismcts(seed: int | None = None, samples: int = 100) -> OpenSpielAgent:
    """Make an agent of information-set MCTS, with random rollouts and `samples` simulations for each decision."""
    if samples < 2:  # The first only opens the root.
        raise AgentError(f"IS-MCTS needs 2 simulations or more, not {samples}")

    def make_bot(game: Any, seat: int, chance: np.random.RandomState) -> Any:
        bot = ISMCTSBot(game, RandomRolloutEvaluator(1, chance), _EXPLORATION, samples, random_state=chance)
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, chance.random_sample))
        return bot

    return OpenSpielAgent(make_bot, seed)
