"""The review's better moves: where a seat should have chosen otherwise, judged only by what it could know."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from fh_env import Phase, View
from fh_env.records import Record
from fh_play.coach.analysis import Analysis
from fh_play.coach.sense import equals
from fh_play.coach.waiting import stop_if_abandoned

CLEARLY_BETTER = 10
"""The fewest points that a review remarks on. The gain must also be more than its 95% margin of error."""


class Remark(NamedTuple):
    """A decision, and the advised move, which is expected to have done better."""

    at: int
    """The decision's place among the hand's moves, counted from 0."""
    played: str
    better: str
    gain: float
    """The points that the better move is expected to gain."""
    error: float
    """The gain's 95% margin of error."""
    keep: tuple[str, ...] = ()
    """A discard is judged whole. These are the cards that it should have kept, and `played` is the first."""
    throw: tuple[str, ...] = ()
    """These are the cards that a discard should have thrown in their place, and `better` is the first."""

    @property
    def is_clear(self) -> bool:
        """Whether the gain is large enough, and sure enough, to be worth telling."""
        return self.gain >= CLEARLY_BETTER and self.gain > self.error


def find_remarks(
    record: Record, seat: int, analyse: Callable[[View], Analysis], abandoned: threading.Event
) -> list[Remark]:
    """Return the seat's decisions in a hand where the advice was clearly better.

    This analyses every decision, so it takes seconds. It raises `Busy` at the next one once `abandoned` is set.
    """
    game = record.replay(0)
    remarks = []
    for index, move in enumerate(record.moves):
        line = _line_at(game.view(), record.moves[index:]) if game.to_act == seat else ()
        if line:
            stop_if_abandoned(abandoned)
            remark = _remark_on(game.view(), index, line, analyse(game.view()))
            if remark is not None and remark.is_clear:
                remarks.append(remark)
        game.step(move)
    return remarks


def _line_at(view: View, moves: tuple[str, ...]) -> tuple[str, ...]:
    """Return the decision that these moves begin with, or nothing. Only a whole discard counts, at its first card."""
    if view.phase is Phase.DISCARD:
        size = view.rules.kitty_size
        return moves[:size] if not view.discards and len(moves) >= size else ()
    alike = equals(view, moves[0]) if view.phase is Phase.PLAY else moves[:1]
    return () if set(view.legal_moves) <= set(alike) else moves[:1]


def _remark_on(view: View, index: int, line: tuple[str, ...], analysis: Analysis) -> Remark | None:
    advised = analysis.advice.options[0]
    if set(line) == set(advised.moves):
        return None
    if view.phase is not Phase.DISCARD:
        played = analysis.option_for(line)
        return Remark(index, line[0], advised.moves[0], advised.points - played.points, played.error)

    # The order in which the cards were picked must make no difference.
    played = analysis.option_for(tuple(card for card in view.hand if card in line))
    keep = tuple(card for card in played.moves if card not in advised.moves)
    throw = tuple(card for card in advised.moves if card not in line)
    gain = advised.points - played.points
    return Remark(index + line.index(keep[0]), keep[0], throw[0], gain, played.error, keep, throw)
