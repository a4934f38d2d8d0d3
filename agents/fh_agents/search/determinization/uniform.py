"""The uniform sampler: every deal that agrees with the view is equally likely."""

import numpy as np

from fh_env.core.chance import streams
from fh_env.core.sampling import sample_tables
from fh_env.core.table import TABLE, Tables
from fh_env.game import View


def uniform_deals(view: View, count: int, rng: np.random.Generator) -> Tables:
    """Deal so many whole games that agree with a view, taking no hint from the others' choices."""
    deals = np.empty(count, TABLE)
    sample_tables(view.table, streams(int(rng.integers(2**63))), deals)
    return deals
