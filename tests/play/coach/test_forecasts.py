import pytest

import fh_agents
from fh_play.coach.forecasts import DEALS, Forecast
from play.rigging import KITTY, PASSES, rigged


def forecast_for_south(match):
    return Forecast(match.game.view(0), fh_agents.load("expert"))


def test_the_chance_of_a_bid_comes_from_playing_it():
    assert forecast_for_south(rigged(strong=0)).chance(["7H"]) > 0.95
    assert forecast_for_south(rigged(strong=1)).chance(["10NT"]) < 0.05


def test_each_discard_is_worth_the_declarers_net_points():
    keeping_winners, throwing_winners = forecast_for_south(rigged(["10H", *PASSES])).points([KITTY, ["JK", "HJ", "DJ"]])
    assert list(keeping_winners) == pytest.approx([500] * DEALS)
    assert throwing_winners.mean() < 0  # The contract now goes down more often than not.
