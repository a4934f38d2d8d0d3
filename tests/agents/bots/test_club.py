"""`club`'s habits, each in a small position."""

import pytest

import fh_agents
from fh_env import ACTIONS, Phase, Rules
from helpers import auction, contract, discarding, play

LOW = "S5 S6 S8 C5 C7 D4 D5 D7 H4 H6"
FLAT = "SQ S9 S8 CQ C9 C8 DT D9 HT H9"


def move(game):
    return ACTIONS[fh_agents.load("club").act(game.view())]


def test_bids_its_full_count_at_once():
    assert move(auction(south="JK HJ DJ HA HK HQ H5 SA S5 C5")) in ("8H", "9H")


def test_passes_a_flat_hand():
    assert move(auction(south=FLAT)) == "PASS"


def test_raises_partner_on_a_hand_that_could_not_compete_alone():
    support = "HJ HA H9 H8 SA S9 S8 C9 C8 D9"
    assert move(auction("7H 8S", north=support)) == "8H"
    assert move(auction("PASS 8S", north=support)) == "PASS"


def test_bids_no_trumps_on_high_cards_in_every_suit():
    assert move(auction(south="JK SA SK S5 CA CK DA D5 HA H5")).endswith("NT")


def test_bids_misere_when_every_suit_is_guarded():
    assert move(auction(south=LOW)) == "OMIS"
    assert move(auction("7S", Rules(open_misere=False), west=LOW)) == "MIS"


def test_sacrifices_only_when_their_contract_would_win_the_match():
    hand = "SK SQ S9 S8 S6 C9 C8 D9 D8 H9"
    assert move(auction("PASS PASS 7H", east=hand)) == "PASS"
    assert move(auction("PASS PASS 7H", east=hand, scores=[400, 200])) != "PASS"


def test_lets_them_play_a_hopeless_ten():
    assert move(auction("10S", west="JK SJ S9 CA CK C9 DA D9 HA H9", scores=[300, 440])) == "PASS"


def test_discards_to_make_a_void():
    game = discarding("7H", south="JK HJ HA HK H9 H8 SA SK C9 D9", west="DJ SJ CJ")
    while game.phase is Phase.DISCARD:
        game.step(move(game))
    suits = {card[0] for card in game.hands[0]}
    assert not {"C", "D"} <= suits
    assert not {"JK", "HJ", "HA", "HK", "H9", "H8", "SA"} & set(game.discards)


def test_draws_trumps_from_the_top():
    assert move(contract("7H", south="JK HJ HK H9 H8 SA S9 C9 C8 D9")) in ("JK", "HJ")


def test_does_not_overtake_partner():
    game = contract("7H", south="SK", west="S9", north="SA S8 S7", east="SQ")
    assert move(play(game, "SK S9")) == "S7"


@pytest.mark.parametrize("bid", ["MIS", "OMIS"])
def test_misere_defenders_duck_as_high_as_they_can(bid):
    game = contract(bid, south="ST", west="SA S9 S8", east="SK SQ SJ")
    assert move(play(game, "ST")) == "S9"


def test_misere_declarer_discards_the_joker():
    assert move(discarding("MIS", south="JK")) == "JK"
