"""A network guiding a search: deal the hidden cards as it believes they lie, and let it play out its candidates."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.equals import lowest_equal
from fh_agents.stakes import worth
from fh_agents.tiers.layouts import deal_believed
from fh_agents.tiers.sifting import sift
from fh_agents.tiers.stand_in import stand_in
from fh_agents.tiers.tier import Tier
from fh_env import ACTIONS, AgentError, IllegalMoveError, View, Views
from fh_env.core.cards import CARDS
from fh_env.core.chance import streams
from fh_env.core.many import apply_at
from fh_env.core.table import MAX_SEATS, PLAY, TABLE, Tables
from fh_env.notation import action_index
from fh_env.refusals import why_illegal

DEFAULT_SAMPLES = 400
MAX_SAMPLES = 100_000
MATCH_WEIGHT = 0.75
MAX_CANDIDATES = 5
LEAST_LOG_ODDS = -9.0  # Beside the network's favourite. Its costly mistakes are often confident ones.
PRIOR_POINTS = 200.0  # For each unit of logit, shared among the samples: with few, the network's opinion prevails.
ROUND = 80  # deals, after which the candidates that are clearly behind drop out
DEALT_FOR_EACH_KEPT = 16
Z_95 = 1.96


class _Temper(NamedTuple):
    belief_power: float  # Below 1, because sifting counts some of the same evidence again.
    caution: float  # The standard errors by which a move must beat the network's favourite.


_BEFORE_PLAY, _IN_PLAY = _Temper(belief_power=0.5, caution=2.0), _Temper(belief_power=0.75, caution=0.75)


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
        priors = PRIOR_POINTS / self.samples * (logits[candidates] - logits[candidates[0]])
        results = np.empty((len(candidates), 0), np.float32)
        for deals in self._rounds(view, self.samples):
            results = np.hstack([results, self._play_out(view, deals, candidates, MATCH_WEIGHT)])
            gains, spreads = (results - results[0]).mean(1), _spreads(results, 0)
            merits = gains + priors - _temper(view).caution * spreads / np.sqrt(self.samples)
            best = merits.argmax()
            # How far the rounds to come may yet move each candidate, beside the best.
            leeway = Z_95 * _spreads(results, best) * np.sqrt(1 / results.shape[1] - 1 / self.samples)
            choice, kept = candidates[best], merits + leeway > merits[best]
            kept[best] = True
            if kept.sum() == 1:
                break
            kept[0] = True  # The favourite is the yardstick.
            candidates, priors, results = candidates[kept], priors[kept], results[kept]
        return int(choice)

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        return np.array([self.act(view) for view in views], np.int64)

    def estimates(self, view: View, include: Iterable[int | str] = ()) -> dict[str, Estimate]:
        """What the network's candidates are worth, and any moves in `include`, best first."""
        moves = list(dict.fromkeys([*_candidates(self._logits(view)).tolist(), *map(action_index, include)]))
        for move in set(moves) - set(view.legal_actions):
            raise IllegalMoveError(why_illegal(view, move))
        distinct, rows = np.unique([lowest_equal(view.table, move) for move in moves], return_inverse=True)
        rounds = self._rounds(view, max(self.samples // 2, 2))
        results = np.hstack([self._play_out(view, deals, distinct, 0.0) for deals in rounds])[rows]
        points = results.mean(1)
        errors = Z_95 * _spreads(results, points.argmax()) / np.sqrt(results.shape[1])
        return {
            ACTIONS[moves[n]]: Estimate(float(points[n]), float(errors[n])) for n in (-points).argsort(kind="stable")
        }

    def _rounds(self, view: View, samples: int) -> Iterator[Tables]:
        """That many plausible deals, a round at a time."""
        file, observation = self.file(view.rules), view.observation
        if "beliefs" in file.outputs:
            beliefs = np.nan_to_num(file.beliefs(observation[None], view.action_mask[None])[0]).clip(0, 1)
        else:
            beliefs = np.ones((CARDS, MAX_SEATS), np.float32)
        beliefs **= _temper(view).belief_power
        for_dealing, for_sifting = np.random.SeedSequence([self._seed, zlib.crc32(observation.tobytes())]).spawn(2)
        dealing, sifting = streams(for_dealing), np.random.default_rng(for_sifting)
        for start in range(0, samples, ROUND):
            wanted = min(ROUND, samples - start)
            deals = np.empty(DEALT_FOR_EACH_KEPT * wanted, TABLE)
            deal_believed(view.table, beliefs, dealing, deals)
            yield sift(deals, wanted, view, stand_in(file), sifting)

    def _play_out(
        self, view: View, deals: Tables, moves: NDArray[np.int64], match_weight: float
    ) -> NDArray[np.float32]:
        """`[move, deal]`: the result when the network plays on in every seat, each from its own view."""
        tables = np.tile(deals, len(moves))
        apply_at(tables, np.arange(len(tables)), np.repeat(moves, len(deals)))
        stand_in(self.file(view.rules)).play_out(tables)
        return worth(tables, np.full(len(tables), view.side), match_weight).reshape(len(moves), -1)


def _temper(view: View) -> _Temper:
    return _IN_PLAY if view.table["phase"] == PLAY else _BEFORE_PLAY


def _candidates(logits: NDArray[np.float32]) -> NDArray[np.int64]:
    """The network's favourite comes first."""
    best = (-logits).argsort(kind="stable")[:MAX_CANDIDATES]
    return best[logits[best] >= logits[best[0]] + LEAST_LOG_ODDS]


def _spreads(results: NDArray[np.float32], other: int | np.intp) -> NDArray[np.float32]:
    """Of each move's differences from another. All are played on the same deals, so these are small."""
    return (results - results[other]).std(1, ddof=1)
