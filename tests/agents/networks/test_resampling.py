import numpy as np
import pytest

import fh_agents
from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.search.determinization.resampling import resample
from fh_env import Game
from helpers import TABLES, auction, play, positions

EXPERT = fh_agents.load("expert")


def even_and_resampled(view, dealt, wanted):
    rng = np.random.default_rng(0)
    even = np.array([view.sample(rng).table for _ in range(dealt)])
    resampled = resample(even, wanted, view, rollout_policy(EXPERT.file(view.rules)).logits, rng)
    return [[Game.from_table(view.rules, table) for table in tables] for tables in (even, resampled)]


def test_a_seat_that_bid_hearts_holds_more_of_them_in_the_deals_that_are_kept():
    game = auction()
    bidder = game.to_act
    even, resampled = (
        np.mean([sum(card[0] == "H" for card in deal.hands[bidder]) for deal in deals])
        for deals in even_and_resampled(play(game, "7H").view(), 1600, 100)
    )
    assert resampled > even + 0.5


@pytest.mark.parametrize("house", TABLES)
def test_enough_deals_are_kept_even_after_senseless_moves_and_all_fit_the_view(house):
    for game in positions(TABLES[house], hands=2):
        if not game.is_over:
            _, resampled = even_and_resampled(game.view(), 12, 3)
            assert len(resampled) == 3
            assert all((deal.view().observation == game.view().observation).all() for deal in resampled)
