"""An interval for a method, which varies with the seed of its training as well as with the deals.

A plain bootstrap of three seeds is far too narrow: it finds two thirds of the variance, and takes that for known.
So only the deals are resampled as they are. The seeds' mean is redrawn from Student's t, fitted to the seeds, with
Welch's degrees of freedom where there are two groups.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from fh_env.support.estimate import Estimate
from fh_eval.arena.results import Floats
from fh_eval.errors import ArenaError

__all__ = ["over_seeds_and_deals"]

_RESAMPLES_OF_DEALS = 1000
_SEED_DRAWS_FOR_EACH = 20  # The tails of Student's t take many draws to pin down.
_MOST_INDICES_AT_ONCE = 2**20


def over_seeds_and_deals(outcomes: ArrayLike, other: ArrayLike | None = None) -> Estimate:
    """Estimate a method's mean from `outcomes[seed, deal]`, or its lead over `other`, which played the same deals.

    The interval is for the mean over all seeds and all deals, and is the same on every call.
    """
    groups = [_checked(outcomes)] if other is None else [_checked(outcomes), -_checked(other)]
    if len({group.shape[1] for group in groups}) > 1:
        raise ArenaError("both groups must have played the same deals")
    by_deal = np.sum([group.mean(axis=0) for group in groups], axis=0)
    mean = float(by_deal.mean())
    if min(min(group.shape) for group in groups) < 2:
        return Estimate.around(mean, math.inf)
    rng = np.random.default_rng(0)
    errors = _errors_from_deals(groups, by_deal, rng) + _errors_from_seeds(groups, rng)
    return Estimate.around(mean, float(np.quantile(np.abs(errors), 0.95)))


def _checked(outcomes: ArrayLike) -> Floats:
    outcomes = np.asarray(outcomes, np.float64)
    if outcomes.ndim != 2 or outcomes.size == 0 or not np.isfinite(outcomes).all():
        raise ArenaError("outcomes are finite numbers, with a row for each seed and a column for each deal")
    return outcomes


def _errors_from_seeds(groups: list[Floats], rng: np.random.Generator) -> Floats:
    shape = (_SEED_DRAWS_FOR_EACH, _RESAMPLES_OF_DEALS)
    seeds = np.array([len(group) for group in groups])
    variances = np.array([group.mean(axis=1).var(ddof=1) for group in groups]) / seeds
    if variances.sum() == 0:
        return np.zeros(shape)
    shares = variances / variances.sum()
    freedom = 1 / np.sum(shares**2 / (seeds - 1))
    return math.sqrt(variances.sum()) * rng.standard_t(freedom, shape)


def _errors_from_deals(groups: list[Floats], by_deal: Floats, rng: np.random.Generator) -> Floats:
    """Resample the deals, for the luck that a group's seeds share. Each seed's own luck is in their spread already."""
    variance = by_deal.var(ddof=1)
    shared_variance = variance - sum(_variance_of_own_luck(group) / len(group) for group in groups)
    if variance == 0 or shared_variance <= 0:
        return np.zeros(_RESAMPLES_OF_DEALS)
    deals = len(by_deal)
    at_once = max(_MOST_INDICES_AT_ONCE // deals, 1)
    means = []
    for start in range(0, _RESAMPLES_OF_DEALS, at_once):
        resamples = min(at_once, _RESAMPLES_OF_DEALS - start)
        means.append(by_deal[rng.integers(deals, size=(resamples, deals))].mean(axis=1))
    return (np.concatenate(means) - by_deal.mean()) * math.sqrt(shared_variance / variance)


def _variance_of_own_luck(group: Floats) -> float:
    """Return the variance of an outcome that neither its seed nor its deal explains."""
    seeds, deals = group.shape
    residuals = group - group.mean(axis=0) - group.mean(axis=1, keepdims=True) + group.mean()
    return float(np.square(residuals).sum() / ((seeds - 1) * (deals - 1)))
