"""The search, which asks one question at a time: can the declarer's side be sure of so many more tricks?"""

import numpy as np

from fh_agents.solver.tricks.board import LOOSE_JOKER, Board, Ply, lay_out, make, move_for, suit_of, take_back
from fh_agents.solver.tricks.memory import NO, OPEN, YES, forget, recall, remember
from fh_agents.solver.tricks.ordering import equals_below, list_moves
from fh_agents.solver.tricks.sure_tricks import cashable, trump_tricks
from fh_env.core.batched import Indices
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.table import Table, side_of


@large_kernel
def final_tricks(table: Table, actions: Indices, board: Board) -> Indices:
    """Return the tricks that the declarer's side ends with after each of these legal plays.

    Each search starts from the last one's answer, and with its memory.
    """
    lay_out(table, board)
    forget(board)
    root = board.plies[0]
    tricks_left = HAND_SIZE - table.tricks_played
    guess = (2 * tricks_left + 2) // 3
    tricks = np.empty(len(actions), np.int64)
    for n in range(len(actions)):
        root.move = move_for(actions[n], table.trumps)
        at_least = 0
        at_most = tricks_left
        while at_least < at_most:
            root.need = min(max(guess, at_least + 1), at_most)
            if _reaches(board):
                at_least = root.need
                guess = at_least
            else:
                at_most = root.need - 1
                guess = at_most
        tricks[n] = table.tricks[side_of(table, table.declarer)] + at_least
    return tricks


@large_kernel
def most_tricks(table: Table, at_least: int, board: Board) -> int:
    """Return the tricks that a declarer who is to make the first lead takes, or `at_least` if that is no fewer.

    The board's memory is kept, as it serves every discard of a hand.
    """
    lay_out(table, board)
    root = board.plies[0]
    leads = legal_plays(table)
    while leads and at_least < HAND_SIZE:
        root.move = move_for(lowest(leads), table.trumps)
        root.need = at_least + 1
        if _reaches(board):
            at_least += 1
        else:
            leads &= leads - 1
    return at_least


@kernel
def _reaches(board: Board) -> bool:
    """Say whether the declarer's side takes the tricks that the first ply needs, after that ply's move."""
    root = board.plies[0]
    make(board, root, board.plies[1])
    reaches = _search(board)
    take_back(board, root)
    return reaches


@large_kernel
def _search(board: Board) -> bool:
    """Search depth first from the second ply, with a stack of its own because Numba cannot cache recursion."""
    depth = 0
    answer = OPEN
    while True:
        if answer == OPEN:
            # Go down, into the position that the last move made.
            depth += 1
            ply = board.plies[depth]
            answer = _at_a_glance(board, ply)
            if answer != OPEN:
                continue
            list_moves(board, ply)
        elif depth == 1:
            return answer == YES
        else:
            # Go up, with the answer to this ply's move.
            depth -= 1
            ply = board.plies[depth]
            take_back(board, ply)
            ranks = board.plies[depth + 1].ranks | ply.deciding_card
            suits_the_mover = answer == board.declares[ply.seat]
            if suits_the_mover:
                ply.ranks = ranks
                ply.killer = ply.move
                _settle(board, ply, answer)
                continue
            _note_failure(board, ply, ranks)

        if _next_move(ply):
            make(board, ply, board.plies[depth + 1])
            answer = OPEN
        else:
            _keep_equals_together(board, ply)
            _settle(board, ply, answer)


@kernel
def _at_a_glance(board: Board, ply: Ply) -> int:
    """Return the answer at the start of a trick if sure tricks or the memory give it, and otherwise `OPEN`."""
    ply.ranks = 0
    if ply.trick:
        return OPEN
    leader = ply.seat
    tricks_left = count(board.hands[leader])
    if ply.need <= 0:
        return YES
    if ply.need > tricks_left:
        return NO
    if tricks_left == 1:
        return OPEN

    if board.declares[leader]:
        leader_wants = ply.need
        if_leader_succeeds = YES
        if_leader_fails = NO
    else:
        leader_wants = tricks_left - ply.need + 1
        if_leader_succeeds = NO
        if_leader_fails = YES
    opponent = board.left[leader]
    if opponent == board.ally[leader]:
        opponent = board.left[opponent]

    is_sure, ply.ranks = trump_tricks(board, opponent, tricks_left - leader_wants + 1)
    if is_sure:
        return if_leader_fails
    is_sure, ply.ranks = trump_tricks(board, leader, leader_wants)
    if not is_sure:
        is_sure, ply.ranks = cashable(board, leader, leader_wants)
    if is_sure:
        return if_leader_succeeds
    ply.ranks = 0
    return recall(board, ply)


@kernel
def _note_failure(board: Board, ply: Ply, ranks: int) -> None:
    """If the card was below all in its suit that mattered, so are the other small ones, and they will fail alike."""
    ply.ranks |= ranks
    if ply.move <= LOOSE_JOKER:
        suit = suit_of(board, ply.move)
        deciding = ranks & suit
        lowest_deciding = deciding & -deciding
        small = suit & (lowest_deciding - 1)
        if has(small, ply.move):
            ply.hopeless |= small


@kernel
def _next_move(ply: Ply) -> bool:
    """Set the ply's move to the next that is worth trying, and say whether there was one."""
    while ply.tried < ply.move_count:
        ply.move = ply.moves[ply.tried]
        ply.tried += 1
        if ply.move > LOOSE_JOKER or not has(ply.hopeless, ply.move):
            return True
    return False


@kernel
def _keep_equals_together(board: Board, ply: Ply) -> None:
    """Only one of any equals was tried, so the answer holds only where they are equals too."""
    for n in range(ply.move_count):
        if ply.moves[n] <= LOOSE_JOKER:
            equals = equals_below(board, ply, ply.moves[n])
            if ply.ranks & equals:
                ply.ranks |= equals


@kernel
def _settle(board: Board, ply: Ply, answer: int) -> None:
    if not ply.trick and count(board.hands[ply.seat]) > 1:
        remember(board, ply, answer)
