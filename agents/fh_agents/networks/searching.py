"""A network guiding a search: deal the hidden cards as it believes they lie, and let it play out its candidates."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fh_agents.networks.strangers import Imagined, Mixture, Stranger
from fh_agents.networks.tier import Bar, Tier, inputs_of
from fh_agents.networks.tier_file import OUTPUTS, TierFile
from fh_agents.search.determinization.beliefs import deal_believed
from fh_agents.search.equals import lowest_equal
from fh_agents.search.match_equity import Equity, hand_points, match_equity
from fh_agents.search.sampled import (
    ROUND,
    Z_95,
    against_the_favourite,
    best_move,
    round_sizes,
    seeds_for,
    spreads,
)
from fh_env import ACTIONS, AgentError, IllegalMoveError, Phase, View, Views
from fh_env.core.chance import streams
from fh_env.core.table import TABLE
from fh_env.notation.names import action_index
from fh_env.notation.refusals import why_illegal

DEFAULT_SAMPLES = 400
MAX_SAMPLES = 100_000
EQUITY = functools.partial(match_equity, match_weight=0.75)
MAX_CANDIDATES = 5
DEALT_FOR_EACH_KEPT = 16


class Settings(NamedTuple):
    belief_power: float  # Below 1, because resampling counts some of the same evidence again.
    caution: float  # The standard errors by which a move must beat the network's favourite.
    least_log_odds: float = -9.0  # Of a move that is tried, beside that favourite.
    prior_points: float = 200.0  # For each logit, shared among the samples: with few, the network's opinion prevails.
    first_round: int = ROUND  # deals
    indifference: float = 0.0  # points
    dealt_for_each_kept: int = DEALT_FOR_EACH_KEPT


class Plan(NamedTuple):
    before_play: Settings
    in_play: Settings

    def settings(self, view: View) -> Settings:
        return self.in_play if view.phase is Phase.PLAY else self.before_play


NARROW = Plan(Settings(belief_power=0.5, caution=2.0), Settings(belief_power=0.75, caution=0.75))
# A network's costly mistakes are mostly confident ones. Leaving near ties unsettled pays for trying more moves.
WIDE = Plan(
    Settings(belief_power=0.5, caution=1.0, least_log_odds=-20, first_round=32, indifference=12),
    Settings(
        belief_power=0.75,
        caution=0.75,
        least_log_odds=-30,
        prior_points=50,
        first_round=32,
        indifference=10,
        dealt_for_each_kept=10,
    ),
)


class Estimate(NamedTuple):
    points: float
    """The side's expected net points from this hand."""
    error: float
    """The 95% half-width of the difference from the best move."""


class SearchingTier(Tier):
    """`samples` is the most deals that one decision plays out. A decision depends only on the seed and the view."""

    def __init__(
        self,
        name: str,
        files: Mapping[str, Path | TierFile],
        seed: int | None,
        samples: int,
        bar: Bar | None = None,
        equity: Equity = EQUITY,
        plan: Plan = NARROW,
        strangers: Sequence[Stranger] = (),
    ) -> None:
        if type(samples) is not int or not 2 <= samples <= MAX_SAMPLES:
            raise AgentError(f"{name} takes from 2 to {MAX_SAMPLES:,} samples, not {samples!r}")
        super().__init__(name, files, bar)
        self.samples, self.equity, self.plan, self._seed = samples, equity, plan, int(streams(seed)[0])
        self.strangers = strangers

    def act(self, view: View) -> int:
        logits, settings = self._logits(view), self.plan.settings(view)
        priors = settings.prior_points / self.samples * (logits - logits.max())
        race = against_the_favourite(self.samples, priors, settings.caution, settings.indifference)
        mixture = Mixture(view, self.file(view.rules), self.strangers)
        evaluate = functools.partial(mixture.playouts, equity=self.equity)
        return best_move(_candidates(logits, settings), self._rounds(view, mixture, self.samples), evaluate, race)

    def act_batch(self, views: Views) -> NDArray[np.int64]:
        return np.array([self.act(view) for view in views], np.int64)

    def estimates(
        self, view: View, include: Iterable[int | str] = (), for_the_match: bool = False
    ) -> dict[str, Estimate]:
        """What the network's candidates are worth, and any moves in `include`, best first.

        With `for_the_match`, they are valued as the search values them, so only their differences are points.
        """
        candidates = _candidates(self._logits(view), self.plan.settings(view))
        moves = list(dict.fromkeys([*candidates.tolist(), *map(action_index, include)]))
        for move in set(moves) - set(view.legal_actions):
            raise IllegalMoveError(why_illegal(view, move))
        distinct, rows = np.unique([lowest_equal(view.table, move) for move in moves], return_inverse=True)
        mixture = Mixture(view, self.file(view.rules), self.strangers)
        rounds = self._rounds(view, mixture, max(self.samples // 2, 2))
        equity = self.equity if for_the_match else hand_points
        results = np.hstack([mixture.playouts(imagined, distinct, equity) for imagined in rounds])[rows]
        points = results.mean(1)
        errors = Z_95 * spreads(results, points.argmax()) / np.sqrt(results.shape[1])
        return {
            ACTIONS[moves[n]]: Estimate(float(points[n]), float(errors[n])) for n in (-points).argsort(kind="stable")
        }

    def _rounds(self, view: View, mixture: Mixture, samples: int) -> Iterator[Imagined]:
        """That many plausible deals, a round at a time."""
        file, settings = self.file(view.rules), self.plan.settings(view)
        if "beliefs" in file.outputs:
            beliefs = np.nan_to_num(file.beliefs(*inputs_of(file, Views.of(view)))[0]).clip(0, 1)
        else:
            beliefs = np.ones(OUTPUTS["beliefs"], np.float32)
        beliefs **= settings.belief_power
        for_dealing, *others = seeds_for(view, self._seed).spawn(3)
        dealing, (resampling, seating) = streams(for_dealing), map(np.random.default_rng, others)
        for wanted in round_sizes(samples, first=settings.first_round):
            deals = np.empty(settings.dealt_for_each_kept * wanted, TABLE)
            deal_believed(view.table, beliefs, dealing, deals)
            yield mixture.imagine(deals, wanted, resampling, seating)


def _candidates(logits: NDArray[np.float32], settings: Settings) -> NDArray[np.int64]:
    """The network's favourite comes first."""
    best = (-logits).argsort(kind="stable")[:MAX_CANDIDATES]
    return best[logits[best] >= logits[best[0]] + settings.least_log_odds]
