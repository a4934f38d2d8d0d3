"""Estimates with 95% intervals. Each takes one value for each independent unit: a deal, never a hand."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from fh_env.support.estimate import UNKNOWN, Estimate, Share

__all__ = ["mean_of", "ratio_of", "share_of"]

_Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = (math.inf, 12.7062, 4.3027, 3.1824, 2.7764)


def student_t(freedom: int) -> float:
    """Return the 97.5th percentile of Student's t, to within 0.001. Fisher's expansion spares us SciPy."""
    if freedom < len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_of(values: ArrayLike) -> Estimate:
    """Estimate the mean of some independent values, with Student's interval."""
    return ratio_of(values, np.ones(np.shape(values)))


def ratio_of(totals: ArrayLike, counts: ArrayLike) -> Estimate:
    """Estimate `sum(totals) / sum(counts)`, where a unit may hold several hands that depend on each other, or none."""
    totals = np.asarray(totals, np.float64)
    counts = np.asarray(counts, np.float64)
    units = int(np.count_nonzero(counts))
    if units == 0:
        return UNKNOWN
    ratio = float(totals.sum() / counts.sum())
    if units == 1:
        return Estimate.around(ratio, math.inf)
    residuals = totals - ratio * counts
    variance = np.square(residuals).sum() * units / (units - 1) / counts.sum() ** 2
    return Estimate.around(ratio, student_t(units - 1) * math.sqrt(variance))


def share_of(hits: ArrayLike, tries: ArrayLike) -> Share:
    """Estimate the rate `sum(hits) / sum(tries)` with Wilson's interval, which stays honest near 0 and 1.

    Where a unit holds several tries, they count as the number of independent trials that would vary as much.
    """
    ratio = ratio_of(hits, tries)
    if ratio is UNKNOWN:
        return Share(*UNKNOWN)
    share = ratio.mean
    if 0 < ratio.error < math.inf and np.max(tries) > 1:
        trials = share * (1 - share) * (_Z / ratio.error) ** 2
    else:
        trials = float(np.count_nonzero(tries))
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    error = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Share(share, max(centre - error, 0.0), min(centre + error, 1.0))
