"""Open misères for the learner to defend: the teacher bids and declares them, and only those that can be set are kept.

Half of all open misères are safe against any defence. They are also the longest to play, and every fork in them ties.
"""

from fh_agents.solver.settable import settable_among
from fh_env.core.table import Tables
from fh_train.collectors.iteration import Iteration
from fh_train.collectors.openings import openings

MAX_SEARCH = 4000  # moves. A setting line is mostly found within a few hundred, where proving a hand safe is slow.


def settable_miseres(iteration: Iteration, deals: int) -> Tables:
    """Those among so many deals, just after the opening lead."""
    tables = openings(iteration.rules, deals, 0.0, iteration.rng)
    return settable_among(tables, iteration.teacher, iteration.rules, MAX_SEARCH)
