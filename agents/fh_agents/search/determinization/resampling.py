"""Importance resampling: keeping the imagined deals in which the other players' calls and cards make sense.

Beliefs are about single cards, so they miss how cards go together. Replaying the hand on each deal does not: a deal is
kept in proportion to the odds that a model of the players, holding those cards, would have made the same moves.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fh_agents.search.equals import lowest_equal
from fh_env.core.arrays import take
from fh_env.core.batched import Indices, rewind_all
from fh_env.core.native.jit import large_kernel
from fh_env.core.table import AUCTION, Tables
from fh_env.core.turn import apply
from fh_env.game import View

_LEAST_LOG_ODDS = np.log(0.05)  # No move rules a deal out, since a stranger may bid or play in any way.
_SPARE = 1.5  # This many times the wanted deals stay in the running, since later moves may tell against the leaders.

Logits = Callable[[Tables, Indices], NDArray[np.float32]]
"""A model of the other players: `[n, action]` for the seat to act at each chosen table."""


def resample(deals: Tables, wanted: int, view: View, logits: Logits, rng: np.random.Generator) -> Tables:
    """`wanted` of the deals, which all agree with the view."""
    return resample_among(deals, wanted, view, lambda *at: [logits(*at)], np.ones((view.rules.sides, 1)), rng)[0]


def resample_among(
    deals: Tables,
    wanted: int,
    view: View,
    models: Callable[[Tables, Indices], Sequence[NDArray[np.float32]]],
    priors: NDArray[np.float64],
    rng: np.random.Generator,
) -> tuple[Tables, NDArray[np.float64]]:
    """The same, where each side plays as one of several models, with chances `priors[side, model]`.

    `models` gives the logits of each. With each deal that is kept come those chances, updated by the moves.
    """
    replays, running, done = take(deals, np.arange(len(deals))), np.arange(len(deals)), 0
    rewind_all(replays)
    posteriors = np.tile(priors, (len(deals), 1, 1))
    # The highest of exponential draws plus log odds are a sample in proportion to the odds.
    scores = rng.exponential(size=len(deals))
    for move in _telling_moves(view):
        _replay(deals, replays, running, done, move)
        action, side = view.table["moves"][move], view.rules.side_of(int(view.table["movers"][move]))
        each = np.column_stack([_log_odds(replays, running, action, logits) for logits in models(replays, running)])
        joint = posteriors[running, side] * np.exp(each)
        posteriors[running, side], log_odds = joint / joint.sum(1, keepdims=True), np.log(joint.sum(1))
        scores, done = scores + log_odds - log_odds.max(), move
        # Scores only fall, so a deal that is below zero, with enough others above it, is not worth replaying further.
        kept = scores >= min(0, np.sort(scores)[-min(int(_SPARE * wanted), len(scores))])
        running, scores = running[kept], scores[kept]
    best = running[(-scores).argsort(kind="stable")[:wanted]]
    return take(deals, best), posteriors[best]


def _telling_moves(view: View) -> list[int]:
    """The other seats' moves, by number. A declarer's calls and discards hang on a kitty that is only a guess."""
    table = view.table
    first_card = table["call_count"] + table["discard_count"]
    declarer = None if table["phase"] == AUCTION else table["declarer"]
    movers = table["movers"][: table["move_count"]].tolist()
    return [n for n, seat in enumerate(movers) if seat != view.seat and (seat != declarer or n >= first_card)]


@large_kernel
def _replay(deals: Tables, replays: Tables, where: Indices, start: int, stop: int) -> None:
    for i in where:
        for move in range(start, stop):
            apply(replays[i], deals[i].moves[move])


@large_kernel
def _log_odds(tables: Tables, where: Indices, action: int, logits: NDArray[np.float32]) -> NDArray[np.float64]:
    """Of the action or its lowest equal, beside the network's favourite."""
    log_odds = np.empty(len(where))
    for n in range(len(where)):
        logit = max(logits[n, action], logits[n, lowest_equal(tables[where[n]], action)])
        log_odds[n] = max(logit - logits[n].max(), _LEAST_LOG_ODDS)
    return log_odds
