"""The double-dummy solver: what a hand comes to with every card face up, and best play on both sides.

It has two searches. `tricks` counts a contract's tricks, on a board of its own that is built for speed. `misere` asks
only whether a contract can be set, and plays by the game's own rules, which in misère have many house options.
"""

import itertools
from collections.abc import Callable

import numpy as np

from fh_agents.solver import misere
from fh_agents.solver.tricks.alpha_beta import final_tricks, most_tricks
from fh_agents.solver.tricks.board import new_board
from fh_agents.solver.tricks.memory import forget
from fh_env.core.arrays import as_tables, take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.table import Table, is_misere
from fh_env.errors import FhError
from fh_env.game import Game
from fh_env.position import Phase


class SolverError(FhError, ValueError):
    """The solver was given a position with no card to solve for."""


def solve(game: Game) -> dict[str, int]:
    """Return, for each legal card, the tricks that the declarer's side ends with if all play perfectly from there.

    In misère that is 0, or 1 if it is set. With three seats the defenders play as a team. A discard is valued with the
    best of the discards that may follow, which is far slower than a card: a kitty of five has 3,003 discards.
    """
    if not isinstance(game, Game):
        raise SolverError(f"the solver needs every card, so give it a Game, not a {type(game).__name__}")
    if game.is_over:
        raise SolverError("the hand is over")
    if game.phase is Phase.AUCTION:
        raise SolverError("there is no contract to solve until the auction ends")
    if game.phase is Phase.DISCARD:
        return _solve_misere_discards(game) if is_misere(game.table) else _solve_discards(game)
    tricks = tricks_after(game.table, np.array(game.legal_actions))
    return dict(zip(game.legal_moves, tricks.tolist(), strict=True))


def tricks_after(table: Table, actions: Indices) -> Indices:
    """Return what `solve` does, for some legal plays at a full table."""
    if not is_misere(table):
        return final_tricks(table, actions, new_board())
    lines = take(as_tables(table), np.zeros(len(actions), np.int64))
    apply_at(lines, np.arange(len(lines)), actions)
    return misere.can_be_set(lines).astype(np.int64)


def _solve_discards(game: Game) -> dict[str, int]:
    board = new_board()
    forget(board)
    return _best_with_each_card(game, lambda table, at_least: most_tricks(table, at_least, board))


def _solve_misere_discards(game: Game) -> dict[str, int]:
    space = misere.new_workspace(misere.MEMORY_BITS)

    def safety(table: Table, at_least: int) -> int:
        return at_least or int(misere.solve(table, space, misere.NO_LIMIT) == misere.SAFE)

    return {card: 1 - is_safe for card, is_safe in _best_with_each_card(game, safety).items()}


def _best_with_each_card(game: Game, merit_of: Callable[[Table, int], int]) -> dict[str, int]:
    """Return, for each card, the merit of the best discard that has it.

    `merit_of` is told the least that is known of the discard's cards, and need only say whether it betters that.
    """
    merits = dict.fromkeys(game.legal_moves, 0)
    to_discard = game.rules.kitty_size - len(game.discards)
    for cards in itertools.combinations(reversed(game.legal_moves), to_discard):
        line = game.copy()
        for card in cards:
            line.step(card)
        merit = merit_of(line.table, min(merits[card] for card in cards))
        for card in cards:
            merits[card] = max(merits[card], merit)
    return merits
