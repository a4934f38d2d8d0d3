"""The phases of an agent's game, and a player that gives only some of them to the agent."""

from typing import NamedTuple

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

AUCTION = "auction"
DISCARD = "discard"
DECLARING = "declarer play"  # It includes the partner's cards.
DEFENCE = "defence"
MISERE = "misère"  # All that follows a misère's auction, on either side.
PHASES = (AUCTION, DISCARD, DECLARING, DEFENCE, MISERE)


def phases_of(tables: Tables, rules: Rules) -> NDArray[np.str_]:
    """Name the phase that the seat to act is in, at each table."""
    # The first test that holds names the phase.
    tests = {
        AUCTION: tables["phase"] == Phase.AUCTION,
        MISERE: LEVEL[tables["contract"]] == 0,
        DISCARD: tables["phase"] == Phase.DISCARD,
        DECLARING: (tables["to_act"] - tables["declarer"]) % rules.sides == 0,
    }
    return np.select(list(tests.values()), list(tests), DEFENCE)


class NamedAgent(NamedTuple):
    """This is an agent together with the name that its faults are reported under."""

    name: str
    agent: Agent


class Substitute(TurnTaker):
    """A substitute lets `agent` play these phases, and `reference` the rest."""

    is_stepwise = True

    def __init__(self, agent: NamedAgent, reference: NamedAgent, phases: tuple[str, ...], rules: Rules) -> None:
        self._agent = agent
        self._reference = reference
        self._phases = phases
        self._rules = rules

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Make one move at each table where one of these seats is to act, and return how many that was."""
        waiting = waiting_on(tables, seats)
        is_the_agents = np.isin(phases_of(tables, self._rules)[waiting], self._phases)
        self._move(self._agent, tables, waiting[is_the_agents])
        self._move(self._reference, tables, waiting[~is_the_agents])
        return len(waiting)

    def _move(self, player: NamedAgent, tables: Tables, where: Indices) -> None:
        if len(where) == 0:
            return
        try:
            move_at(player.agent, self._rules, tables, where)
        except AgentFault as fault:
            raise Fault.of(player.name, fault, Record.of(fault.game)) from fault.__cause__
