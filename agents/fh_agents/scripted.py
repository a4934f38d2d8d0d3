"""What the scripted bots share: the step from a kernel to an agent."""

import abc

import numpy as np

from fh_env import View, Views
from fh_env.agent import CompiledAgent
from fh_env.core.bits import has
from fh_env.core.jit import kernel
from fh_env.core.many import Indices
from fh_env.core.table import OVER, Table, Tables
from fh_env.errors import AgentError


class ScriptedBot(CompiledAgent):
    """A bot whose move depends only on its settings and the view, never on what it was asked before."""

    barred = 0
    """A set of bids that it never makes."""

    def __init__(self, seed: int | None = None) -> None:
        """A bot that plays by rule alone has no use for `seed`."""

    def act(self, view: View) -> int:
        return int(self.act_batch(Views(view.rules, np.asarray(view.table).reshape(1)))[0])

    def act_batch(self, views: Views) -> Indices:
        actions = np.empty(len(views), np.int64)
        if not _all_to_act(views.tables):
            raise AgentError("a bot can act only on the view of the seat whose turn it is")
        self._choose(views.tables, actions)
        return actions

    @abc.abstractmethod
    def _choose(self, views: Tables, actions: Indices) -> None: ...


@kernel
def _all_to_act(views: Tables) -> bool:
    waiting = 0
    for i in range(len(views)):
        waiting += views[i].phase != OVER and views[i].viewer == views[i].to_act
    return waiting == len(views)


@kernel
def has_turn(table: Table, seats: int) -> bool:
    return table.phase != OVER and has(seats, table.to_act)
