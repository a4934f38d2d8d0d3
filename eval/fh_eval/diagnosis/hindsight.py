"""A hand's cards, judged double dummy."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import fh_agents
from fh_env import Game, Phase
from fh_env.records import Record


class SolvedPlay(NamedTuple):
    """A solved play is a card that was played, beside what each legal card was worth with every hand face up."""

    move: int
    """Its place among the hand's moves, from 0."""
    seat: int
    card: str
    tricks: dict[str, int]
    """The tricks that the declarer's side ends with, after each card that was legal."""
    best: list[str]
    cost: int
    """The tricks that the card gave away. In misère, 1 is the contract."""


def solved_plays(record: Record, wanted: Callable[[Game], bool] | None = None) -> Iterator[SolvedPlay]:
    """Solve each card of a hand, or only those played in the positions that `wanted` accepts."""
    game = record.replay(0)
    for move in record.moves:
        if game.phase is Phase.PLAY and (wanted is None or wanted(game)):
            yield solve_play(game, move)
        game.step(move)


def solve_play(game: Game, card: str) -> SolvedPlay:
    """Judge a card that the seat to act might play. Early in a hand this takes a few milliseconds."""
    view = game.view()
    tricks = fh_agents.solve(game)
    is_declaring = view.side == game.rules.side_of(game.declarer or 0)
    is_misere = game.tricks_needed is None
    wants_declarer_to_take_tricks = not is_declaring if is_misere else is_declaring
    ideal = max(tricks.values()) if wants_declarer_to_take_tricks else min(tricks.values())
    best = [other for other in tricks if tricks[other] == ideal]
    return SolvedPlay(len(game.moves), view.seat, card, tricks, best, abs(ideal - tricks[card]))
