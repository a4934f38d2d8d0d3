"""Finding open misères that the defenders can set, to practise on and to measure them by."""

import numpy as np

from fh_agents.solver.misere import NO_LIMIT, can_be_set
from fh_env import Agent, Rules
from fh_env.core.arrays import take
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.table import DISCARD, Tables
from fh_env.playout import play_on


def settable_among(tables: Tables, bidder: Agent, rules: Rules, max_moves: int = NO_LIMIT) -> Tables:
    """Have these deals bid, and return the open misères that can be set, just after the declarer's opening lead.

    A hand is left out if its search would try more than `max_moves`.
    """
    # Each seat is a player of its own, since one run of turns in all the seats would be the whole hand.
    seats = [np.full(len(tables), 1 << seat) for seat in range(rules.seats)]
    play_on([bidder] * rules.seats, rules, tables, seats, DISCARD)
    miseres = take(tables, tables["contract"] == OPEN_MISERE)
    declarers = 1 << miseres["declarer"].astype(np.int64)
    play_on([bidder], rules, miseres, [declarers])
    return take(miseres, can_be_set(miseres, max_moves))
