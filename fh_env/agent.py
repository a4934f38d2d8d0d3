"""What an agent is, and how one takes its turns at many tables."""

import abc
import functools
import os
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from fh_env.core.many import Indices, apply_at, conceal_at, waiting_on
from fh_env.core.table import TABLE, Tables
from fh_env.errors import AgentError, FhError, MalformedMoveError
from fh_env.game import Game
from fh_env.notation import ACTIONS, SEAT_NAMES, action_index
from fh_env.position import copy_table
from fh_env.refusals import why_illegal
from fh_env.rules import Rules
from fh_env.view import View, Views


@runtime_checkable
class Agent(Protocol):
    """One object serves any seat, hand after hand.

    An agent may also offer `act_batch(views: Views)`, returning an action for each view. The arena, the
    vector env and the trainer then call that instead.
    """

    def act(self, view: View) -> int:
        """An index into `ACTIONS`, legal for the seat whose view this is."""


class CompiledAgent(abc.ABC):
    """An agent that is a kernel, and so can take a run of turns without coming back to Python."""

    @abc.abstractmethod
    def act(self, view: View) -> int: ...

    @abc.abstractmethod
    def act_batch(self, views: Views) -> NDArray[np.int64]: ...

    @abc.abstractmethod
    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """As the function `take_turns`. Every decision must be made from a concealed copy of the table."""


class AgentFault(FhError):
    """An agent raised, or chose an illegal move. `game` stands just before that decision.

    `__cause__` is the agent's own exception, and None if it raised none.
    """

    def __init__(self, reason: str, game: Game, index: int) -> None:
        super().__init__(reason, game, index)
        self.reason, self.game, self.index = reason, game, index

    def __str__(self) -> str:
        return self.reason

    def by(self, name: str) -> "AgentFault":
        """The same fault, saying who made it and in which seat."""
        return AgentFault(f"{name}, as {SEAT_NAMES[self.game.view().seat]}, {self.reason}", self.game, self.index)


def take_turns(agent: Agent, rules: Rules, tables: Tables, seats: Indices) -> int:
    """Let `agent` move at each table until the hand is over or the turn passes to someone else.

    `seats[i]` is the set of its seats at table `i`, a bit for each. Returns the number of moves made.
    """
    if isinstance(agent, CompiledAgent):
        return agent.take_turns(tables, seats)
    moves = 0
    while len(where := waiting_on(tables, seats)):
        move_at(agent, rules, tables, where)
        moves += len(where)
    return moves


def play_on(agents: Sequence[Agent], rules: Rules, tables: Tables, seats: Sequence[Indices]) -> None:
    """`take_turns` for several agents, each with its own `seats`, until none of them is to act."""
    turn = finished = 0  # `finished` agents in a row have no move to make.
    while finished < len(agents):
        finished = 1 if take_turns(agents[turn], rules, tables, seats[turn]) else finished + 1
        turn = (turn + 1) % len(agents)


def move_at(agent: Agent, rules: Rules, tables: Tables, where: Indices) -> None:
    """Let `agent` make one move at each chosen table. On an `AgentFault`, no table has changed."""

    def fault(n: int, reason: str) -> AgentFault:
        return AgentFault(reason, Game.from_table(rules, copy_table(tables[where[n]])), int(where[n]))

    views = Views(rules, np.empty(len(where), TABLE))
    conceal_at(tables, where, views.tables)
    actions = _ask(agent, views, fault)
    if (n := apply_at(tables, where, actions)) >= 0:
        try:
            reason = why_illegal(views[n], action_index(actions[n]))
        except MalformedMoveError as error:
            raise fault(n, f"made no move: {error}") from None
        raise fault(n, f"chose {ACTIONS[actions[n]]}, but {reason}")


def _ask(agent: Any, views: Views, fault: Callable[[int, str], AgentFault]) -> Indices:
    def guarded(n: int, ask: Callable[[], Any], read: Callable[[Any], Any]) -> Any:
        try:
            answer = ask()
        except AgentError:
            raise
        except (Exception, SystemExit) as error:  # Or an agent's sys.exit() would pass for a clean finish.
            raise fault(n, f"raised {type(error).__name__}: {error}") from error
        try:
            return read(answer)
        except MalformedMoveError as error:
            raise fault(n, f"made no move: {error}") from None

    def ask_batch(n: int, some: Views) -> Indices:
        return guarded(n, lambda: np.asarray(agent.act_batch(some)), lambda answer: _batch_actions(answer, len(some)))

    if not hasattr(agent, "act_batch"):
        return np.array([guarded(n, lambda: agent.act(view), action_index) for n, view in enumerate(views)])  # noqa: B023
    try:
        return ask_batch(0, views)
    except AgentFault:
        for n in range(len(views)):  # Blame the view that fails alone, if one does.
            ask_batch(n, Views(views.rules, views.tables[n : n + 1]))
        raise


def _batch_actions(actions: NDArray[Any], size: int) -> Indices:
    if actions.shape != (size,) or actions.dtype.kind not in "iu":
        given = f"{actions.dtype}{list(actions.shape)}"
        raise MalformedMoveError(f"act_batch must return a whole number for each view, not {given} for {size}")
    return actions.astype(np.int64)


def resolve(agent: Agent | str | os.PathLike[str], seed: int | None = None) -> Agent:
    """An agent as it is, or by name. Names belong to `fh_agents`, which this package reaches by entry point."""
    if isinstance(agent, type):
        raise AgentError(f"{agent.__name__} is a class: give an agent made from it, or name it as module:attribute")
    return agent if isinstance(agent, Agent) else _loader()(agent, seed=seed)


def name_of(agent: Agent | str | os.PathLike[str]) -> str:
    return str(getattr(agent, "name", type(agent).__name__)) if isinstance(agent, Agent) else os.fspath(agent)


@functools.cache
def _loader() -> Callable[..., Agent]:
    return entry_points(group="fh_env.loader")["agents"].load()
