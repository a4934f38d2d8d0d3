"""The coach, as the browser table and the commands use it. Whatever it says of a seat comes from that seat's view."""

import functools
import threading
from typing import cast

import fh_agents
from fh_agents.networks.tier import Tier
from fh_env import Phase, Rules, View, records
from fh_env.agent import notice_of
from fh_env.notation.names import SEAT_NAMES, SOUTH
from fh_env.records import Record
from fh_play.coach.advice import Advice
from fh_play.coach.analysis import Analysis
from fh_play.coach.reasons import reason
from fh_play.coach.remarks import Remark, find_remarks
from fh_play.coach.waiting import stop_if_abandoned
from fh_play.errors import BadRequest

NETWORK = "expert"
"""The tier whose network imagines the deals and plays them out."""
EFFORT = 1.0
ANALYSES_KEPT = 64
REVIEWS_KEPT = 200


class Coach:
    """Advice and reviews, which may be asked for from many threads.

    It remembers its latest analyses, so a hand that was played with hints is reviewed sooner. Where a method takes
    `abandoned`, setting that event drops the work.
    """

    def __init__(self) -> None:
        self._analysis = functools.lru_cache(ANALYSES_KEPT)(self._analyse)
        self._reviews: dict[tuple[str, int], list[Remark]] = {}
        self._reviews_lock = threading.Lock()

    @functools.cached_property
    def tier(self) -> Tier:
        """This is the agent whose network it asks, which is loaded when it is first needed."""
        return cast(Tier, fh_agents.load(NETWORK))

    def notice(self, rules: Rules) -> str | None:
        """Return a warning for the user, if these rules have options that the coach's network was not trained for."""
        return notice_of(self.tier, rules)

    def advice(self, view: View, abandoned: threading.Event | None = None) -> Advice:
        """Return the advice to the seat to act, with its reason and what each option is worth."""
        _check_turn_of(view)
        stop_if_abandoned(abandoned or threading.Event())
        if view.phase is Phase.DISCARD and view.discards:
            return self._rest_of_the_discard(view)
        return self._analysis(view).advice

    def remarks(self, record: Record, abandoned: threading.Event | None = None, seat: int = SOUTH) -> list[Remark]:
        """Return a seat's decisions in a hand where the advice was clearly better.

        This takes seconds, unless the hand is among the latest that have been reviewed.
        """
        key = (records.dumps([record]), seat)
        remarks = self._reviews.get(key)
        if remarks is None:
            remarks = find_remarks(record, seat, self._analysis, abandoned or threading.Event())
        with self._reviews_lock:
            self._reviews[key] = remarks
            if len(self._reviews) > REVIEWS_KEPT:
                oldest = next(iter(self._reviews))
                del self._reviews[oldest]
        return remarks

    def _analyse(self, view: View) -> Analysis:
        return Analysis(view, self.tier, EFFORT)

    def _rest_of_the_discard(self, view: View) -> Advice:
        """Keep to the discard that was advised at its first card, for as long as the seat has followed it."""
        at_the_first_card = Record.of(view.sample(0)).replay(len(view.calls)).view()
        whole = self._analysis(at_the_first_card).advice
        if not set(view.discards) <= set(whole.choice):
            return self._analysis(view).advice
        options = [
            option._replace(moves=tuple(card for card in option.moves if card not in view.discards))
            for option in whole.options
            if set(view.discards) <= set(option.moves)
        ]
        return Advice(options[0].moves, reason(view, options, {}), options, {})


def _check_turn_of(view: View) -> None:
    if not isinstance(view, View):
        raise BadRequest(f"advice is for one seat's view, such as game.view(), and not for a {type(view).__name__}")
    if view.to_act is None:
        raise BadRequest("the hand is over, so there is no move to advise on")
    if view.to_act != view.seat:
        raise BadRequest(f"it is {SEAT_NAMES[view.to_act]}'s turn: give every move up to {SEAT_NAMES[view.seat]}'s")
