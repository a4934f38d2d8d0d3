"""What `counter`'s options come to on each deal, with `club` making every later move.

A playout takes only microseconds, so one kernel makes each from start to end, rather than `try_moves`.
"""

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.club.bot import club_move
from fh_agents.bots.weights import WeightsRecord
from fh_agents.bots.worth import worth_after, worth_now, worth_of_a_point
from fh_agents.search.settling import score_tricks
from fh_agents.solver.misere import SAFE, UNKNOWN, Workspace, solve
from fh_env.core.batched import Indices
from fh_env.core.bids import MISERE, NO_BID, OPEN_MISERE, STRAIN
from fh_env.core.cards import HAND_SIZE, STRAINS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.scoring import value_of
from fh_env.core.table import (
    AUCTION,
    MAX_SEATS,
    MAX_SIDES,
    OVER,
    PLAY,
    TABLE,
    Table,
    Tables,
    copy_into,
    is_misere,
    side_of,
)
from fh_env.core.turn import apply

# Overtricks score nothing, but a move that takes more tricks in the deals we dealt is safer in those we did not.
POINTS_FOR_A_TRICK = 10

# Playouts repeat `club`'s mistakes and exact search sees too much, so where search is quick we blend the two.
SEARCH_MOVES = 10_000
TRICKS_IN_AN_ENDING = 4
FAITH_IN_ENDINGS = 0.5
FAITH_IN_OPEN_MISERE = 0.8

# A contract is played as one of the strains, or as one of these.
_AS_MISERE = STRAINS
_AS_OPEN_MISERE = STRAINS + 1
_KINDS = STRAINS + 2

_NOT_PLAYED = -1
KnownTricks = NDArray[np.int64]  # [declarer, kind of contract, side]: the tricks taken on one deal


@large_kernel
def evaluate(
    weights: WeightsRecord, view: Table, stake: float, space: Workspace, deals: Tables, moves: Indices
) -> NDArray[np.float64]:
    """Return, as `[move, deal]`, what each move is worth to the seat to act. `stake` is from `stake_in_search`."""
    side = side_of(view, view.to_act)
    worths = np.empty((len(moves), len(deals)))
    trial = np.empty(1, TABLE)[0]
    known = np.empty((MAX_SEATS, _KINDS, MAX_SIDES), np.int64)
    for deal in range(len(deals)):
        known.fill(_NOT_PLAYED)
        for move in range(len(moves)):
            copy_into(deals[deal], trial)
            apply(trial, moves[move])
            if view.phase == AUCTION:
                worths[move, deal] = _worth_of_auction(weights, trial, side, known)
            else:
                worths[move, deal] = _worth_of_play(weights, trial, side, stake, space)
    return worths


@kernel
def defends_open_misere(view: Table) -> bool:
    """Say whether the seat to act is to play a card against an open misère."""
    return view.phase == PLAY and view.contract == OPEN_MISERE and view.to_act != view.declarer


@large_kernel
def stake_in_search(view: Table) -> float:
    """Return what the seat to act gains if exact search makes a contract that failed in the playout.

    It is 0 where that search would be too slow, and none is then made.
    """
    if defends_open_misere(view):
        faith = FAITH_IN_OPEN_MISERE
    elif view.phase == PLAY and HAND_SIZE - view.tricks_played <= TRICKS_IN_AN_ENDING:
        faith = FAITH_IN_ENDINGS
    else:
        return 0.0
    bidders = side_of(view, view.declarer)
    value = value_of(view, view.contract)
    return faith * (worth_after(view, bidders, value, 0.0) - worth_after(view, bidders, -value, 0.0))


@large_kernel
def _finish(weights: WeightsRecord, table: Table) -> None:
    while table.phase != OVER:
        apply(table, club_move(weights, table))


@large_kernel
def _worth_of_play(weights: WeightsRecord, table: Table, side: int, stake: float, space: Workspace) -> float:
    verdict = solve(table, space, SEARCH_MOVES) if stake else UNKNOWN
    _finish(weights, table)
    worth = worth_now(table, side)
    if not is_misere(table):
        bidders = side_of(table, table.declarer)
        tricks = table.tricks[bidders] if side == bidders else -table.tricks[bidders]
        worth += POINTS_FOR_A_TRICK * tricks * worth_of_a_point(table)
    if verdict != UNKNOWN:
        worth += stake * (int(verdict == SAFE) - int(table.made))
    return worth


@large_kernel
def _worth_of_auction(weights: WeightsRecord, table: Table, side: int, known: KnownTricks) -> float:
    """`club` plays a strain alike at any level, so `known` lets the calls share their playouts."""
    while table.phase == AUCTION:
        apply(table, club_move(weights, table))
    if table.contract != NO_BID:
        tricks = known[table.declarer, _kind_of(table.contract)]
        if tricks[0] == _NOT_PLAYED:
            _finish(weights, table)
            for each_side in range(MAX_SIDES):
                tricks[each_side] = table.tricks[each_side]
        else:
            score_tricks(table, tricks)
    return worth_now(table, side)


@kernel
def _kind_of(contract: int) -> int:
    if contract == MISERE:
        return _AS_MISERE
    if contract == OPEN_MISERE:
        return _AS_OPEN_MISERE
    return STRAIN[contract]
