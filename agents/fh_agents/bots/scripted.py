"""What the scripted bots share: the step from a kernel to an agent."""

import abc
from collections.abc import Callable
from typing import Any

import numpy as np

from fh_env.agent import CompiledAgent, check_turn
from fh_env.core.batched import Indices
from fh_env.core.bits import has
from fh_env.core.knowledge import conceal
from fh_env.core.native.jit import generic_kernel
from fh_env.core.table import OVER, TABLE, Table, Tables
from fh_env.core.turn import apply
from fh_env.game import View
from fh_env.views import Views

Decide = Callable[[Any, Table], int]
"""A kernel from a bot's settings, and a view, to its move."""


class ScriptedBot(CompiledAgent):
    """A bot whose move depends only on its settings and the view, never on what it was asked before."""

    stateless = True

    def __init__(self, seed: int | None = None) -> None:
        """A bot that plays by rule alone has no use for `seed`."""

    def act(self, view: View) -> int:
        """Return the bot's move."""
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        """Return the bot's move for each view."""
        check_turn("a bot", views.tables)
        return self._choose(views.tables)

    @abc.abstractmethod
    def _choose(self, views: Tables) -> Indices:
        """Return a move for each view, which is known to be of the seat to act."""


@generic_kernel
def choose_by(decide: Decide, settings: Any, views: Tables) -> Indices:
    """Return the move that `decide` makes from each view."""
    actions = np.empty(len(views), np.int64)
    for i in range(len(views)):
        actions[i] = decide(settings, views[i])
    return actions


@generic_kernel
def take_turns_by(decide: Decide, settings: Any, tables: Tables, seats: Indices) -> int:
    """Let `decide` move for a set of seats at each table, from a concealed copy, and return the number of moves."""
    view = np.empty(1, TABLE)[0]
    moves = 0
    for i in range(len(tables)):
        table = tables[i]
        while table.phase != OVER and has(seats[i], table.to_act):
            conceal(table, table.to_act, view)
            apply(table, decide(settings, view))
            moves += 1
    return moves
