"""What an agent is, and how one is found from its name."""

import abc
import collections
import functools
import os
import warnings
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fh_env.core.batched import Flags, Indices, all_to_act
from fh_env.core.table import Tables
from fh_env.errors import AgentError, AgentWarning, FhError
from fh_env.game import Game, View
from fh_env.notation.names import SEAT_NAMES
from fh_env.rules import Rules
from fh_env.support.words import printable
from fh_env.views import Views

__all__ = ["AgentFault"]


@runtime_checkable
class Agent(Protocol):
    """Anything that chooses a move from a view.

    An agent that remembers offers `end_hand(view)`. It then has an instance for each seat of each match, which is shown
    that seat's view of every finished hand. Any other agent serves many tables at once, and decides by the view alone.

    An agent may also offer `act_batch(views: Views)`, returning an action for each view. The arena, the
    vector env and the trainer then call that instead.

    And it may offer `notice(rules)`, which is called before any card is dealt. That returns a warning for the user
    or None, or refuses the rules with an `AgentError`.
    """

    def act(self, view: View) -> int:
        """Return an index into `ACTIONS` that is legal for the seat whose view this is."""


AgentLike = Agent | str | os.PathLike[str]

Maker = Callable[[int | None], Agent]
"""A function from a seed to an agent."""


class TurnTaker(abc.ABC):
    """A player that moves straight on the tables, and is trusted to use only what the seat to act may know."""

    is_stepwise = False
    """Whether it makes one move at each table, and must be asked again, rather than a whole run of turns."""

    @abc.abstractmethod
    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move at each table while the turn is with one of its set of `seats`, and return how many moves were made."""


class SeatKeeper(TurnTaker):
    """A player that keeps something for each table, and so must be told what becomes of the tables."""

    def end_hands(self, tables: Tables, seats: Indices) -> None:
        """Take note of the hands that are over, at which this player had these `seats`."""

    def forget(self, where: Indices) -> None:
        """Take note that a new match begins at these tables."""

    def keep_tables(self, kept: Flags) -> None:
        """Take note that only these tables play on, and that they close ranks."""


class CompiledAgent(TurnTaker):
    """An agent that is a kernel. It goes table by table, each time deciding from a concealed copy."""

    @abc.abstractmethod
    def act(self, view: View) -> int:
        """Return the action for the seat whose view this is."""

    @abc.abstractmethod
    def act_batch(self, views: Views) -> NDArray[np.int64]:
        """Return an action for each view."""


Player = Agent | TurnTaker


class AgentFault(FhError):
    """An agent raised, or chose an illegal move. `game` stands just before that decision.

    If it raised in `end_hand`, `game` is the finished hand. `seat` is where the agent sat.

    `__cause__` is the agent's own exception, and None if it raised none.
    """

    def __init__(self, reason: str, game: Game, index: int, seat: int | None = None) -> None:
        super().__init__(reason, game, index, seat)
        self.seat = game.view(seat).seat
        self.reason = reason
        self.game = game
        self.index = index

    def __str__(self) -> str:
        return self.reason

    def by(self, name: str) -> "AgentFault":
        """Return the same fault, with a reason that says who made it and in which seat."""
        return AgentFault(f"{name}, as {SEAT_NAMES[self.seat]}, {self.reason}", self.game, self.index, self.seat)


def remembers(agent: object) -> bool:
    """Tell whether an agent says that it remembers, by having `end_hand`."""
    return callable(getattr(agent, "end_hand", None))


def counts_of(agent: object) -> dict[str, int]:
    """Return what an agent has counted for itself, if its attribute `counts` is a `Counter` of names."""
    counts = getattr(agent, "counts", None)
    if not isinstance(counts, collections.Counter) or not all(isinstance(name, str) for name in counts):
        return {}
    return {printable(name): int(count) for name, count in counts.items()}


def check_turn(name: str, views: Tables) -> None:
    """Raise an `AgentError` unless every view is of the seat to act. An agent calls this before it decides."""
    if not all_to_act(views):
        raise AgentError(f"{name} can act only on the view of the seat whose turn it is")


def notice_of(agent: Player, rules: Rules) -> str | None:
    """Return the agent's warning about these rules, or None. An agent that refuses them raises `AgentError`."""
    try:
        notice = getattr(agent, "notice", None)
        return notice(rules) if callable(notice) else None
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"its notice of the rules raised {type(error).__name__}: {error}") from error


def give_notice(agent: Player, rules: Rules) -> None:
    """Pass on the agent's notice, if it has one, as a warning."""
    notice = notice_of(agent, rules)
    if notice:
        warnings.warn(notice, AgentWarning, stacklevel=2)


def maker_of(agent: AgentLike) -> Maker:
    """Return a function from a seed to the agent. A name is looked up once, in `fh_agents`, by its entry point."""
    if isinstance(agent, type):
        raise AgentError(f"{agent.__name__} is a class: give an agent made from it, or name it as module:attribute")
    if isinstance(agent, Agent):
        return functools.partial(_as_it_is, agent)
    pin = _loader()
    return pin(agent).load


def _as_it_is(agent: Agent, seed: int | None) -> Agent:
    return agent


def name_of(agent: AgentLike) -> str:
    """Return what to call an agent in a message: its name or path, or failing that its class's name."""
    if isinstance(agent, Agent):
        return str(getattr(agent, "name", type(agent).__name__))
    return os.fspath(agent)


@functools.cache
def _loader() -> Callable[..., Any]:
    return entry_points(group="fh_env.loader")["pin"].load()
