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
"""A model of the other players, which gives `[n, action]` logits for the seat to act at each chosen table."""


def resample(deals: Tables, wanted: int, view: View, logits: Logits, rng: np.random.Generator) -> Tables:
    """Keep `wanted` of some deals that agree with a view, favouring those in which a model makes the others' moves."""
    certain = np.ones((view.rules.sides, 1))
    kept, _ = resample_among(deals, wanted, view, lambda tables, where: [logits(tables, where)], certain, rng)
    return kept


def resample_among(
    deals: Tables,
    wanted: int,
    view: View,
    models: Callable[[Tables, Indices], Sequence[NDArray[np.float32]]],
    priors: NDArray[np.float64],
    rng: np.random.Generator,
) -> tuple[Tables, NDArray[np.float64]]:
    """Resample deals in which each side plays as one of several models, with the chances `priors[side, model]`.

    `models` gives the logits of each. With the deals that are kept come those chances, updated by the moves, as
    `[deal, side, model]`.
    """
    running = np.arange(len(deals))
    replays = take(deals, running)
    rewind_all(replays)
    replayed = 0
    posteriors = np.tile(priors, (len(deals), 1, 1))
    # The highest of exponential draws plus log odds are a sample in proportion to the odds.
    scores = rng.exponential(size=len(deals))

    for move in _telling_moves(view):
        _replay(deals, replays, running, replayed, move)
        replayed = move
        action = view.table["moves"][move]
        side = view.rules.side_of(int(view.table["movers"][move]))
        by_model = [_log_odds(replays, running, action, logits) for logits in models(replays, running)]
        joint = posteriors[running, side] * np.exp(np.column_stack(by_model))
        posteriors[running, side] = joint / joint.sum(1, keepdims=True)
        log_odds = np.log(joint.sum(1))
        scores = scores + log_odds - log_odds.max()

        # Scores only fall, so a deal that is below zero, with enough others above it, is not worth replaying further.
        enough = min(int(_SPARE * wanted), len(scores))
        kept = scores >= min(0, np.sort(scores)[-enough])
        running = running[kept]
        scores = scores[kept]

    best = running[(-scores).argsort(kind="stable")[:wanted]]
    return take(deals, best), posteriors[best]


def _telling_moves(view: View) -> list[int]:
    """Number the other seats' moves, less the declarer's calls and discards, which hang on a kitty that is a guess."""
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
    """Return the log odds of the action, or of its lowest equal, beside the model's favourite."""
    log_odds = np.empty(len(where))
    for n in range(len(where)):
        logit = max(logits[n, action], logits[n, lowest_equal(tables[where[n]], action)])
        log_odds[n] = max(logit - logits[n].max(), _LEAST_LOG_ODDS)
    return log_odds
