"""The transposition table, by partition search: an answer holds wherever the cards that matter lie the same.

Positions are alike if each hand has the same length in each suit, and the same seats hold the cards down to the lowest
whose rank decided a trick. Ranks are relative, so cards that have been played leave no gap.
"""

import numpy as np

from fh_agents.solver.tricks.board import BUCKETS, ENTRIES, Board, Ply, in_play
from fh_env.core.cards import HAND_SIZE, SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.native.packing import deposit, extract
from fh_env.core.table import MAX_SEATS

NO, YES, OPEN = range(3)

_NO_ENTRY = -1
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - BUCKETS.bit_length() + 1)  # It leaves of a hash the top bits, which number a bucket.


@kernel
def forget(board: Board) -> None:
    """Empty the board's memory."""
    board.buckets[:] = _NO_ENTRY
    board.entry_count = 0


@kernel
def recall(board: Board, ply: Ply) -> int:
    """Return the remembered answer at the start of a trick, or `OPEN`. It leaves in `ply` what `remember` will need."""
    hands = board.hands
    live = in_play(board)
    shape = 0
    for seat in range(MAX_SEATS):
        shape |= _lengths(hands[seat]) << (4 * seat)
    owners_low = extract(hands[1] | hands[3], live)
    owners_high = extract(hands[2] | hands[3], live)
    leader, joker_limits = _leader_and_joker(board, ply)

    ply.shape = shape
    ply.owners_low = owners_low
    ply.owners_high = owners_high
    ply.bucket = ((np.uint64(shape) * _MIX + np.uint64(leader | (joker_limits << 5))) * _MIX) >> _SHIFT

    index = board.buckets[ply.bucket]
    while index != _NO_ENTRY:
        entry = board.entries[index]
        elsewhere = (entry.owners_low ^ owners_low) | (entry.owners_high ^ owners_high)
        if not elsewhere & entry.ranks and entry.shape == shape:
            is_known = entry.at_least >= ply.need or entry.at_most < ply.need
            if is_known and entry.leader == leader and entry.joker_limits == joker_limits:
                ply.ranks = deposit(entry.ranks, live)
                return YES if entry.at_least >= ply.need else NO
        index = entry.next
    return OPEN


@kernel
def remember(board: Board, ply: Ply, answer: int) -> None:
    """File the answer for a position that `recall` did not know. A full table starts again, which bounds its size."""
    if board.entry_count == ENTRIES:
        forget(board)
    ranks = 0
    for suit in range(SUITS):
        deciding = ply.ranks & board.suits[suit]
        lowest_deciding = deciding & -deciding
        ranks |= board.suits[suit] & -lowest_deciding  # That card and all above it.

    entry = board.entries[board.entry_count]
    entry.shape = ply.shape
    entry.owners_low = ply.owners_low
    entry.owners_high = ply.owners_high
    entry.ranks = extract(ranks, in_play(board))
    entry.at_least = ply.need if answer == YES else 0
    entry.at_most = HAND_SIZE if answer == YES else ply.need - 1
    entry.leader, entry.joker_limits = _leader_and_joker(board, ply)
    entry.next = board.buckets[ply.bucket]
    board.buckets[ply.bucket] = board.entry_count
    board.entry_count += 1


@kernel
def _lengths(hand: int) -> int:
    """Count each suit's cards, into the low four of its sixteen bits, by adding up ever wider fields."""
    hand -= (hand >> 1) & 0x5555555555555555
    hand = (hand & 0x3333333333333333) + ((hand >> 2) & 0x3333333333333333)
    hand = (hand + (hand >> 4)) & 0x0F0F0F0F0F0F0F0F
    return (hand + (hand >> 8)) & 0x000F000F000F000F


@kernel
def _leader_and_joker(board: Board, ply: Ply) -> tuple[int, np.int8]:
    """Return, as bits, who leads and who holds a loose Joker; and what limits the suits that it may be led as."""
    seats: int = ply.seat
    limits = 0
    if board.loose_joker:
        for seat in range(MAX_SEATS):
            if board.hands[seat] & board.loose_joker:
                seats |= (seat + 1) << 2
                if board.joker_leads_new_suit:
                    limits = ply.voids | (ply.suits_led << SUITS)
                elif not board.joker_free:
                    limits = ply.voids
    return seats, np.int8(limits)
