"""One number for each team, fitted to the results of its pairings. Ratings average zero.

Every pairing plays the same deals, so their results rise and fall together. The fit's sensitivity to each
result carries that whole covariance through to the ratings (the delta method).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fh_env.support.estimate import Estimate
from fh_eval.arena.results import Floats
from fh_eval.stats import student_t

ELO_PER_LOG_ODDS = 400 / math.log(10)

_NEWTON_STEPS = 100
_CLOSE_ENOUGH = 1e-10

Pairing = tuple[int, int]


class Ratings(NamedTuple):
    values: Floats
    covariance: Floats
    deals: int

    def of(self, team: int) -> Estimate:
        return self._weighted(np.eye(len(self.values))[team])

    def lead(self, team: int, other: int) -> Estimate:
        """Whether two intervals overlap does not say if the teams differ. This does."""
        teams = np.eye(len(self.values))
        return self._weighted(teams[team] - teams[other])

    def _weighted(self, weights: Floats) -> Estimate:
        spread = math.sqrt(max(float(weights @ self.covariance @ weights), 0))
        error = student_t(self.deals - 1) * spread if self.deals > 1 else math.inf
        return Estimate.around(float(weights @ self.values), error)


def fit_margins(pairings: Sequence[Pairing], margins: Floats) -> Ratings:
    """Least squares, in points a hand. `margins[pairing, deal]` is the first team's."""
    deals, means = margins.shape[1], margins.mean(axis=1)
    sensitivity = np.linalg.pinv(_design(pairings))
    swings = sensitivity @ (margins - means[:, None])
    return Ratings(sensitivity @ means, swings @ swings.T / max(deals * (deals - 1), 1), deals)


def fit_wins(pairings: Sequence[Pairing], shares: Floats, par: float) -> Ratings:
    """Bradley–Terry, on the Elo scale. `shares[pairing, deal]` is of the matches that the first team won.

    Each pairing is given one more win and one more loss, so that a clean sweep has a finite rating and a wide interval.
    """
    design, deals = _design(pairings), shares.shape[1]
    rates = (shares.sum(axis=1) + 1) / (deals + 2)
    strengths = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + (1 / par - 1) * np.exp(-design @ strengths))
        # A change common to all ratings changes nothing, and the ones keep the step clear of it.
        sensitivity = np.linalg.solve(design.T * (expected * (1 - expected)) @ design + 1, design.T)
        step = sensitivity @ (rates - expected)
        if (stride := np.abs(step).max()) < _CLOSE_ENOUGH:
            break
        strengths += step / max(1, stride)
    extra = np.diag(np.hypot(rates, 1 - rates))
    swings = sensitivity @ np.hstack([shares - rates[:, None], extra]) / (deals + 2)
    return Ratings(ELO_PER_LOG_ODDS * strengths, ELO_PER_LOG_ODDS**2 * swings @ swings.T, deals)


def _design(pairings: Sequence[Pairing]) -> Floats:
    first, second = np.transpose(pairings)
    teams = np.eye(np.max(pairings) + 1)
    return teams[first] - teams[second]
