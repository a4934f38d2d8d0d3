"""The coach, as the browser table and the commands use it. Whatever it says of a seat comes from that seat's view."""

import functools
import threading
from typing import cast

import fh_agents
from fh_agents.networks.searching import SearchingTier
from fh_env import Phase, Rules, View, records
from fh_env.agent import notice_of
from fh_env.notation.names import SOUTH
from fh_env.records import Record
from fh_play.coach import reasons
from fh_play.coach.advice import Advice, advise, check_turn_of
from fh_play.coach.hints import Hint, Hinter
from fh_play.coach.remarks import Remark, find_remarks
from fh_play.coach.waiting import ReviewQueue

REVIEWER = "master"
REVIEWS_KEPT = 200


class Coach:
    """Hints, advice and reviews, which may be asked for from many threads.

    Advice and reviews search, so they take their turns in a queue. A hint never waits for them. Where a method takes
    `abandoned`, setting that event drops the work.
    """

    def __init__(self) -> None:
        self._hinter = Hinter()
        self._queue = ReviewQueue()
        self._reviews: dict[tuple[str, int], list[Remark]] = {}

    @functools.cached_property
    def _searcher(self) -> SearchingTier:
        return cast(SearchingTier, fh_agents.load(REVIEWER, seed=0))

    def notice(self, rules: Rules) -> str | None:
        """Return a warning for the user, if these rules have options that the coach's network was not trained for."""
        return notice_of(self._hinter.tier, rules)

    def hints(self, view: View) -> list[Hint]:
        """Return the few moves that the network likes, best first, or all the cards that it would throw away."""
        return self._hinter.hints(view)

    def reason(self, view: View, hints: list[Hint]) -> str:
        """Give the reason for the first of some hints, or for the whole discard, with the contract's odds."""
        chosen = hints if view.phase is Phase.DISCARD else hints[:1]
        moves = [hint.move for hint in chosen]
        return reasons.reason(view, moves, self._hinter.forecast(view).chance)

    def advice(self, view: View, abandoned: threading.Event | None = None) -> Advice:
        """Return the hint for a position, with its reason and what the best few moves are worth."""
        check_turn_of(view)
        with self._queue.turn(abandoned or threading.Event()):
            return advise(view, self._hinter, self._searcher)

    def remarks(self, record: Record, abandoned: threading.Event | None = None, seat: int = SOUTH) -> list[Remark]:
        """Return a seat's decisions in a hand where another move was clearly better.

        This takes seconds, unless the hand is among the latest that have been reviewed.
        """
        abandoned = abandoned or threading.Event()
        key = (records.dumps([record]), seat)
        known = self._reviews.get(key)
        if known is not None:
            return known
        with self._queue.turn(abandoned):
            if key not in self._reviews:  # Another thread may have reviewed it while this one waited.
                self._reviews[key] = find_remarks(record, seat, self._searcher, self._hinter, abandoned)
            if len(self._reviews) > REVIEWS_KEPT:
                oldest = next(iter(self._reviews))
                del self._reviews[oldest]
            return self._reviews[key]
