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
    """These are the fitted ratings of a league's teams, with their covariance."""

    values: Floats
    covariance: Floats
    deals: int

    def of(self, team: int) -> Estimate:
        """Estimate one team's rating."""
        weights = np.zeros(len(self.values))
        weights[team] = 1
        return self._weighted_sum(weights)

    def lead(self, team: int, other: int) -> Estimate:
        """Estimate one team's rating less another's. This says whether they differ, as their own intervals cannot."""
        weights = np.zeros(len(self.values))
        weights[team] += 1
        weights[other] -= 1
        return self._weighted_sum(weights)

    def _weighted_sum(self, weights: Floats) -> Estimate:
        variance = max(float(weights @ self.covariance @ weights), 0)
        error = student_t(self.deals - 1) * math.sqrt(variance) if self.deals > 1 else math.inf
        return Estimate.around(float(weights @ self.values), error)


def fit_margins(pairings: Sequence[Pairing], margins: Floats) -> Ratings:
    """Fit ratings in points a hand, by least squares. `margins[pairing, deal]` is the first team's."""
    deals = margins.shape[1]
    means = margins.mean(axis=1)
    sensitivity = np.linalg.pinv(_design_matrix(pairings))
    swings = sensitivity @ (margins - means[:, None])
    covariance = swings @ swings.T / max(deals * (deals - 1), 1)
    return Ratings(sensitivity @ means, covariance, deals)


def fit_wins(pairings: Sequence[Pairing], shares: Floats, par: float) -> Ratings:
    """Fit Bradley–Terry ratings on the Elo scale. `shares[pairing, deal]` is of the matches that the first team won.

    Each pairing is given one more win and one more loss, so that a clean sweep has a finite rating and a wide interval.
    """
    design = _design_matrix(pairings)
    deals = shares.shape[1]
    rates = (shares.sum(axis=1) + 1) / (deals + 2)
    odds_against_an_equal = 1 / par - 1
    strengths = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + odds_against_an_equal * np.exp(-design @ strengths))
        information = design.T * (expected * (1 - expected)) @ design
        # A change common to all ratings changes nothing, and the added ones keep the step clear of it.
        sensitivity = np.linalg.solve(information + 1, design.T)
        step = sensitivity @ (rates - expected)
        longest_move = np.abs(step).max()
        if longest_move < _CLOSE_ENOUGH:
            break
        strengths += step / max(1, longest_move)
    residuals = shares - rates[:, None]
    residuals_of_the_added_matches = np.diag(np.hypot(rates, 1 - rates))
    swings = sensitivity @ np.hstack([residuals, residuals_of_the_added_matches]) / (deals + 2)
    return Ratings(ELO_PER_LOG_ODDS * strengths, ELO_PER_LOG_ODDS**2 * swings @ swings.T, deals)


def _design_matrix(pairings: Sequence[Pairing]) -> Floats:
    """Return a row for each pairing, with 1 under its first team and -1 under its second."""
    design = np.zeros((len(pairings), np.max(pairings) + 1))
    for row, (first, second) in enumerate(pairings):
        design[row, first] = 1
        design[row, second] = -1
    return design
