"""A network guiding a search: deal the hidden cards as it believes they lie, and let it play out its candidates."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.equals import lowest_equal, next_choices
from fh_agents.stakes import worth
from fh_agents.tiers.layouts import deal_believed
from fh_agents.tiers.tier import Tier
from fh_env import ACTIONS, AgentError, IllegalMoveError, View, Views
from fh_env.core.cards import CARDS
from fh_env.core.chance import streams
from fh_env.core.many import apply_at, conceal_at
from fh_env.core.table import MAX_SEATS, TABLE, Tables
from fh_env.notation import action_index
from fh_env.refusals import why_illegal

DEFAULT_SAMPLES = 400
MAX_SAMPLES = 100_000
MATCH_WEIGHT = 0.75
MAX_CANDIDATES = 4
LEAST_ODDS = 0.02  # A candidate is at least this likely, beside the network's favourite.
PRIOR_POINTS = 800.0  # For each unit of logit, shared among the samples: with few, the network's opinion prevails.
ROUNDS = 5  # Candidates that are clearly behind drop out between rounds.


class Estimate(NamedTuple):
    points: float
    """The side's expected net points from this hand."""
    error: float
    """The 95% half-width of the difference from the best move."""


class SearchingTier(Tier):
    """`samples` is the most deals that one decision plays out. A decision depends only on the seed and the view."""

    def __init__(self, name: str, files: Mapping[str, Path], seed: int | None, samples: int) -> None:
        if type(samples) is not int or not 2 <= samples <= MAX_SAMPLES:
            raise AgentError(f"{name} takes from 2 to {MAX_SAMPLES:,} samples, not {samples!r}")
        super().__init__(name, files)
        self.samples, self._seed = samples, int(streams(seed)[0])

    def act(self, view: View) -> int:
        logits = self._logits(view)
        candidates = _candidates(logits)
        if len(candidates) == 1:
            return int(candidates[0])
        deals, results = self._deals(view, self.samples), np.empty((len(candidates), 0), np.float32)
        for part in np.array_split(deals, max(min(ROUNDS, self.samples // 20), 1)):
            results = np.hstack([results, self._play_out(view, part, candidates, MATCH_WEIGHT)])
            merit = results.mean(1) + PRIOR_POINTS / self.samples * logits[candidates]
            contending = merit + _errors(results, merit.argmax()) >= merit.max()
            candidates, results, merit = candidates[contending], results[contending], merit[contending]
            if len(candidates) == 1:
                break
        return int(candidates[merit.argmax()])

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        return np.array([self.act(view) for view in views], np.int64)

    def estimates(self, view: View, include: Iterable[int | str] = ()) -> dict[str, Estimate]:
        """What the network's candidates are worth, and any moves in `include`, best first."""
        moves = list(dict.fromkeys([*_candidates(self._logits(view)).tolist(), *map(action_index, include)]))
        for move in set(moves) - set(view.legal_actions):
            raise IllegalMoveError(why_illegal(view, move))
        distinct, rows = np.unique([lowest_equal(view.table, move) for move in moves], return_inverse=True)
        results = self._play_out(view, self._deals(view, max(self.samples // 2, 2)), distinct, 0.0)[rows]
        points = results.mean(1)
        errors = _errors(results, points.argmax())
        return {
            ACTIONS[moves[n]]: Estimate(float(points[n]), float(errors[n])) for n in (-points).argsort(kind="stable")
        }

    def _deals(self, view: View, n: int) -> Tables:
        file, observation = self.file(view.rules), view.observation
        if "beliefs" in file.outputs:
            beliefs = np.nan_to_num(file.beliefs(observation[None], view.action_mask[None])[0]).clip(0, 1)
        else:
            beliefs = np.ones((CARDS, MAX_SEATS), np.float32)
        deals = np.empty(n, TABLE)
        rng = streams(np.random.SeedSequence([self._seed, zlib.crc32(observation.tobytes())]))
        deal_believed(view.table, beliefs, rng, deals)
        return deals

    def _play_out(
        self, view: View, deals: Tables, moves: NDArray[np.int64], match_weight: float
    ) -> NDArray[np.float32]:
        """`[move, deal]`: the result when the network plays on in every seat, each from its own view."""
        tables = np.tile(deals, len(moves))
        apply_at(tables, np.arange(len(tables)), np.repeat(moves, len(deals)))
        everyone, seen = np.full(len(tables), (1 << view.rules.seats) - 1), np.empty(len(tables), TABLE)
        while len(where := next_choices(tables, everyone)):
            conceal_at(tables, where, seen)
            apply_at(tables, where, super().act_batch(Views(view.rules, seen[: len(where)])))
        return worth(tables, np.full(len(tables), view.side), match_weight).reshape(len(moves), -1)


def _candidates(logits: NDArray[np.float32]) -> NDArray[np.int64]:
    best = (-logits).argsort(kind="stable")[:MAX_CANDIDATES]
    return best[logits[best] >= logits[best[0]] + np.log(LEAST_ODDS)]


def _errors(results: NDArray[np.float32], best: np.intp) -> NDArray[np.float32]:
    """Every move is played on the same deals, so the differences vary far less than the results."""
    return 1.96 * (results - results[best]).std(1, ddof=1) / np.sqrt(results.shape[1])
