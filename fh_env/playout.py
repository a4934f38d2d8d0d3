"""The playout loop: agents taking their turns at many tables."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env.agent import Agent, AgentFault, Player, TurnTaker, name_of, remembers
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Indices, apply_at, conceal_at, waiting_on
from fh_env.core.table import OVER, TABLE, Tables
from fh_env.errors import AgentError, MalformedMoveError
from fh_env.game import Game, View
from fh_env.notation.names import ACTIONS, action_index
from fh_env.notation.refusals import why_illegal
from fh_env.position import copy_table
from fh_env.rules import Rules
from fh_env.views import Views


def take_turns(agent: Player, rules: Rules, tables: Tables, seats: Indices) -> int:
    """Let `agent` move at each table until the hand is over or the turn passes to someone else.

    `seats[i]` is the set of its seats at table `i`, a bit for each. Returns the number of moves made.
    """
    if isinstance(agent, TurnTaker):
        return agent.take_turns(tables, seats)
    if remembers(agent):
        raise AgentError(f"{name_of(agent)} remembers, so one instance of it cannot play several seats or tables here")
    moves = 0
    where = waiting_on(tables, seats)
    while len(where):
        move_at(agent, rules, tables, where)
        moves += len(where)
        where = waiting_on(tables, seats)
    return moves


def play_on(
    players: Sequence[Player], rules: Rules, tables: Tables, seats: Sequence[Indices], until: int = OVER
) -> None:
    """Let several players take their turns, each in its own `seats`, until none of them is to act.

    With `until`, no run of turns begins at a table that has reached that phase.
    """
    turn = 0
    finished = 0  # So many players in a row have no move to make.
    while finished < len(players):
        player = players[turn]
        own_seats = seats[turn]
        if until != OVER:
            own_seats = np.where(tables["phase"] < until, own_seats, 0)
        if not take_turns(player, rules, tables, own_seats):
            finished += 1
        elif getattr(player, "is_stepwise", False):
            finished = 0
        else:
            finished = 1
        turn = (turn + 1) % len(players)


def play_out(player: Player, rules: Rules, tables: Tables) -> None:
    """Finish every hand with one player in all seats."""
    every_seat = (1 << rules.seats) - 1
    play_on([player], rules, tables, [np.full(len(tables), every_seat)])


def choice_of(agent: Agent, game: Game) -> int:
    """Return the agent's legal move for the seat to act, or raise an `AgentFault`. `game` does not change."""
    tables = as_tables(copy_table(game.table))
    move_at(agent, game.rules, tables, np.zeros(1, np.int64))
    return int(tables[0]["moves"][game.table["move_count"]])


def move_at(agent: Agent, rules: Rules, tables: Tables, where: Indices) -> None:
    """Let `agent` make one move at each chosen table. On an `AgentFault`, no table has changed."""

    def fault(n: int, reason: str) -> AgentFault:
        return AgentFault(reason, Game.from_table(rules, copy_table(tables[where[n]])), int(where[n]))

    views = Views(rules, np.empty(len(where), TABLE))
    conceal_at(tables, where, views.tables)
    actions = _ask(agent, views, fault)
    refused = apply_at(tables, where, actions)
    if refused < 0:
        return
    try:
        action = action_index(actions[refused])
    except MalformedMoveError as error:
        raise fault(refused, f"made no move: {error}") from None
    raise fault(refused, f"chose {ACTIONS[action]}, but {why_illegal(views[refused], action)}")


def _ask(agent: Any, views: Views, fault: Callable[[int, str], AgentFault]) -> Indices:
    """Return the agent's action for each view. `fault` makes the error that blames the view with a given index."""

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

    def ask_one(n: int, view: View) -> int:
        return guarded(n, lambda: agent.act(view), action_index)

    def ask_batch(n: int, batch: Views) -> Indices:
        read = functools.partial(_batch_actions, size=len(batch))
        return guarded(n, lambda: np.asarray(agent.act_batch(batch)), read)

    if not hasattr(agent, "act_batch"):
        return np.array([ask_one(n, view) for n, view in enumerate(views)])
    try:
        return ask_batch(0, views)
    except AgentFault:
        for n in range(len(views)):  # Blame the view that fails alone, if one does.
            ask_batch(n, views[n : n + 1])
        raise


def _batch_actions(actions: NDArray[Any], size: int) -> Indices:
    if actions.shape != (size,) or actions.dtype.kind not in "iu":
        given = f"{actions.dtype}{list(actions.shape)}"
        raise MalformedMoveError(f"act_batch must return a whole number for each view, not {given} for {size}")
    return actions.astype(np.int64)
