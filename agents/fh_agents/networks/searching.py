"""A network guiding a search: imagine deals that explain the others' moves, and play out its candidates on them.

This is the one plan by which `master`, and any tier named as `NAME@N`, searches.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fh_agents.networks.layers import Matrix
from fh_agents.networks.sampler import USUAL_STRANGERS, PosteriorSampler, Stranger
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import TierFile
from fh_agents.search.determinization.chains import Imagined
from fh_agents.search.equity import fitted_equity
from fh_agents.search.playouts import Results, try_moves
from fh_agents.search.race import against_the_favourite, best_move
from fh_agents.search.sampled import seeds_for
from fh_env import AgentError, Phase, View, Views
from fh_env.core.batched import Indices
from fh_env.core.chance import streams

MAX_SAMPLES = 100_000
MAX_CANDIDATES = 5
LARGEST_ROUND = 64  # deals
USUAL_SAMPLES = 400
"""With this many, the sampler works at an effort of 1."""


class Settings(NamedTuple):
    """How the search goes about one stage of the hand."""

    least_log_odds: float
    """How far behind the network's favourite a move may be and still be tried. Its costly mistakes are confident."""
    prior_points: float
    """A head start for each logit, shared among the samples, so that with few the network's opinion prevails."""
    caution: float
    """The standard errors by which a move must beat the network's favourite."""
    indifference: float
    """The points that a move must still be able to gain to stay in the race."""


BEFORE_PLAY = Settings(least_log_odds=-20, prior_points=200, caution=1.0, indifference=12)
IN_PLAY = Settings(least_log_odds=-30, prior_points=50, caution=0.75, indifference=10)


class SearchingTier(Tier):
    """A tier that plays out its network's best few moves, on at most `samples` deals for each decision.

    A decision depends only on the seed and the view. `strangers` are the bots that it allows for in the other seats.
    """

    def __init__(self, name: str, files: Mapping[str, Path | TierFile], seed: int | None, samples: int) -> None:
        if type(samples) is not int or not 2 <= samples <= MAX_SAMPLES:
            raise AgentError(f"{name} takes from 2 to {MAX_SAMPLES:,} samples, not {samples!r}")
        super().__init__(name, files)
        self.samples = samples
        self.strangers: Sequence[Stranger] = USUAL_STRANGERS
        self._seed = int(streams(seed)[0])

    def act(self, view: View) -> int:
        """Return the network's favourite move, unless the search finds one that is clearly better."""
        settings = IN_PLAY if view.phase is Phase.PLAY else BEFORE_PLAY
        logits = self._logits(view)
        priors = settings.prior_points / self.samples * (logits - logits.max())
        race = against_the_favourite(self.samples, priors, settings.caution, settings.indifference)
        sampler = PosteriorSampler(self, self.strangers, self.samples / USUAL_SAMPLES)

        def evaluate(imagined: Imagined, moves: Indices) -> Results:
            return try_moves(view.rules, imagined.deals, moves, sampler.players(imagined), fitted_equity)

        return best_move(_candidates(logits, settings), self._rounds(view, sampler), evaluate, race)

    def act_batch(self, views: Views) -> Indices:
        """Search each view in turn."""
        return np.array([self.act(view) for view in views], np.int64)

    def _rounds(self, view: View, sampler: PosteriorSampler) -> Iterator[Imagined]:
        """Yield `samples` deals in all, a round at a time."""
        wanted = self.samples
        draws = sampler.rounds(view, np.random.default_rng(seeds_for(view, self._seed)))
        while wanted > 0:
            imagined = next(draws)
            size = min(len(imagined.deals), wanted)
            wanted -= size
            chosen = np.arange(size) * len(imagined.deals) // size
            rounds = math.ceil(size / LARGEST_ROUND)
            for first in range(rounds):
                yield imagined.at(chosen[first::rounds])  # Neighbours are alike, so each round takes them far apart.


def make_tier(
    name: str, files: Mapping[str, Path | TierFile], /, seed: int | None = None, samples: int | None = None
) -> Tier:
    """Return the network alone or, given a number of samples, guiding a search."""
    if samples is None:
        return Tier(name, files)
    return SearchingTier(name, files, seed, samples)


def _candidates(logits: Matrix, settings: Settings) -> Indices:
    """Return the moves to try, with the network's favourite first."""
    best = (-logits).argsort(kind="stable")[:MAX_CANDIDATES]
    return best[logits[best] >= logits[best[0]] + settings.least_log_odds]
