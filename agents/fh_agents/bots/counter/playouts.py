"""What a move comes to on one deal, with `club` making every later move."""

import numpy as np
from numpy.typing import NDArray

from fh_agents.bots.club.bot import club_move
from fh_agents.bots.weights import WeightsRecord
from fh_agents.search.match_equity import worth_after, worth_now, worth_of_a_point
from fh_agents.solver.misere import SAFE, UNKNOWN, Workspace, solve
from fh_env.core.batched import Indices
from fh_env.core.bids import LEVEL, NO_BID, OPEN_MISERE, STRAIN
from fh_env.core.cards import HAND_SIZE, STRAINS
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.scoring import score_hand, value_of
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
ENDING = 4  # Tricks.
FAITH_IN_ENDINGS = 0.5
FAITH_IN_OPEN_MISERE = 0.8

NOT_PLAYED = -1
Results = NDArray[np.int8]  # [declarer, strain or kind of misère, side]: the tricks taken on one deal


@large_kernel
def evaluate(
    weights: WeightsRecord, view: Table, barred: int, stake: float, space: Workspace, deals: Tables, moves: Indices
) -> NDArray[np.float64]:
    """`[move, deal]`. One kernel makes each playout from start to end, as it takes only microseconds."""
    worths, side = np.empty((len(moves), len(deals))), side_of(view, view.to_act)
    trial, results = np.empty(1, TABLE)[0], np.empty((MAX_SEATS, STRAINS + 2, MAX_SIDES), np.int8)
    for i in range(len(deals)):
        results.fill(NOT_PLAYED)
        for n in range(len(moves)):
            copy_into(deals[i], trial)
            apply(trial, moves[n])
            if view.phase == AUCTION:
                worths[n, i] = _worth_of_auction(weights, trial, side, barred, results)
            else:
                worths[n, i] = _worth_of_play(weights, trial, side, stake, space)
    return worths


@large_kernel
def _finish(weights: WeightsRecord, table: Table) -> None:
    while table.phase != OVER:
        apply(table, club_move(weights, table, 0))


@kernel
def defends_open_misere(view: Table) -> bool:
    return view.phase == PLAY and view.contract == OPEN_MISERE and view.to_act != view.declarer


@large_kernel
def stake_in_search(view: Table) -> float:
    """How much the seat to act gains if search finds that a contract which failed in the playout can be made."""
    if defends_open_misere(view):
        faith = FAITH_IN_OPEN_MISERE
    elif view.phase == PLAY and HAND_SIZE - view.tricks_played <= ENDING:
        faith = FAITH_IN_ENDINGS
    else:
        return 0.0
    bidders, value = side_of(view, view.declarer), value_of(view, view.contract)
    return faith * (worth_after(view, bidders, value, 0.0) - worth_after(view, bidders, -value, 0.0))


@large_kernel
def _worth_of_play(weights: WeightsRecord, table: Table, side: int, stake: float, space: Workspace) -> float:
    verdict = solve(table, space, SEARCH_MOVES) if stake else UNKNOWN
    _finish(weights, table)
    bidders = side_of(table, table.declarer)
    tricks = 0 if is_misere(table) else table.tricks[bidders] * (1 if side == bidders else -1)
    worth = worth_now(table, side) + POINTS_FOR_A_TRICK * tricks * worth_of_a_point(table)
    return worth if verdict == UNKNOWN else worth + stake * (int(verdict == SAFE) - int(table.made))


@large_kernel
def _worth_of_auction(weights: WeightsRecord, table: Table, side: int, barred: int, results: Results) -> float:
    """`club` plays a strain alike at any level, so `results` lets the calls share their playouts."""
    while table.phase == AUCTION:
        apply(table, club_move(weights, table, barred if side_of(table, table.to_act) == side else 0))
    contract = table.contract
    if contract != NO_BID:
        kind = STRAIN[contract] if LEVEL[contract] else STRAINS + (contract == OPEN_MISERE)
        if results[table.declarer, kind, 0] == NOT_PLAYED:
            _finish(weights, table)
            for each in range(MAX_SIDES):
                results[table.declarer, kind, each] = table.tricks[each]
        else:
            for each in range(MAX_SIDES):
                table.tricks[each] = results[table.declarer, kind, each]
            score_hand(table)
    return worth_now(table, side)
