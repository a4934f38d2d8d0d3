import dataclasses

import pytest

import fh_agents
from fh_env import PRESETS, Rules
from fh_play.web import replies
from play.rigging import KITTY, PASSES, rigged, with_game


@pytest.mark.parametrize("opening", [[], ["7H", *PASSES], ["PASS", "7S", "MIS", "PASS", "PASS"], [*PASSES, "OMIS"]])
def test_no_reply_depends_on_hidden_cards(opening):
    match = rigged(opening)
    club = fh_agents.load("club", seed=0)
    deals_that_differed = 0
    while not match.game.is_over:
        other_deal = match.game.view(0).sample(match.turn, episode="hand")
        deals_that_differed += other_deal.hands != match.game.hands
        other_match = dataclasses.replace(with_game(match, other_deal), seed=1)
        assert replies.match(other_match) == replies.match(match)
        match = match.after([club.act(match.game.view())])
    assert deals_that_differed > 5


def test_the_hand_is_sorted_with_joker_and_left_bower_among_the_trumps():
    cards = replies.match(rigged(["7H", *PASSES]))["frame"]["seats"][0]["cards"]
    assert " ".join(card["name"] for card in cards) == "JK HJ DJ HA HK HQ H6 SA SK DA D7 CA C8"
    assert [card["role"] for card in cards[:4]] == ["trump", "right bower", "left bower", "trump"]
    assert {card["name"] for card in cards if card["from_kitty"]} == set(KITTY)


def test_free_play_offers_every_preset_and_house_option(room):
    lobby = replies.lobby(room)
    assert [preset["name"] for preset in lobby["presets"]] == list(PRESETS)
    assert lobby["house_options"].keys() == dataclasses.asdict(Rules()).keys() - {"seats", "pack", "kitty_size"}
