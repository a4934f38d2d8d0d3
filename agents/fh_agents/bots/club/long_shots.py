"""The bids that `club` rates unlikely to make."""

import numpy as np

from fh_agents.bots.club.bidding import chances_of_bids
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.batched import Flags
from fh_env.core.bids import ACTION_COUNT, BIDS, FIRST_BID, OPEN_MISERE
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables


@large_kernel
def long_shots(weights: WeightsRecord, views: Tables, least: float, least_of_open_misere: float) -> Flags:
    """`[n, action]`."""
    doubtful = np.zeros((len(views), ACTION_COUNT), np.bool_)
    for n in range(len(views)):
        if views[n].phase != AUCTION:
            continue
        for bid, chance in enumerate(chances_of_bids(weights, views[n], (1 << BIDS) - 1)):
            doubtful[n, FIRST_BID + bid] = chance < (least_of_open_misere if bid == OPEN_MISERE else least)
    return doubtful
