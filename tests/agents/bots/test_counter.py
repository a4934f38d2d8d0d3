"""`counter`'s settings, and what it infers."""

import numpy as np
import pytest

import fh_agents
from fh_agents.bots.counter.bot import ROUND
from fh_env import ACTIONS, AgentError, Batch, Views
from fh_env.core.knowledge import conceal
from fh_env.core.table import TABLE
from helpers import EAST, SOUTH, TABLES, WEST, auction, contract, play, positions


def deals_for(view, rounds):
    counter = fh_agents.load("counter", seed=0, samples=rounds * ROUND)
    return np.concatenate([deals.copy() for deals in counter.rounds(view.table)])


def share_holding(view, seat, card):
    hands = deals_for(view, 50)["hands"][:, seat]
    return ((hands >> ACTIONS.index(card)) & 1).mean()


@pytest.mark.parametrize("house", TABLES)
def test_deals_agree_with_all_that_the_seat_has_seen(house):
    seen = np.zeros(1, TABLE)[0]
    for game in positions(TABLES[house], hands=3):
        if not game.is_over:
            view = game.view()
            for table in deals_for(view, 1)[::5]:
                conceal(table, view.seat, seen)
                assert seen == view.table
                piles = [*map(int, table["hands"]), *map(int, table["played"])]
                assert sum(piles).bit_count() == sum(pile.bit_count() for pile in piles)
                sizes = [int(hand).bit_count() for hand in table["hands"][: game.rules.seats]]
                assert sizes == [len(hand) for hand in game.hands]


def test_a_bid_places_the_bower_and_a_pass_does_not():
    flat = "SQ S9 S8 CQ C9 C8 DT D9 HT H9"
    assert share_holding(auction("8H", west=flat).view(), SOUTH, "HJ") > 0.5
    assert share_holding(auction("PASS", west=flat).view(), SOUTH, "HJ") < 0.3


def test_a_seat_that_follows_with_a_loser_has_no_lower_card():
    game = play(contract("7H", south="SA", west="SQ", north="SK", east="ST S9"), "SA SQ")
    assert share_holding(game.view(), WEST, "S9") < 0.1
    assert share_holding(game.view(), EAST, "S9") > 0.3


def test_decisions_depend_on_the_seed_and_not_on_the_order_of_asking():
    views = Batch(60, seed=0).views()
    backwards = Views(views.rules, views.tables[::-1].copy())
    first = fh_agents.load("counter@4", seed=1).act_batch(views)
    assert list(fh_agents.load("counter", seed=1, samples=4).act_batch(backwards)[::-1]) == list(first)
    assert list(fh_agents.load("counter@4", seed=2).act_batch(views)) != list(first)


@pytest.mark.parametrize("samples", [0, -1, 2.5, True, "many", 10**9])
def test_bad_effort_is_refused(samples):
    with pytest.raises(AgentError, match="whole number from 1"):
        fh_agents.load("counter", samples=samples)
