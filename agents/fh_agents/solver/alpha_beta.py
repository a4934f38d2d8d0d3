"""The search asks one question at a time: can the declarer's side be sure of so many more tricks?"""

import numpy as np

from fh_agents.solver.board import LOOSE_JOKER, Board, Ply, lay_out, make, move_for, suit_of, take_back
from fh_agents.solver.memory import NO, OPEN, YES, forget, recall, remember
from fh_agents.solver.ordering import equals_below, list_moves
from fh_agents.solver.sure_tricks import cashable, trump_tricks
from fh_env.core.batched import Indices
from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import HAND_SIZE
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import legal_plays
from fh_env.core.table import Table, side_of


@large_kernel
def final_tricks(table: Table, actions: Indices, board: Board) -> Indices:
    """After each of these legal plays. Each search starts from the last one's answer, and with its memory."""
    lay_out(table, board)
    forget(board)
    root, left = board.plies[0], HAND_SIZE - table.tricks_played
    tricks, guess = np.empty(len(actions), np.int64), (2 * left + 2) // 3
    for n in range(len(actions)):
        root.move, at_least, at_most = move_for(actions[n], table.trumps), 0, left
        while at_least < at_most:
            root.need = min(max(guess, at_least + 1), at_most)
            make(board, root, board.plies[1])
            if _reaches(board):
                at_least = guess = root.need
            else:
                at_most = guess = root.need - 1
            take_back(board, root)
        tricks[n] = table.tricks[side_of(table, table.declarer)] + at_least
    return tricks


@large_kernel
def most_tricks(table: Table, at_least: int, board: Board) -> int:
    """That a declarer takes from the first lead, if more than `at_least`. The memory serves every discard of a hand."""
    lay_out(table, board)
    root, leads = board.plies[0], legal_plays(table)
    while leads and at_least < HAND_SIZE:
        root.move, root.need = move_for(lowest(leads), table.trumps), at_least + 1
        make(board, root, board.plies[1])
        if _reaches(board):
            at_least += 1
        else:
            leads &= leads - 1
        take_back(board, root)
    return at_least


@large_kernel
def _reaches(board: Board) -> bool:
    """Depth first from the second ply, with a stack of its own because Numba cannot cache recursion."""
    depth, answer = 0, OPEN
    while True:
        if answer == OPEN:
            depth += 1
            ply = board.plies[depth]
            answer = _at_a_glance(board, ply)
            if answer != OPEN:
                continue
            list_moves(board, ply)
        elif depth == 1:
            return answer == YES
        else:
            depth -= 1
            ply = board.plies[depth]
            take_back(board, ply)
            ranks = board.plies[depth + 1].ranks | ply.deciding_card
            if answer == board.declares[ply.seat]:
                ply.ranks, ply.killer = ranks, ply.move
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
    ply.ranks = 0
    if ply.trick:
        return OPEN
    leader, left = ply.seat, count(board.hands[ply.seat])
    if not 0 < ply.need <= left:
        return YES if ply.need <= 0 else NO
    if left == 1:
        return OPEN
    declares = board.declares[leader]
    wanted = ply.need if declares else left - ply.need + 1
    opponent = board.left[leader] if board.left[leader] != board.ally[leader] else board.left[board.ally[leader]]
    can, ply.ranks = trump_tricks(board, opponent, left - wanted + 1)
    if can:
        return 1 - declares
    can, ply.ranks = trump_tricks(board, leader, wanted)
    if not can:
        can, ply.ranks = cashable(board, leader, wanted)
    if can:
        return declares
    ply.ranks = 0
    return recall(board, ply)


@kernel
def _note_failure(board: Board, ply: Ply, ranks: int) -> None:
    """If the card was below all in its suit that mattered, so are the other small ones, and they will fail alike."""
    ply.ranks |= ranks
    if ply.move <= LOOSE_JOKER:
        suit = suit_of(board, ply.move)
        small = suit & (ranks & suit & -(ranks & suit)) - 1
        ply.hopeless |= small if has(small, ply.move) else 0


@kernel
def _next_move(ply: Ply) -> bool:
    while ply.tried < ply.move_count:
        ply.move = ply.moves[ply.tried]
        ply.tried += 1
        if ply.move > LOOSE_JOKER or not has(ply.hopeless, ply.move):
            return True
    return False


@kernel
def _keep_equals_together(board: Board, ply: Ply) -> None:
    """Only one of them was tried, so the answer holds only where they are equals too."""
    for n in range(ply.move_count):
        if ply.moves[n] <= LOOSE_JOKER:
            equals = equals_below(board, ply, ply.moves[n])
            ply.ranks |= equals if ply.ranks & equals else 0


@kernel
def _settle(board: Board, ply: Ply, answer: int) -> None:
    if not ply.trick and count(board.hands[ply.seat]) > 1:
        remember(board, ply, answer)
