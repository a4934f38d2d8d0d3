"""Advice on a position: the hint, the best moves with their estimates, and the chance of each bid."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fh_agents.networks.searching import SearchingTier
from fh_env import Phase, View
from fh_env.notation.names import SEAT_NAMES
from fh_eval.stats import mean_of
from fh_play.coach import reasons
from fh_play.coach.forecasts import Forecast
from fh_play.coach.hints import HINTS_SHOWN, Hinter
from fh_play.errors import BadRequest


class Option(NamedTuple):
    """One thing that the seat might do, and what it is worth."""

    moves: tuple[str, ...]
    """A call, a card or the rest of a discard."""
    share: float | None
    """How often the network would choose it. This is None for a discard."""
    points: float
    """The side's expected net points from the hand."""
    error: float
    """The 95% margin of error of its difference from the best option."""


class Advice(NamedTuple):
    """All that the coach has to say about a position."""

    choice: tuple[str, ...]
    """The moves that a hint would suggest. They need not be the option with the most points."""
    reason: str
    options: list[Option]
    """The best few options, with the most points first."""
    chances: dict[str, float]
    """The chance of making each bid that could be the contract, if it wins the auction."""

    def to_dict(self) -> dict[str, Any]:
        """Return the advice as plain data, for JSON."""
        return {**self._asdict(), "options": [option._asdict() for option in self.options]}


def check_turn_of(view: View) -> None:
    """Raise `BadRequest` unless it is the turn of the seat whose view this is."""
    if view.to_act is None:
        raise BadRequest("the hand is over, so there is no move to advise on")
    if view.to_act != view.seat:
        raise BadRequest(f"it is {SEAT_NAMES[view.to_act]}'s turn: give every move up to {SEAT_NAMES[view.seat]}'s")


def advise(view: View, hinter: Hinter, searcher: SearchingTier) -> Advice:
    """Work out the advice for the seat to act. This is slowest in the auction, where every bid is played out."""
    forecast = hinter.forecast(view)
    if view.phase is Phase.DISCARD:
        options = _discard_options(hinter.discards(view), forecast)
    else:
        options = _move_options(view, hinter.shares(view), searcher)
    choice = options[0].moves
    return Advice(
        choice=choice,
        reason=reasons.reason(view, choice, forecast.chance),
        options=sorted(options, key=lambda option: option.points, reverse=True),
        chances=_chances_of_bids(view, forecast),
    )


def _move_options(view: View, shares: Mapping[str, float], searcher: SearchingTier) -> list[Option]:
    """Return the moves that the search tries, in the order of `shares`."""
    estimates = searcher.estimates(view, include=list(shares)[:HINTS_SHOWN])
    return [
        Option((move,), share, estimates[move].mean, estimates[move].error)
        for move, share in shares.items()
        if move in estimates
    ]


def _discard_options(discards: Sequence[Sequence[str]], forecast: Forecast) -> list[Option]:
    results = forecast.points(discards)
    best = results[results.mean(axis=1).argmax()]
    return [
        Option(tuple(discard), None, float(points.mean()), mean_of(best - points).error)
        for discard, points in zip(discards, results, strict=True)
    ]


def _chances_of_bids(view: View, forecast: Forecast) -> dict[str, float]:
    if view.phase is not Phase.AUCTION:
        return {}
    legal = view.legal_moves
    contracts = [bid for bid in view.rules.bid_values if bid in legal and not view.rules.is_inkle(bid)]
    return {bid: forecast.chance([bid]) for bid in contracts}
