"""The restriction `careful`."""

import numpy as np
import pytest

import fh_agents
from fh_agents.restrictions import barred_moves
from fh_agents.search.equals import distinct_masks
from fh_env import ACTIONS
from fh_env.core.arrays import as_tables
from fh_env.core.batched import apply_at
from fh_env.core.table import OVER
from helpers import TABLES, contract, discarding, play
from tools.laydowns import declared, laydowns

LAYDOWN = "JK CJ SJ CA CK CQ CT C9 SA DA"


def barred(game):
    flags = barred_moves(["careful"], as_tables(game.table))[0]
    return {move for move in game.legal_moves if flags[ACTIONS.index(move)]}


def test_trumps_are_drawn_before_a_side_ace_is_cashed():
    game = contract("10C", south=LAYDOWN, west="C5 C6 -C", north="-C", east="C7 C8 -C")
    assert barred(game) == {"SA", "DA"}
    play(game, "JK C5")
    play(game, f"{game.legal_moves[0]} C7 CJ C6")
    play(game, f"{game.legal_moves[0]} C8")
    assert barred(game) == set()


def test_no_certain_trick_is_discarded_for_a_doubtful_one():
    game = discarding("10C", south=LAYDOWN, west="DJ HJ SK DK HA")
    assert barred(game) >= {"SA", "DA"}
    assert not barred(game) & set(game.kitty)


def test_a_hand_with_a_loser_is_left_to_its_own_judgement():
    assert barred(contract("9C", south="JK CJ SJ CA CK CQ CT C9 SA D4")) == set()


@pytest.mark.parametrize("house", TABLES)
def test_any_moves_that_it_allows_make_a_laydown_ten(house):
    tables = declared(*laydowns(TABLES[house], 200, seed=0))
    rng = np.random.default_rng(0)
    while len(playing := np.flatnonzero(tables["phase"] != OVER)):
        allowed = distinct_masks(tables, playing) & ~barred_moves(["careful"], tables, playing)
        assert allowed.any(1).all()
        apply_at(tables, playing, (allowed * rng.uniform(1, 2, allowed.shape)).argmax(1))
    assert tables["made"].all()


def test_partners_ace_is_not_trumped_but_a_king_that_may_be_beaten_is():
    hands = {"west": "D5", "north": "H4 HA -D", "east": "D6"}
    assert barred(play(contract("7H", south="DA", **hands), "DA D5")) >= {"H4", "HA"}
    assert barred(play(contract("7H", south="DK", **hands), "DK D5")) == set()


def test_the_last_to_play_never_trumps_a_trick_that_is_won():
    game = play(contract("7H", south="D4", west="D9", north="D5", east="H4 -D"), "D4 D9 D5")
    assert "H4" in barred(game)


@pytest.mark.parametrize(("trumps", "expected"), [("JK HA", set()), ("JK", {"JK"}), ("H4", set())])
def test_partners_winner_may_be_saved_from_a_ruff_but_not_by_a_lone_master(trumps, expected):
    game = contract("7H", south="DA DK", west="D5 D6", north=f"{trumps} CA CK SA -D -H", east="C5 H5 -D")
    play(game, "DA D5 CK C5 DK D6")
    assert barred(game) == expected


@pytest.mark.parametrize("name", ["careful-club", "careful-expert"])
def test_a_careful_agent_throws_a_side_card_in_place_of_the_ruff(name):
    game = contract("7H", south="DA DK", west="D5 D6", north="JK CA CK SA -D -H", east="C5 H5 -D")
    play(game, "DA D5 CK C5 DK D6")
    assert ACTIONS[fh_agents.load("club").act(game.view())] == "JK"
    assert ACTIONS[fh_agents.load(name).act(game.view())][0] in "SC"
