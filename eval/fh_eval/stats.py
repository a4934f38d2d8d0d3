"""Estimates with 95% intervals. Each takes one value for each independent unit: a deal, never a hand."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from fh_env.support.estimate import UNKNOWN, Estimate, Share

__all__ = ["mean_of", "ratio_of", "share_of"]

USUAL_RISK = 0.05
"""The chance that an interval misses the true value."""

_T_FOR_FEW = (math.inf, 12.7062, 4.3027, 3.1824, 2.7764)


def student_t(freedom: int, risk: float = USUAL_RISK) -> float:
    """Return the value that Student's t exceeds, to one side or the other, with this chance.

    Fisher's expansion spares us SciPy, and at the usual risk is good to 0.001.
    """
    if freedom < len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom] if risk == USUAL_RISK else math.inf
    z = _normal_z(risk)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_of(values: ArrayLike) -> Estimate:
    """Estimate the mean of some independent values, with Student's interval."""
    return ratio_of(values, np.ones(np.shape(values)))


def ratio_of(totals: ArrayLike, counts: ArrayLike, risk: float = USUAL_RISK) -> Estimate:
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
    return Estimate.around(ratio, student_t(units - 1, risk) * math.sqrt(variance))


def share_of(hits: ArrayLike, tries: ArrayLike, risk: float = USUAL_RISK) -> Share:
    """Estimate the rate `sum(hits) / sum(tries)` with Wilson's interval, which stays honest near 0 and 1.

    Where a unit holds several tries, they count as the number of independent trials that would vary as much.
    """
    ratio = ratio_of(hits, tries, risk)
    if ratio is UNKNOWN:
        return Share(*UNKNOWN)
    share = ratio.mean
    z = _normal_z(risk)
    if 0 < ratio.error < math.inf and np.max(tries) > 1:
        trials = share * (1 - share) * (z / ratio.error) ** 2
    else:
        trials = float(np.count_nonzero(tries))
    pull = z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    error = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Share(share, max(centre - error, 0.0), min(centre + error, 1.0))


def _normal_z(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)
