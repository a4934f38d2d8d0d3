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
"""The defenders score this many points for each trick that they take."""

SLAM_POINTS = 250
"""Where the rules reward a slam, a side that takes every trick scores at least this much."""


_PLAIN = [bid for bid in range(BIDS) if bid not in (MISERE, OPEN_MISERE)]

BID_OF = np.reshape(_PLAIN, (-1, STRAINS)).astype(np.int64)  # [level - LOWEST_LEVEL, strain]
LEVEL = np.zeros(BIDS, np.int64)  # Tricks to take; 0 in misère.
STRAIN = np.full(BIDS, NO_TRUMPS, np.int64)
VALUE = np.zeros(BIDS, np.int64)  # Usually: `scoring.value_of` knows a table's own open misère.

for (_step, _strain), _bid in np.ndenumerate(BID_OF):
    LEVEL[_bid] = LOWEST_LEVEL + _step
    STRAIN[_bid] = _strain
    VALUE[_bid] = 40 + 100 * _step + 20 * _strain
VALUE[MISERE] = 250
VALUE[OPEN_MISERE] = 500
TOP_VALUE = int(VALUE.max())
LEAST_OPEN_MISERE = 330  # A table may value it from here to TOP_VALUE.

BIDS_IN = (1 << BID_OF).sum(0)  # [strain]
SIXES = int((1 << BID_OF[0]).sum())


def ladder(misere_by_value: bool, open_misere_value: int = 500) -> list[int]:
    """Return every bid, lowest first, as a table with these house options ranks them."""
    ranks = VALUE.tolist()
    ranks[OPEN_MISERE] = open_misere_value - 1
    if not misere_by_value:
        ranks[MISERE] = ranks[MISERE - 1] + 1
    return sorted(range(BIDS), key=ranks.__getitem__)


def _overcalls(bids: list[int]) -> list[int]:
    """Return the set of bids that outrank each standing bid, from NO_BID up. `bids` is a ladder."""
    higher = {}
    for place, standing in enumerate([NO_BID, *bids]):
        higher[standing] = sum(1 << bid for bid in bids[place:])
    return [higher[standing] for standing in range(NO_BID, BIDS)]


# [misere_by_value, open misère's tens above its least, standing bid + 1]: the bids that outrank it
OVERCALLS = np.array(
    [
        [_overcalls(ladder(by_value, value)) for value in range(LEAST_OPEN_MISERE, TOP_VALUE + 1, TRICK_POINTS)]
        for by_value in (False, True)
    ],
    np.int64,
)
# [standing bid + 1]: the tricks that it counts as, where a misère must be bid over so many
STANDING_LEVEL = np.array([0, *LEVEL])
STANDING_LEVEL[MISERE + 1] = 7
