"""Do the 95% intervals cover 95%? One long contest stands for the truth, and its slices for people's experiments.

Run with `-s` to see the figures.
"""

import dataclasses
import itertools

import numpy as np
import pytest

from fh_env.support.estimate import UNKNOWN, Estimate
from fh_eval import duplicate, duplicate_matches
from fh_eval.leagues.ratings import ELO_PER_LOG_ODDS, fit_margins, fit_wins
from fh_eval.stats import mean_of, ratio_of, share_of, student_t

EXPERIMENTS = 1000
PAIRINGS = list(itertools.combinations(range(3), 2))


def assert_covers(what, estimates, truth):
    coverage = np.mean([not estimate.excludes(truth) for estimate in estimates])
    print(f"\n{what}: {coverage:.1%} of {len(estimates):,} intervals", end="")
    assert 0.925 < coverage < 0.975  # Over three standard errors each way.


def check_slices(whole, figures):
    size = whole.deals // EXPERIMENTS
    edges = np.searchsorted(whole.hands["deal"], np.arange(size, whole.deals, size))
    hands = whole.hands.copy()
    hands["deal"] %= size
    parts = [dataclasses.replace(whole, deals=size, hands=part) for part in np.split(hands, edges)]
    for what, figure in figures.items():
        assert_covers(what, [figure(part) for part in parts], figure(whole).mean)


@pytest.mark.strength
def test_intervals_over_deals():
    figures = {
        "margin": lambda result: result.margin,
        "deals ahead": lambda result: result.tally.share_ahead,
        "contracts made": lambda result: result.teams[0].declaring.success,
        "points as declarer": lambda result: result.teams[0].declaring.net_points,
    }
    check_slices(duplicate("club", "beginner", deals=200 * EXPERIMENTS, seed=0), figures)


@pytest.mark.strength
def test_intervals_over_matches():
    figures = {"win rate": lambda result: result.win_rate, "margin in matches": lambda result: result.margin}
    check_slices(duplicate_matches("club", "club+beginner", pairs=40 * EXPERIMENTS, seed=0), figures)


@pytest.mark.strength
def test_intervals_of_ratings_in_points():
    teams = ["club", "club+beginner", "beginner"]
    margins = np.array([duplicate(teams[a], teams[b], deals=10_000, seed=0).outcomes for a, b in PAIRINGS])
    truth = fit_margins(PAIRINGS, margins)
    rng = np.random.default_rng(0)
    fits = [fit_margins(PAIRINGS, rng.choice(margins, 200, axis=1)) for _ in range(EXPERIMENTS)]
    assert_covers("rating in points", [fit.of(0) for fit in fits], truth.of(0).mean)
    assert_covers("lead in points", [fit.lead(1, 2) for fit in fits], truth.lead(1, 2).mean)


def test_intervals_of_elo_ratings():
    strengths = np.array([0.7, 0.0, -0.7])
    rng = np.random.default_rng(0)
    odds = np.array([strengths[a] - strengths[b] for a, b in PAIRINGS])[:, None, None]
    fits = []
    for _ in range(EXPERIMENTS):
        luck = rng.logistic(size=(200, 2))  # Shared by the pairings, as their deals are.
        fits.append(fit_wins(PAIRINGS, (odds > luck).mean(axis=2), par=0.5))
    assert_covers("Elo rating", [fit.of(0) for fit in fits], 0.7 * ELO_PER_LOG_ODDS)


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    lead = fit_wins([(0, 1)], np.ones((1, 98)), par=0.5).lead(0, 1)
    assert lead.mean == pytest.approx(400 * np.log10(99))
    assert 200 < lead.error < 500


def test_with_three_seats_a_third_of_the_matches_is_even():
    ratings = fit_wins([(0, 1), (1, 0)], np.full((2, 50), 1 / 3), par=1 / 3)
    assert ratings.values == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(("freedom", "published"), [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (120, 1.980)])
def test_students_t_matches_the_tables(freedom, published):
    assert student_t(freedom) == pytest.approx(published, abs=0.001)


def test_a_share_of_single_trials_has_wilsons_interval():
    assert share_of(np.arange(10) < 8, np.ones(10)) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert share_of(np.zeros(10), np.ones(10)) == pytest.approx((0, 0, 0.2775), abs=1e-4)


def test_too_little_data_claims_nothing():
    assert ratio_of([0, 0], [0, 0]) is UNKNOWN
    assert not mean_of([300]).excludes(0)
    assert UNKNOWN.to_dict() == dict.fromkeys(["mean", "error", "low", "high"])


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate.around(48.62, 2.31), "+48.6 ± 2.3"),
        (Estimate.around(-0.0312, 0.0184), "-0.031 ± 0.018"),
        (Estimate.around(0, 0), "+0.0 ± 0.0"),
        (mean_of([300]), "+300.0 ± ?"),
        (UNKNOWN, "–"),
        (share_of(np.arange(10) < 8, np.ones(10)), "80.0% (49.0 to 94.3)"),
        (share_of([0], [0]), "–"),
    ],
)
def test_an_estimate_prints_enough_to_be_read(estimate, text):
    assert str(estimate) == text
