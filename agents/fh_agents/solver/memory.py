"""The transposition table, by partition search: an answer holds wherever the cards that matter lie the same.

Positions are alike if each hand has the same length in each suit, and the same seats hold the cards down to the lowest
whose rank decided a trick. Ranks are relative, so cards that have been played leave no gap.
"""

from typing import Any

import numpy as np

from fh_agents.solver.board import BUCKETS, ENTRIES, Board, Ply, in_play
from fh_env.core.cards import SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import deposit, extract
from fh_env.core.table import MAX_SEATS, NOBODY

NO, YES, OPEN = range(3)
_AT_LEAST, _AT_MOST, _LEADER, _JOKER_LIMITS = range(4)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - BUCKETS.bit_length() + 1)


@kernel
def forget(board: Board) -> None:
    board.buckets[:] = NOBODY
    board.entry_count = 0


@kernel
def _lengths(hand: int) -> int:
    """Each suit's, in the low four of its sixteen bits."""
    hand -= hand >> 1 & 0x5555555555555555
    hand = (hand & 0x3333333333333333) + (hand >> 2 & 0x3333333333333333)
    hand = (hand + (hand >> 4)) & 0x0F0F0F0F0F0F0F0F
    return (hand + (hand >> 8)) & 0x000F000F000F000F


@kernel
def _leader_and_joker(board: Board, ply: Ply) -> tuple[int, np.int8]:
    """Who leads and who holds a loose Joker; and what limits its lead."""
    seats: int = ply.seat
    limits: Any = 0
    for seat in range(MAX_SEATS * (board.loose_joker != 0)):
        if board.hands[seat] & board.loose_joker:
            seats |= seat + 1 << 2
            limits = ply.voids * (board.joker_leads_new_suit or not board.joker_free)
            limits |= ply.suits_led * board.joker_leads_new_suit << SUITS
    return seats, np.int8(limits)


@kernel
def recall(board: Board, ply: Ply) -> int:
    """At the start of a trick. It leaves in `ply` what `remember` will need."""
    hands, live, shape = board.hands, in_play(board), 0
    for seat in range(MAX_SEATS):
        shape |= _lengths(hands[seat]) << 4 * seat
    leader, limits = _leader_and_joker(board, ply)
    low, high = extract(hands[1] | hands[3], live), extract(hands[2] | hands[3], live)
    ply.shape, ply.owners_low, ply.owners_high = shape, low, high
    ply.bucket = (np.uint64(shape) * _MIX + np.uint64(leader | limits << 5)) * _MIX >> _SHIFT
    at = board.buckets[ply.bucket]
    while at != NOBODY:
        entry = board.entries[at]
        if not (entry.owners_low ^ low | entry.owners_high ^ high) & entry.ranks and entry.shape == shape:
            facts = entry.facts
            is_known = facts[_AT_LEAST] >= ply.need or facts[_AT_MOST] < ply.need
            if is_known and facts[_LEADER] == leader and facts[_JOKER_LIMITS] == limits:
                ply.ranks = deposit(entry.ranks, live)
                return YES if facts[_AT_LEAST] >= ply.need else NO
        at = entry.next
    return OPEN


@kernel
def remember(board: Board, ply: Ply, answer: int) -> None:
    """When the table is full it starts again, which bounds the memory."""
    if board.entry_count == ENTRIES:
        forget(board)
    entry, ranks = board.entries[board.entry_count], 0
    for suit in range(SUITS):
        deciding = ply.ranks & board.suits[suit]
        ranks |= board.suits[suit] & -(deciding & -deciding)
    entry.shape, entry.owners_low, entry.owners_high = ply.shape, ply.owners_low, ply.owners_high
    entry.ranks = extract(ranks, in_play(board))
    entry.facts[_AT_LEAST], entry.facts[_AT_MOST] = (ply.need, 127) if answer == YES else (0, ply.need - 1)
    entry.facts[_LEADER], entry.facts[_JOKER_LIMITS] = _leader_and_joker(board, ply)
    entry.next, board.buckets[ply.bucket] = board.buckets[ply.bucket], board.entry_count
    board.entry_count += 1
