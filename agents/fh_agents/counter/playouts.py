"""What a move comes to on one layout, with `club` making every later move."""

import numpy as np
from numpy.typing import NDArray

from fh_agents.club.bot import club_action_without
from fh_agents.misere_search import SET, UNKNOWN, Workspace, solve
from fh_agents.standing import worth_now, worth_of_a_point
from fh_env.core.bids import LEVEL, NO_BID, OPEN_MISERE, STRAIN
from fh_env.core.cards import STRAINS
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.scoring import score_hand
from fh_env.core.table import AUCTION, MAX_SEATS, MAX_SIDES, OVER, Table, is_misere, side_of
from fh_env.core.turn import apply

# Overtricks score nothing, but a move that takes more tricks in the layouts we dealt is safer in those we did not.
POINTS_FOR_A_TRICK = 10
SEARCH_MOVES = 5000
FAITH_IN_SEARCH = 0.8  # The other defender cannot see our hand, so a line that `club` would find too is worth more.

NOT_PLAYED = -1
Results = NDArray[np.int8]  # [declarer, strain or kind of misère, side]: the tricks taken on one layout


@kernel
def new_results() -> Results:
    return np.empty((MAX_SEATS, STRAINS + 2, MAX_SIDES), np.int8)


@large_kernel
def play_out(table: Table) -> None:
    while table.phase != OVER:
        apply(table, club_action_without(table, 0))


@kernel
def worth_of_play(table: Table, side: int) -> float:
    play_out(table)
    bidders = side_of(table, table.declarer)
    tricks = 0 if is_misere(table) else table.tricks[bidders] * (1 if side == bidders else -1)
    return worth_now(table, side) + POINTS_FOR_A_TRICK * tricks * worth_of_a_point(table)


@large_kernel
def worth_of_auction(table: Table, side: int, barred: int, results: Results) -> float:
    """`club` plays a strain alike at any level, so `results` lets the calls share their playouts."""
    while table.phase == AUCTION:
        apply(table, club_action_without(table, barred if side_of(table, table.to_act) == side else 0))
    contract = table.contract
    if contract != NO_BID:
        kind = STRAIN[contract] if LEVEL[contract] else STRAINS + (contract == OPEN_MISERE)
        if results[table.declarer, kind, 0] == NOT_PLAYED:
            play_out(table)
            for each in range(MAX_SIDES):
                results[table.declarer, kind, each] = table.tricks[each]
        else:
            for each in range(MAX_SIDES):
                table.tricks[each] = results[table.declarer, kind, each]
            score_hand(table)
    return worth_now(table, side)


@kernel
def chance_to_set(table: Table, space: Workspace) -> float:
    """For a defender of an open misère: by exact search, and in part by `club`'s play."""
    verdict = solve(table, space, SEARCH_MOVES)
    play_out(table)
    by_rule = 1.0 - table.made
    by_search = max(by_rule, 0.3) if verdict == UNKNOWN else 1.0 * (verdict == SET)
    return FAITH_IN_SEARCH * by_search + (1 - FAITH_IN_SEARCH) * by_rule
