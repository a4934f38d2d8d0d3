"""Keeping the deals in which the others' moves make sense."""

import numpy as np
import pytest

import fh_agents
from fh_agents.search.determinization.resampling import resample, resample_among
from fh_agents.search.determinization.uniform import uniform_deals
from fh_env import ACTIONS, Game
from helpers import SOUTH, TABLES, auction, positions

EXPERT = fh_agents.load("expert")


def even_and_resampled(view, dealt, wanted):
    rng = np.random.default_rng(0)
    even = uniform_deals(view, dealt, rng)
    resampled = resample(even, wanted, view, EXPERT.policy(view.rules).logits, rng)
    return [[Game.from_table(view.rules, table) for table in tables] for tables in (even, resampled)]


def test_a_seat_that_bid_hearts_holds_more_of_them_in_the_deals_that_are_kept():
    def hearts(games):
        return np.mean([sum(card[0] == "H" for card in game.hands[SOUTH]) for game in games])

    even, resampled = even_and_resampled(auction("7H").view(), 1600, 100)
    assert hearts(resampled) > hearts(even) + 0.5


@pytest.mark.parametrize("house", TABLES)
def test_enough_deals_are_kept_even_after_senseless_moves_and_all_fit_the_view(house):
    for game in positions(TABLES[house], hands=2):
        if not game.is_over:
            _, resampled = even_and_resampled(game.view(), 12, 3)
            assert len(resampled) == 3
            assert all((deal.view().observation == game.view().observation).all() for deal in resampled)


def test_a_move_weighs_the_models_of_its_own_side_alone():
    def always(call, tables):
        return np.tile(np.where(np.array(ACTIONS) == call, 0, -9), (tables, 1))

    def models(tables, where):
        return [always("PASS", len(where)), always("7H", len(where))]

    view = auction("7H").view()
    rng = np.random.default_rng(0)
    priors = np.array([[0.8, 0.2], [0.8, 0.2]])
    _, posteriors = resample_among(uniform_deals(view, 8, rng), 2, view, models, priors, rng)
    assert posteriors[:, view.side] == pytest.approx(priors)
    # No move has less than 0.05 of a model's favourite's odds, so it is 0.8 * 0.05 against 0.2.
    assert posteriors[:, 1 - view.side] == pytest.approx(np.array([[1 / 6, 5 / 6]] * 2))
