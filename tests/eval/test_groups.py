"""Comparing groups of seeds. Run with `-s` to see the coverage."""

import json

import numpy as np
import pytest

from fh_eval import ArenaError, compare, duplicate
from fh_eval.bootstrap import over_seeds_and_deals

EXPERIMENTS = 1000
DEALS = 200


@pytest.fixture(scope="module")
def luck():
    """Real outcomes less their mean, since they are far from normal."""
    outcomes = duplicate("club", "beginner", deals=20_000, seed=0).outcomes
    return outcomes - outcomes.mean()


def simulated_group(rng, luck, seeds, spread, shared):
    """Outcomes of a method whose true mean is zero. `shared` is the part of a deal's luck that its seeds have alike."""
    strengths = rng.normal(0, spread, (seeds, 1))
    return strengths + shared**0.5 * rng.choice(luck, DEALS) + (1 - shared) ** 0.5 * rng.choice(luck, (seeds, DEALS))


def plain_bootstrap_covers(rng, first, second):
    def resampled_means(group):
        seeds = rng.multinomial(len(group), np.full(len(group), 1 / len(group)), len(deals)) / len(group)
        return np.take_along_axis(seeds @ group, deals, axis=1).mean(axis=1)

    deals = rng.integers(DEALS, size=(200, DEALS))
    low, high = np.quantile(resampled_means(first) - resampled_means(second), [0.025, 0.975])
    return low < 0 < high


@pytest.mark.strength
@pytest.mark.parametrize(
    ("seeds", "spreads", "shared"),
    [
        ((3, 3), (40, 40), 0.3),
        ((3, 3), (60, 10), 0.3),
        ((3, 3), (0, 0), 0.3),
        ((3, 3), (3, 3), 0.9),
        ((10, 10), (20, 20), 0.3),
    ],
)
def test_the_interval_covers(luck, seeds, spreads, shared):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(EXPERIMENTS):
        first = simulated_group(rng, luck, seeds[0], spreads[0], shared)
        second = simulated_group(rng, luck, seeds[1], spreads[1], shared)
        covered.append(not over_seeds_and_deals(first, second).excludes(0))
    print(f"\n{seeds} seeds, spreads {spreads}, {shared:.0%} shared: {np.mean(covered):.1%}", end="")
    assert 0.925 < np.mean(covered) < 0.985


@pytest.mark.strength
def test_a_plain_bootstrap_of_three_seeds_would_not(luck):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(EXPERIMENTS):
        first, second = (simulated_group(rng, luck, 3, 40, 0.3) for _ in range(2))
        covered.append(plain_bootstrap_covers(rng, first, second))
    print(f"\nplain bootstrap: {np.mean(covered):.1%}", end="")
    assert np.mean(covered) < 0.9


def test_with_no_luck_in_the_deals_it_is_students_interval():
    estimate = over_seeds_and_deals(np.repeat([[10], [12], [17]], 50, axis=1))
    assert estimate.mean == 13
    assert estimate.error == pytest.approx(4.303 * np.std([10, 12, 17], ddof=1) / 3**0.5, rel=0.03)


def test_luck_that_both_groups_share_cancels(luck):
    group = np.array([luck[:100], luck[:100]])
    assert over_seeds_and_deals(group + 5, group) == pytest.approx((5, 5, 5))
    assert over_seeds_and_deals(group).error > 10


def test_one_seed_claims_nothing_and_other_deals_are_refused():
    assert over_seeds_and_deals([[1, 2, 3]]).error == np.inf
    with pytest.raises(ArenaError, match="same deals"):
        over_seeds_and_deals(np.ones((2, 3)), np.ones((2, 4)))
    with pytest.raises(ArenaError, match="a row for each seed"):
        over_seeds_and_deals([1, 2, 3])


def test_the_command_compares_the_groups_own_contests(fh):
    command = "compare club natural-club vs beginner natural-beginner --against club --deals 300"
    result = json.loads(fh(command, "--json").out)
    teams = ["club", "natural-club", "beginner", "natural-beginner"]
    outcomes = [duplicate(team, "club", deals=300).outcomes for team in teams]
    assert result["difference"] == over_seeds_and_deals(outcomes[:2], outcomes[2:]).to_dict()
    assert result["groups"][1]["names"] == ["beginner-v1", "natural-beginner-v1"]
    assert "The first group is stronger" in fh(command).out


def test_bad_groups_are_refused(fh):
    assert "one `vs`" in fh("compare club beginner").status
    assert "list of 2" in fh("compare club vs beginner random").status
    with pytest.raises(ArenaError, match="more than once"):
        compare(["club", "beginner"], ["club", "random"])
