"""A network guiding a search: deal the hidden cards as it believes they lie, and let it play out its candidates.

This is the one plan by which `master`, and any tier named as `NAME@N`, searches.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fh_agents.bots.club import Club
from fh_agents.catalogue import IMAGINED_BIDDER, files_of
from fh_agents.networks.graph import OnnxBackend
from fh_agents.networks.layers import Matrix
from fh_agents.networks.strangers import Imagined, Mixture, Stranger
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import OUTPUTS, TierFile
from fh_agents.search.determinization.beliefs import deal_believed
from fh_agents.search.equals import lowest_equal
from fh_agents.search.equity import Equity, fitted_equity, hand_points
from fh_agents.search.playouts import Results, try_moves
from fh_agents.search.race import Z_95, against_the_favourite, best_move, round_sizes, spreads
from fh_agents.search.sampled import seeds_for
from fh_env import ACTIONS, AgentError, IllegalMoveError, Phase, View, Views
from fh_env.core.arrays import as_tables
from fh_env.core.batched import Indices
from fh_env.core.chance import streams
from fh_env.core.table import TABLE
from fh_env.notation.names import action_index
from fh_env.notation.refusals import why_illegal
from fh_env.support.estimate import Estimate

MAX_SAMPLES = 100_000
MAX_CANDIDATES = 5
FIRST_ROUND = 32  # deals


class Settings(NamedTuple):
    """How the search goes about one stage of the hand."""

    least_log_odds: float
    """How far behind the network's favourite a move may be and still be tried. Its costly mistakes are confident."""
    belief_power: float
    """The power that the network's beliefs are raised to: below 1, as resampling counts some evidence again."""
    dealt_for_each_kept: int
    """How many deals resampling has to choose each one from."""
    prior_points: float
    """A head start for each logit, shared among the samples, so that with few the network's opinion prevails."""
    caution: float
    """The standard errors by which a move must beat the network's favourite."""
    indifference: float
    """The points that a move must still be able to gain to stay in the race."""


BEFORE_PLAY = Settings(
    least_log_odds=-20, belief_power=0.5, dealt_for_each_kept=16, prior_points=200, caution=1.0, indifference=12
)
IN_PLAY = Settings(
    least_log_odds=-30, belief_power=0.75, dealt_for_each_kept=10, prior_points=50, caution=0.75, indifference=10
)


class SearchingTier(Tier):
    """A tier that plays out its network's best few moves, on at most `samples` deals for each decision.

    A decision depends only on the seed and the view. `strangers` are the models of other players that it allows for.
    """

    def __init__(self, name: str, files: Mapping[str, Path | TierFile], seed: int | None, samples: int) -> None:
        if type(samples) is not int or not 2 <= samples <= MAX_SAMPLES:
            raise AgentError(f"{name} takes from 2 to {MAX_SAMPLES:,} samples, not {samples!r}")
        super().__init__(name, files)
        self.samples = samples
        self.strangers: Sequence[Stranger] = (
            Stranger(Club(), as_partner=0.1, as_opponents=0.3),
            Stranger(Tier(IMAGINED_BIDDER, files_of(IMAGINED_BIDDER)), as_partner=0, as_opponents=0.3),
        )
        self._seed = int(streams(seed)[0])

    def act(self, view: View) -> int:
        """Return the network's favourite move, unless the search finds one that is clearly better."""
        settings = _settings_for(view)
        logits = self._logits(view)
        priors = settings.prior_points / self.samples * (logits - logits.max())
        race = against_the_favourite(self.samples, priors, settings.caution, settings.indifference)
        mixture = Mixture(view, self.file(view.rules), self.strangers)

        def evaluate(imagined: Imagined, moves: Indices) -> Results:
            return try_moves(view.rules, imagined.deals, moves, mixture.players(imagined), fitted_equity)

        return best_move(_candidates(logits, settings), self._rounds(view, mixture, self.samples), evaluate, race)

    def act_batch(self, views: Views) -> Indices:
        """Search each view in turn."""
        return np.array([self.act(view) for view in views], np.int64)

    def estimates(
        self, view: View, include: Iterable[int | str] = (), for_the_match: bool = False
    ) -> dict[str, Estimate]:
        """Estimate the side's net points from this hand after each of the network's candidates, best first.

        The moves in `include` are estimated too. An estimate's `error` is that of its difference from the best move.
        With `for_the_match` the moves are valued as the search values them, so only their differences are points.
        """
        candidates = _candidates(self._logits(view), _settings_for(view))
        moves = list(dict.fromkeys([*candidates.tolist(), *map(action_index, include)]))
        illegal = [move for move in moves if move not in view.legal_actions]
        if illegal:
            raise IllegalMoveError(why_illegal(view, illegal[0]))

        distinct, rows = np.unique([lowest_equal(view.table, move) for move in moves], return_inverse=True)
        equity: Equity = fitted_equity if for_the_match else hand_points
        mixture = Mixture(view, self.file(view.rules), self.strangers)
        parts = [
            try_moves(view.rules, imagined.deals, distinct, mixture.players(imagined), equity)
            for imagined in self._rounds(view, mixture, max(self.samples // 2, 2))
        ]
        results = np.hstack(parts)[rows]

        points = results.mean(1)
        errors = Z_95 * spreads(results, points.argmax()) / np.sqrt(results.shape[1])
        best_first = (-points).argsort(kind="stable")
        return {ACTIONS[moves[n]]: Estimate.around(float(points[n]), float(errors[n])) for n in best_first}

    def _rounds(self, view: View, mixture: Mixture, samples: int) -> Iterator[Imagined]:
        """Yield that many plausible deals, a round at a time."""
        settings = _settings_for(view)
        beliefs = self._beliefs(view) ** settings.belief_power
        for_dealing, for_resampling, for_seating = seeds_for(view, self._seed).spawn(3)
        dealing = streams(for_dealing)
        resampling = np.random.default_rng(for_resampling)
        seating = np.random.default_rng(for_seating)
        for wanted in round_sizes(samples, first=FIRST_ROUND):
            deals = np.empty(settings.dealt_for_each_kept * wanted, TABLE)
            deal_believed(view.table, beliefs, dealing, deals)
            yield mixture.imagine(deals, wanted, resampling, seating)

    def _beliefs(self, view: View) -> Matrix:
        file = self.file(view.rules)
        if "beliefs" not in file.outputs:
            return np.ones(OUTPUTS["beliefs"], np.float32)
        beliefs: Matrix = OnnxBackend(file).beliefs(as_tables(view.table), np.arange(1))[0]
        return np.nan_to_num(beliefs).clip(0, 1)


def make_tier(
    name: str, files: Mapping[str, Path | TierFile], /, seed: int | None = None, samples: int | None = None
) -> Tier:
    """Return the network alone or, given a number of samples, guiding a search."""
    if samples is None:
        return Tier(name, files)
    return SearchingTier(name, files, seed, samples)


def _settings_for(view: View) -> Settings:
    return IN_PLAY if view.phase is Phase.PLAY else BEFORE_PLAY


def _candidates(logits: Matrix, settings: Settings) -> Indices:
    """Return the moves to try, with the network's favourite first."""
    best = (-logits).argsort(kind="stable")[:MAX_CANDIDATES]
    return best[logits[best] >= logits[best[0]] + settings.least_log_odds]
