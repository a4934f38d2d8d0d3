"""What the trained model adds: hints during a hand, and second opinions after it. Both see only one seat's view."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import fh_agents
from fh_agents.styles import is_natural
from fh_env import Game, Phase, View
from fh_env.notation.names import SOUTH
from fh_env.records import Record, dumps
from fh_eval.stats import mean_of
from fh_play.coach import reasons
from fh_play.coach.advice import Advice, chances_of_bids, check_turn_of, discard_options, move_options
from fh_play.coach.forecasts import Forecast
from fh_play.errors import Busy

HINTER, REVIEWER = "expert", "master"
HINTS_SHOWN = 3
LEAST_SHARE = 0.05
MAX_REVIEWS = 4  # Under way or waiting.
REVIEWS_KEPT = 200
_GLANCE = 0.05  # Seconds between looks at whether a waiting review is still wanted.
CLEARLY_BETTER = 10
"""The fewest points that a review remarks on. The gain must also be more than its 95% margin of error."""


class Hint(NamedTuple):
    move: str
    share: float | None
    """How often the model would choose it, among natural moves. None for a whole discard."""


class Remark(NamedTuple):
    at: int
    """Where among the hand's moves."""
    played: str
    better: str
    gain: float
    error: float
    keep: tuple[str, ...] = ()
    throw: tuple[str, ...] = ()
    """A discard is judged whole: these are all the cards to exchange, of which `played` and `better` are the first."""


class Coach:
    def __init__(self) -> None:
        self._agents: dict[str, Any] = {}
        self._busy = {HINTER: threading.Lock(), REVIEWER: threading.Lock()}
        self._queue = threading.Semaphore(MAX_REVIEWS)
        self._reviewed: dict[tuple[str, int], list[Remark]] = {}

    def hints(self, view: View) -> list[Hint]:
        if view.phase is Phase.DISCARD:
            return [Hint(card, None) for card in self._discard(view)]
        best, *others = (Hint(move, share) for move, share in self._shares(view).items())
        return [best, *(hint for hint in others if (hint.share or 0) >= LEAST_SHARE)][:HINTS_SHOWN]

    def reason(self, view: View, hints: list[Hint]) -> str:
        """For the first of the hints, or for the whole discard."""
        moves = [hint.move for hint in (hints if view.phase is Phase.DISCARD else hints[:1])]
        return reasons.reason(view, moves, self._forecast(view).chance)

    def advice(self, view: View, abandoned: threading.Event | None = None) -> Advice:
        """A hint, with the estimates behind it. It waits its turn with the reviews."""
        check_turn_of(view)
        with self._turn_to_review(abandoned or threading.Event()):
            forecast = self._forecast(view)
            if view.phase is Phase.DISCARD:
                options = discard_options(forecast, self._discards(view))
            else:
                shares = self._shares(view)
                options = move_options(
                    self._agent(REVIEWER).estimates(view, include=list(shares)[:HINTS_SHOWN]), shares
                )
            reason = reasons.reason(view, options[0].moves, forecast.chance)
            ranked = sorted(options, key=lambda option: -option.points)
            return Advice(options[0].moves, reason, ranked, chances_of_bids(view, forecast))

    def remarks(self, record: Record, abandoned: threading.Event | None = None, seat: int = SOUTH) -> list[Remark]:
        """The seat's decisions in a hand where the model expects to have done clearly better.

        Hands are reviewed one at a time. The work is dropped as soon as `abandoned` is set.
        """
        key, abandoned = (dumps([record]), seat), abandoned or threading.Event()
        if (known := self._reviewed.get(key)) is not None:
            return known
        with self._turn_to_review(abandoned):
            if key not in self._reviewed:
                self._reviewed[key] = self._review(record, seat, abandoned)
                if len(self._reviewed) > REVIEWS_KEPT:
                    del self._reviewed[next(iter(self._reviewed))]
            return self._reviewed[key]

    @contextlib.contextmanager
    def _turn_to_review(self, abandoned: threading.Event) -> Iterator[None]:
        if not self._queue.acquire(timeout=4 * _GLANCE):  # Long enough for abandoned reviews to leave.
            raise Busy(f"{MAX_REVIEWS} hands are being reviewed already: try again shortly")
        with contextlib.ExitStack() as stack:
            stack.callback(self._queue.release)
            while not self._busy[REVIEWER].acquire(timeout=_GLANCE):
                _check(abandoned)
            stack.callback(self._busy[REVIEWER].release)
            yield

    def _review(self, record: Record, seat: int, abandoned: threading.Event) -> list[Remark]:
        game, remarks = record.replay(0), []
        for index, move in enumerate(record.moves):
            if game.to_act == seat and len(game.legal_actions) > 1:
                _check(abandoned)
                if game.phase is not Phase.DISCARD:
                    remarks += self._remark(index, game, move)
                elif not game.discards and index + game.rules.kitty_size <= len(record.moves):
                    remarks += self._remark_on_discard(index, game.view(), record)
            game.step(move)
        return remarks

    def _remark(self, index: int, game: Game, played: str) -> list[Remark]:
        estimates = self._agent(REVIEWER).estimates(game.view(), include=[played], for_the_match=True)
        better = max(estimates, key=lambda move: estimates[move].points)
        gain, error = estimates[better].points - estimates[played].points, estimates[played].error
        return _if_clear(Remark(index, played, better, float(gain), float(error)))

    def _remark_on_discard(self, index: int, view: View, record: Record) -> list[Remark]:
        """The cards thrown, in whatever order, against those that a hint would have thrown."""
        thrown, advised = record.moves[index : index + view.rules.kitty_size], self._discard(view)
        keep = tuple(card for card in view.hand if card in thrown and card not in advised)
        throw = tuple(card for card in view.hand if card in advised and card not in thrown)
        if not keep:
            return []
        forecast = self._forecast(view)
        gain = mean_of(forecast.points(sorted(advised)) - forecast.points(sorted(thrown)))
        return _if_clear(Remark(index + thrown.index(keep[0]), keep[0], throw[0], gain.mean, gain.error, keep, throw))

    def _forecast(self, view: View) -> Forecast:
        with self._busy[HINTER]:
            return Forecast(view, self._agent(HINTER))

    def _discard(self, view: View) -> list[str]:
        return self._discards(view)[0]

    def _discards(self, view: View) -> list[list[str]]:
        """The model's own, and then the same with its next choices for the last card."""
        imagined, cards = view.sample(0), list[str]()
        for _ in range(view.rules.kitty_size - len(view.discards) - 1):
            cards.append(next(iter(self._preferences(imagined.view()))))
            imagined.step(cards[-1])
        lasts = [card for card, share in self._preferences(imagined.view()).items() if share]
        return [[*cards, last] for last in lasts[:HINTS_SHOWN]]

    def _shares(self, view: View) -> dict[str, float]:
        """Among the natural moves, best first."""
        natural = {move: share for move, share in self._preferences(view).items() if is_natural(view, move)}
        total = sum(natural.values())
        return {move: share / total for move, share in natural.items()}

    def _preferences(self, view: View) -> dict[str, float]:
        with self._busy[HINTER]:
            return self._agent(HINTER).preferences(view)

    def _agent(self, name: str) -> Any:
        if name not in self._agents:
            self._agents[name] = fh_agents.load(name, seed=0)
        return self._agents[name]


def _if_clear(remark: Remark) -> list[Remark]:
    return [remark] if remark.gain >= CLEARLY_BETTER and remark.gain > remark.error else []


def _check(abandoned: threading.Event) -> None:
    if abandoned.is_set():
        raise Busy("nobody is waiting for this review")
