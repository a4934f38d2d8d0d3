"""Advice on a position: the best moves with their estimates, and the chance of each bid."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fh_agents.networks.searching import Estimate
from fh_env import Phase, View
from fh_env.notation.names import SEAT_NAMES
from fh_eval.stats import mean_of
from fh_play.coach.forecasts import Forecast
from fh_play.errors import BadRequest


class Option(NamedTuple):
    moves: tuple[str, ...]
    """A call, a card or the rest of a discard."""
    share: float | None
    """How often the model would choose it. None for a discard."""
    points: float
    error: float
    """The 95% half-width of its difference from the best option."""


class Advice(NamedTuple):
    choice: tuple[str, ...]
    """What the hint would be."""
    reason: str
    options: list[Option]
    """Best first."""
    chances: dict[str, float]
    """Of making each bid that could be the contract, if it wins the auction."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"options": [option._asdict() for option in self.options]}


def check_turn_of(view: View) -> None:
    if view.to_act is None:
        raise BadRequest("the hand is over, so there is no move to advise on")
    if view.to_act != view.seat:
        raise BadRequest(f"it is {SEAT_NAMES[view.to_act]}'s turn: give every move up to {SEAT_NAMES[view.seat]}'s")


def move_options(estimates: Mapping[str, Estimate], shares: Mapping[str, float]) -> list[Option]:
    """In the order of `shares`."""
    return [Option((move,), share, *estimates[move]) for move, share in shares.items() if move in estimates]


def discard_options(forecast: Forecast, discards: Sequence[Sequence[str]]) -> list[Option]:
    results = np.array([forecast.points(discard) for discard in discards])
    best = results[results.mean(1).argmax()]
    return [
        Option(tuple(discard), None, float(points.mean()), mean_of(best - points).error)
        for discard, points in zip(discards, results, strict=True)
    ]


def chances_of_bids(view: View, forecast: Forecast) -> dict[str, float]:
    calls = view.legal_moves if view.phase is Phase.AUCTION else []
    return {
        bid: forecast.chance([bid]) for bid in view.rules.bid_values if bid in calls and not view.rules.is_inkle(bid)
    }
