"""The phases of an agent's game, and an agent that plays only one of them."""

import numpy as np
from numpy.typing import NDArray

from fh_env import Agent, Phase, Rules
from fh_env.agent import AgentFault, TurnTaker
from fh_env.core.batched import Indices, waiting_on
from fh_env.core.bids import LEVEL
from fh_env.core.table import Tables
from fh_env.playout import move_at
from fh_env.records import Record
from fh_eval.errors import Fault

AUCTION, DISCARD, DECLARING, DEFENCE, MISERE = PHASES = "auction", "discard", "declarer play", "defence", "misère"
"""Declarer play includes the partner's cards. Misère is all that follows its auction, on either side."""


def phases_of(tables: Tables, rules: Rules) -> NDArray[np.str_]:
    """Of the seat to act at each table."""
    tests = {
        AUCTION: tables["phase"] == Phase.AUCTION,
        MISERE: LEVEL[tables["contract"]] == 0,
        DISCARD: tables["phase"] == Phase.DISCARD,
        DECLARING: (tables["to_act"] - tables["declarer"]) % rules.sides == 0,
    }
    return np.select(list(tests.values()), list(tests), DEFENCE)


class Substitute(TurnTaker):
    """`agent` plays these phases, and `reference` the rest. Both come with their names, for a fault."""

    is_stepwise = True

    def __init__(self, agent: tuple[str, Agent], reference: tuple[str, Agent], phases: tuple[str, ...], rules: Rules):
        self._players, self._phases, self._rules = (agent, reference), phases, rules

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        where = waiting_on(tables, seats)
        is_agents = np.isin(phases_of(tables, self._rules)[where], self._phases)
        for (name, player), own in zip(self._players, (where[is_agents], where[~is_agents]), strict=True):
            try:
                if len(own):
                    move_at(player, self._rules, tables, own)
            except AgentFault as fault:
                raise Fault.of(name, fault, Record.of(fault.game)) from fault.__cause__
        return len(where)
