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

Decide = Callable[[Table, Any], int]
"""A kernel from a view, and the bot's settings, to its move."""


class ScriptedBot(CompiledAgent):
    """A bot whose move depends only on its settings and the view, never on what it was asked before."""

    stateless = True
    barred = 0
    """A set of bids that it never makes."""

    def __init__(self, seed: int | None = None) -> None:
        """A bot that plays by rule alone has no use for `seed`."""

    def act(self, view: View) -> int:
        return int(self.act_batch(Views.of(view))[0])

    def act_batch(self, views: Views) -> Indices:
        check_turn("a bot", views.tables)
        return self._choose(views.tables)

    @abc.abstractmethod
    def _choose(self, views: Tables) -> Indices: ...


@generic_kernel
def choose_by(decide: Decide, settings: Any, views: Tables) -> Indices:
    actions = np.empty(len(views), np.int64)
    for i in range(len(views)):
        actions[i] = decide(views[i], settings)
    return actions


@generic_kernel
def take_turns_by(decide: Decide, settings: Any, tables: Tables, seats: Indices) -> int:
    moves, view = 0, np.empty(1, TABLE)[0]
    for i in range(len(tables)):
        table = tables[i]
        while table.phase != OVER and has(seats[i], table.to_act):
            conceal(table, table.to_act, view)
            apply(table, decide(view, settings))
            moves += 1
    return moves
