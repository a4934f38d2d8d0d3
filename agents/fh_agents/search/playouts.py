"""Playouts: take some deals, try each of some moves on all of them, play on, and value what comes of it.

Each part is the caller's choice. A sampler gives the deals, some `Players` finish them, and an equity values the ends.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equity import Equity
from fh_env import ACTIONS, IllegalMoveError, Rules, View
from fh_env.agent import Player
from fh_env.core.arrays import take
from fh_env.core.batched import Indices, apply_at
from fh_env.core.bids import PASS
from fh_env.core.episode import Episode
from fh_env.core.table import AUCTION, Tables
from fh_env.matches import play_hands, seats_in_turn
from fh_env.notation.names import action_index
from fh_env.playout import play_out

__all__ = ["in_every_seat", "once_all_pass", "to_the_end_of_the_match", "try_moves"]

Sampler = Callable[[View, int, np.random.Generator], Tables]
"""A function that deals so many whole games that agree with a view."""

Players = Callable[[Rules, Tables], None]
"""A function that plays every table on to its end, in place."""

Move = int | np.integer[Any] | str
Lines = Sequence[Move | Sequence[Move]] | Indices
"""What to try. Each is a move, or several in a row, such as the cards of a discard."""

Results = NDArray[np.floating[Any]]
"""What each line came to on each deal, as `[line, deal]`."""


def try_moves(rules: Rules, deals: Tables, lines: Lines, players: Players, equity: Equity) -> Results:
    """Try each line on every deal, and return as `[line, deal]` what it comes to for the side that is to act.

    A line is a move, by name or by index, or a sequence of them. All the lines meet the same deals, so that the luck
    cancels in their differences. The deals themselves do not change.
    """
    tables = branches(deals, lines)
    players(rules, tables)
    sides = deals["to_act"].astype(np.int64) % rules.sides
    return equity(tables, np.tile(sides, len(lines))).reshape(len(lines), len(deals))


def branches(deals: Tables, lines: Lines) -> Tables:
    """Return a copy of every deal after the first line, then of every deal after the second, and so on."""
    tables = take(deals, np.tile(np.arange(len(deals)), len(lines)))
    for number, line in enumerate(lines):
        where = np.arange(number * len(deals), (number + 1) * len(deals))
        moves = [line] if isinstance(line, int | np.integer | str) else line
        for move in moves:
            action = action_index(move)
            if apply_at(tables, where, np.full(len(deals), action)) >= 0:
                raise IllegalMoveError(f"{ACTIONS[action]} is not legal in every one of the deals")
    return tables


def in_every_seat(player: Player) -> Players:
    """Return the players who finish each hand with one agent in all the seats, each deciding from its own view."""

    def finish(rules: Rules, tables: Tables) -> None:
        play_out(player, rules, tables)

    return finish


def to_the_end_of_the_match(player: Player) -> Players:
    """Return the players who go on from hand to hand, with one agent in all the seats, until each match is won."""

    def finish(rules: Rules, tables: Tables) -> None:
        seats = seats_in_turn(1, rules, len(tables))
        for places, ends in play_hands([player], rules, tables.copy(), seats, Episode.of("match")):
            tables[places] = ends

    return finish


def once_all_pass(players: Players) -> Players:
    """Return players who pass to the end of the auction, so that the standing bid wins it, and then play as these."""

    def finish(rules: Rules, tables: Tables) -> None:
        while (tables["phase"] == AUCTION).any():
            bidding = np.flatnonzero(tables["phase"] == AUCTION)
            apply_at(tables, bidding, np.full(len(bidding), PASS))
        players(rules, tables)

    return finish
