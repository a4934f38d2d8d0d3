"""The bids that `club` rates unlikely to make."""

import numpy as np

from fh_agents.bots.club.bidding import chances_of_bids
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.batched import Flags
from fh_env.core.bids import ACTION_COUNT, BIDS, FIRST_BID, OPEN_MISERE
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables

_ALL_BIDS = (1 << BIDS) - 1


@large_kernel
def long_shots(weights: WeightsRecord, tables: Tables, least_chance: float, least_of_open_misere: float) -> Flags:
    """Flag, as `[n, action]`, the bids that have less than the least chance for the seat to act at each table."""
    unlikely = np.zeros((len(tables), ACTION_COUNT), np.bool_)
    for n in range(len(tables)):
        if tables[n].phase != AUCTION:
            continue
        chances = chances_of_bids(weights, tables[n], _ALL_BIDS)
        for bid in range(BIDS):
            least = least_of_open_misere if bid == OPEN_MISERE else least_chance
            unlikely[n, FIRST_BID + bid] = chances[bid] < least
    return unlikely
