"""Open misères for the learner to defend: the teacher bids and declares them, and only those that can be set are kept.

Half of all open misères are safe against any defence. They are also the longest to play, and every fork in them ties.
"""

import numpy as np

from fh_agents.search.double_dummy import SET, new_workspace, solve_all
from fh_env.agent import play_on
from fh_env.arrays import take
from fh_env.core.bids import OPEN_MISERE
from fh_env.core.table import DISCARD, Tables
from fh_train.collectors.iteration import Iteration
from fh_train.collectors.openings import openings

MAX_SEARCH = 4000  # moves. A setting line is mostly found within a few hundred, where proving a hand safe is slow.
_MEMORY_BITS = 16


def settable_miseres(iteration: Iteration, deals: int) -> Tables:
    """Those among so many deals, just after the opening lead."""
    rules, teacher = iteration.rules, iteration.teacher
    tables = openings(rules, deals, 0.0, iteration.rng)
    # A seat at a time, or the teacher's one run of turns would be the whole hand.
    play_on([teacher] * rules.seats, rules, tables, [np.full(deals, 1 << seat) for seat in range(rules.seats)], DISCARD)
    tables = take(tables, np.flatnonzero(tables["contract"] == OPEN_MISERE))
    play_on([teacher], rules, tables, [1 << tables["declarer"].astype(np.int64)])
    return take(tables, np.flatnonzero(solve_all(tables, new_workspace(_MEMORY_BITS), MAX_SEARCH) == SET))
