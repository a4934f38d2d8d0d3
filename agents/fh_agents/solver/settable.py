"""Finding open misères that the defenders can set, to practise on and to measure them by."""

import numpy as np

from fh_agents.solver.misere import SET, new_workspace, solve_all
from fh_env import Agent, Rules
from fh_env.core.arrays import take
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.table import DISCARD, Tables
from fh_env.playout import play_on

NO_LIMIT = 2**62
_MEMORY_BITS = 16


def settable_among(tables: Tables, bidder: Agent, rules: Rules, max_moves: int = NO_LIMIT) -> Tables:
    """Have these deals bid, and return the open misères that can be set, just after the declarer's opening lead.

    A hand is left out if its search would try more than `max_moves`.
    """
    seats = [np.full(len(tables), 1 << seat) for seat in range(rules.seats)]
    play_on([bidder] * rules.seats, rules, tables, seats, DISCARD)  # One run of turns would be the whole hand.
    miseres = take(tables, np.flatnonzero(tables["contract"] == OPEN_MISERE))
    play_on([bidder], rules, miseres, [1 << miseres["declarer"].astype(np.int64)])
    return take(miseres, np.flatnonzero(solve_all(miseres, new_workspace(_MEMORY_BITS), max_moves) == SET))
