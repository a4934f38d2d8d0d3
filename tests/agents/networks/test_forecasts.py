"""What moves come to on imagined deals."""

import numpy as np
import pytest

import fh_agents
from fh_agents.networks.forecasts import Forecast
from fh_agents.networks.sampler import PosteriorSampler
from helpers import auction, contract, discarding

SOLID = "JK HJ DJ HA HK HQ HT H9 H8 H7"


def forecast_for(game, deals=64):
    return Forecast(game.view(), PosteriorSampler(fh_agents.load("expert"), effort=0.2), deals)


def test_the_chance_of_a_bid_comes_from_playing_it():
    forecast = forecast_for(auction(south=SOLID))
    assert forecast.chance_if_it_stands("10H", 32) == 1
    assert forecast.chance_if_it_stands("10S", 32) < 0.1


def test_after_a_pass_the_chance_is_that_of_the_standing_bid():
    top_cards = "JK HJ DJ HA HK SA SK CA DA"
    as_a_defender = forecast_for(auction("7H", west=top_cards))
    as_the_partner = forecast_for(auction("7H PASS", north=top_cards))
    assert as_a_defender.chance_if_it_stands("PASS", 32) < 0.1
    assert as_the_partner.chance_if_it_stands("PASS", 32) > 0.9


def test_a_discard_that_keeps_the_winners_is_worth_more():
    game = discarding("10H", south=SOLID)
    keeping, throwing = forecast_for(game).outcomes([game.kitty, ["JK", "HJ", "DJ"]])
    assert keeping.chance == 1
    assert throwing.chance < 0.9
    assert keeping.points.mean() > 400 > throwing.points.mean()


def test_a_claim_is_worth_what_playing_it_out_is():
    forecast = forecast_for(contract("8H", south=SOLID))
    [played] = forecast.outcomes([["JK"]])
    assert forecast.outcome_of_a_claim().points == pytest.approx(played.points)


def test_points_count_from_the_score_before_the_hand():
    [thrown_in] = forecast_for(auction("PASS PASS PASS", scores=[300, -200])).outcomes([["PASS"]])
    assert np.all(thrown_in.points == 0)
