"""The review's better moves: where a seat should have chosen otherwise, judged only by what it could know."""

import threading
from typing import NamedTuple

from fh_agents.networks.searching import SearchingTier
from fh_env import Phase, View
from fh_env.records import Record
from fh_eval.stats import mean_of
from fh_play.coach.hints import Hinter
from fh_play.coach.waiting import stop_if_abandoned

CLEARLY_BETTER = 10
"""The fewest points that a review remarks on. The gain must also be more than its 95% margin of error."""


class Remark(NamedTuple):
    """A decision, and the move that is expected to have done better."""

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
    record: Record, seat: int, searcher: SearchingTier, hinter: Hinter, abandoned: threading.Event
) -> list[Remark]:
    """Return the seat's decisions in a hand where another move was clearly better.

    This searches every decision, so it takes seconds. It raises `Busy` at the next one once `abandoned` is set.
    """
    game = record.replay(0)
    remarks = []
    for index, move in enumerate(record.moves):
        if game.to_act == seat and len(game.legal_actions) > 1:
            stop_if_abandoned(abandoned)
            if game.phase is Phase.DISCARD:
                remark = _on_discard(game.view(), index, record, hinter)
            else:
                remark = _on_move(game.view(), index, move, searcher)
            if remark is not None and remark.is_clear:
                remarks.append(remark)
        game.step(move)
    return remarks


def _on_move(view: View, index: int, played: str, searcher: SearchingTier) -> Remark:
    """Compare a call or a card with the search's best."""
    estimates = searcher.estimates(view, include=[played], for_the_match=True)
    better = max(estimates, key=lambda move: estimates[move].mean)
    gain = estimates[better].mean - estimates[played].mean
    return Remark(index, played, better, gain, estimates[played].error)


def _on_discard(view: View, index: int, record: Record, hinter: Hinter) -> Remark | None:
    """Compare the cards thrown, in whatever order, with a hint's. Only a whole discard is judged, at its first card."""
    kitty_size = view.rules.kitty_size
    thrown = record.moves[index : index + kitty_size]
    if view.discards or len(thrown) < kitty_size:
        return None
    advised = hinter.discards(view)[0]
    keep = tuple(card for card in view.hand if card in thrown and card not in advised)
    throw = tuple(card for card in view.hand if card in advised and card not in thrown)
    if not keep:
        return None
    with_advised, with_thrown = hinter.forecast(view).points([sorted(advised), sorted(thrown)])
    gain = mean_of(with_advised - with_thrown)
    return Remark(index + thrown.index(keep[0]), keep[0], throw[0], gain.mean, gain.error, keep, throw)
