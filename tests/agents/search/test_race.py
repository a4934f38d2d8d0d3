"""The race between moves."""

import numpy as np
import pytest

from fh_agents.search.race import against_the_favourite, best_move, round_sizes


@pytest.mark.parametrize("most", [80, 16])
def test_rounds_use_every_deal_and_none_is_too_large(most):
    for samples in range(1, 500):
        sizes = round_sizes(samples, most)
        assert sum(sizes) == samples
        assert all(0 < size <= most for size in sizes)


def run_race(means, noise, **settings):
    """Return the winner among moves with these true means, and how many deals it took."""
    rng = np.random.default_rng(0)
    dealt = []

    def evaluate(size, moves):
        dealt.append(size)
        return rng.normal(np.array(means)[moves, None], noise, (len(moves), size))

    winner = best_move(np.arange(len(means)), round_sizes(400), evaluate, against_the_favourite(400, **settings))
    return winner, sum(dealt)


def test_a_clear_winner_ends_the_race_early_and_a_close_one_takes_longer():
    clear_winner, clear_deals = run_race([0, -50, 200], noise=100)
    close_winner, close_deals = run_race([0, 20, -50], noise=100)
    assert (clear_winner, close_winner) == (2, 1)
    assert clear_deals < close_deals <= 400


def test_caution_or_a_head_start_keeps_the_favourite():
    assert run_race([0, 20], noise=100, caution=10)[0] == 0
    assert run_race([0, 20], noise=100, priors=np.array([100, 0]))[0] == 0


@pytest.mark.parametrize(("indifference", "kept"), [(0, [True, True, True]), (10, [True, False, True])])
def test_a_near_tie_drops_out_of_a_race_that_is_indifferent_to_it(indifference, kept):
    level = np.zeros(32)
    near_tie = np.resize([10.0, -12.0], 32)
    gamble = np.resize([500.0, -520.0], 32)
    race = against_the_favourite(400, indifference=indifference)
    assert race(np.arange(3), np.array([level, near_tie, gamble])).tolist() == kept
