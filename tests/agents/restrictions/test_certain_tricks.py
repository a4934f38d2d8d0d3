"""Counting certain tricks, and bidding them."""

import random

import pytest

import fh_agents
from fh_agents.restrictions.certain_tricks import certain_tricks
from fh_env import ACTIONS, Rules
from fh_env.notation.names import STRAIN_NAMES
from fh_env.piles import pile_of
from helpers import auction, contract

TOP_SPADES = ["JK", "SJ", "CJ", "SA", "SK", "SQ", "ST", "S9", "S8", "S7"]


def certain(hand, strain):
    return certain_tricks(pile_of(hand, Rules(), 0), Rules().cards, STRAIN_NAMES.index(strain))


@pytest.mark.parametrize(
    ("hand", "strain", "tricks"),
    [
        ("JK SJ CJ SA SK SQ DA HA C5 C6", "S", 8),  # Six trumps draw the other six.
        ("JK SJ CJ SA SK S5 DA HA C5 C6", "S", 5),
        ("JK SJ CJ SA SK S5 S6 DA HA C5", "S", 9),
        ("SJ CJ SA SK SQ ST S9 DA HA CA", "S", 0),
        ("JK SA SK DA DK HA HQ C5 C6 C7", "NT", 6),
        ("SA SK SQ DA DK DQ HA HK CA CK", "NT", 0),
    ],
)
def test_only_tricks_that_nothing_can_take_are_counted(hand, strain, tricks):
    assert certain(hand.split(), strain) == tricks


def test_the_solver_never_finds_fewer():
    rng = random.Random(0)
    counted = 0
    for _ in range(30):
        hand = TOP_SPADES[:4] + rng.sample([*TOP_SPADES[4:], "S5", "DA", "DK", "HA", "HK", "CA", "C5"], 6)
        for strain in "S", "NT":
            tricks = certain(hand, strain)
            counted += tricks
            assert max(fh_agents.solve(contract(f"6{strain}", south=" ".join(hand))).values()) >= tricks
    assert counted > 300


@pytest.mark.parametrize("name", ["adept", "expert", "master@4"])
@pytest.mark.parametrize("tricks", [6, 8, 9, 10])
def test_last_to_call_a_tier_bids_its_certain_tricks(name, tricks):
    game = auction("PASS PASS PASS", east=" ".join([*TOP_SPADES[:tricks], "-S"]))
    bid = ACTIONS[fh_agents.load(name, seed=0).act(game.view())]
    assert bid in [f"{level}S" for level in range(tricks, 11)]
