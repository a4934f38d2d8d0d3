"""Bids as numbers, in their usual order. `FIRST_BID + bid` is the action that makes one."""

import numpy as np

from fh_env.core.cards import JOKER_LEAD, NO_TRUMPS, STRAINS, SUITS

BIDS = 27
NO_BID = -1
MISERE = 10  # Between 7NT and 8♠.
OPEN_MISERE = 24  # Between 10♦ and 10♥.
PASS_CALL = BIDS  # A set of calls has a bit for each bid, then one for the pass.

FIRST_BID = JOKER_LEAD + SUITS
PASS = FIRST_BID + PASS_CALL
ACTION_COUNT = PASS + 1

LOWEST_LEVEL = 6
TRICK_POINTS = 10
SLAM_POINTS = 250

_PLAIN = [bid for bid in range(BIDS) if bid not in (MISERE, OPEN_MISERE)]

BID_OF = np.reshape(_PLAIN, (-1, STRAINS)).astype(np.int64)  # [level - LOWEST_LEVEL, strain]
LEVEL = np.zeros(BIDS, np.int64)  # Tricks to take; 0 in misère.
STRAIN = np.full(BIDS, NO_TRUMPS, np.int64)
VALUE = np.zeros(BIDS, np.int64)

for (_step, _strain), _bid in np.ndenumerate(BID_OF):
    LEVEL[_bid], STRAIN[_bid], VALUE[_bid] = LOWEST_LEVEL + _step, _strain, 40 + 100 * _step + 20 * _strain
VALUE[MISERE], VALUE[OPEN_MISERE] = 250, 500
TOP_VALUE = int(VALUE.max())


def ladder(misere_by_value: bool) -> list[int]:
    """Every bid, lowest first."""
    bids = list(range(BIDS))
    if misere_by_value:
        bids.insert(MISERE + 1, bids.pop(MISERE))
    return bids


def _overcalls(misere_by_value: bool, standing: int) -> int:
    bids = [NO_BID, *ladder(misere_by_value)]
    higher = bids[bids.index(standing) + 1 :]
    misere_open = standing != NO_BID and LEVEL[standing] >= 7
    return sum(1 << bid for bid in higher if bid != MISERE or misere_open)


# [misere_by_value, standing bid + 1]: the bids that may follow
OVERCALLS = np.array(
    [[_overcalls(by_value, standing) for standing in range(NO_BID, BIDS)] for by_value in (False, True)], np.int64
)
