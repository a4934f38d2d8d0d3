"""Which bids are natural."""

import pytest

from fh_agents.styles import is_natural
from helpers import auction, contract


@pytest.mark.parametrize(
    ("cards", "calls", "bid", "expected"),
    [
        ("HA HK HQ H5 -H", "", "6H", True),
        ("HA HK HQ -H", "", "6H", False),
        ("JK DJ H5 H6 -H", "", "7H", True),
        ("H5 H6 -H", "6S PASS 6H PASS", "7H", True),
        ("H5 -H", "6S PASS 6H PASS", "7H", False),
        ("H5 H6 -H", "6S 6H 7S PASS", "7H", False),
        ("JK SA HK", "", "6NT", True),
        ("JK SA", "", "6NT", False),
        ("JK SA", "6S PASS 6NT PASS", "7NT", True),
        ("JK SA", "", "OMIS", True),
        ("", "", "PASS", True),
    ],
)
def test_a_natural_bid_shows_what_it_names(cards, calls, bid, expected):
    assert is_natural(auction(calls, south=cards).view(), bid) is expected


def test_nobody_has_a_partner_to_raise_in_a_game_of_three():
    assert not is_natural(auction("6S 6C 6H", "three_player", south="H7 H8 -H").view(), "7H")


def test_every_card_is_natural():
    view = contract("7H").view()
    assert all(is_natural(view, card) for card in view.legal_moves)
