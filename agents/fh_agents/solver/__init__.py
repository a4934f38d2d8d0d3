"""The double-dummy solver: what a hand comes to with every card face up, and best play on both sides."""

import itertools

import numpy as np

from fh_agents.solver import misere
from fh_agents.solver.alpha_beta import final_tricks, most_tricks
from fh_agents.solver.board import new_board
from fh_agents.solver.memory import forget
from fh_env.core.arrays import as_tables, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.table import Table, is_misere
from fh_env.errors import FhError
from fh_env.game import Game
from fh_env.position import Phase

_NO_LIMIT = 2**62


class SolverError(FhError, ValueError):
    """A position with no card to solve for."""


def solve(game: Game) -> dict[str, int]:
    """For each legal card, the tricks that the declarer's side ends with. In misère that is 0, or 1 if it is set.

    A discard is valued with the best of the discards that may follow. With three seats the defenders play as a team.
    """
    if not isinstance(game, Game):
        raise SolverError(f"the solver needs every card, so give it a Game, not a {type(game).__name__}")
    if game.phase not in (Phase.DISCARD, Phase.PLAY):
        raise SolverError(
            "the hand is over" if game.is_over else "there is no contract to solve until the auction ends"
        )
    if game.phase is Phase.DISCARD:
        return _solve_discards(game)
    return dict(zip(game.legal_moves, tricks_after(game.table, np.array(game.legal_actions)).tolist(), strict=True))


def tricks_after(table: Table, actions: Indices) -> Indices:
    """As `solve`, for some legal plays at a full table."""
    if is_misere(table):
        lines, space = take(as_tables(table), np.zeros(len(actions), np.int64)), misere.new_workspace(16)
        apply_at(lines, np.arange(len(lines)), actions)
        return np.array([misere.solve(line, space, _NO_LIMIT) == misere.SET for line in lines], np.int64)
    return final_tricks(table, actions, new_board())


def _solve_discards(game: Game) -> dict[str, int]:
    """A kitty of five has 3,003 discards. Each is asked only whether it betters what is known of one of its cards."""
    is_for_tricks, board, space = game.tricks_needed is not None, new_board(), misere.new_workspace(16)
    forget(board)
    merits = dict.fromkeys(game.legal_moves, 0)  # Tricks, or 1 for a misère that is safe.
    for cards in itertools.combinations(reversed(merits), game.rules.kitty_size - len(game.discards)):
        line, merit = game.copy(), min(merits[card] for card in cards)
        for card in cards:
            line.step(card)
        if is_for_tricks:
            merit = most_tricks(line.table, merit, board)
        elif not merit:
            merit = int(misere.solve(line.table, space, _NO_LIMIT) == misere.SAFE)
        merits |= {card: merit for card in cards if merits[card] < merit}
    return merits if is_for_tricks else {card: 1 - merit for card, merit in merits.items()}
