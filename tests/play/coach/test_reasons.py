"""A hint's reason is true of the position."""

import pytest

from fh_play.coach import reasons
from play.rigging import KITTY, PASSES, rigged

WEST_LEADS = ["PASS", "7S", "PASS", "PASS", *KITTY]


@pytest.mark.parametrize(
    ("strong", "before", "moves", "words"),
    [
        (0, [], ["7H"], "six trumps with the Joker, both bowers and the ace: 7♥"),
        (0, [], ["6NT"], "the Joker, four aces and two kings: 6NT"),
        (3, [], ["6S"], "four trumps with the right bower: 6♠"),
        (2, [], ["6C"], "three trumps with the right bower: 6♣"),
        (3, ["6S", "PASS", "6C", "PASS"], ["7C"], "three trumps with the left bower, opposite partner's 6♣: 7♣"),
        (1, [], ["OMIS"], "ten cards below the nine: open misère"),
        (3, ["6S", "PASS", "8C", "PASS"], ["PASS"], "partner holds the bid: 8♣"),
        (
            3,
            ["6S", "7H", "PASS", "PASS"],
            ["PASS"],
            "your longest suit is spades, four trumps with the right bower: 8♠",
        ),
        (3, ["6S", "10H", "PASS", "PASS"], ["PASS"], "no bid in spades, your longest suit, is high enough: their 10♥"),
        (0, ["7H", *PASSES], ["C8", "CA", "D7"], "that keeps seven trumps, and no clubs: your 7♥ then"),
        (0, ["7H", *PASSES, *KITTY], ["HQ"], "Q♥ draws trumps, with up to six still out, all lower: your 7♥ then"),
        (0, ["7H", *PASSES, *KITTY], ["SK"], "K♠ beats every spade still out: your 7♥ then"),
        (3, ["7S", *PASSES, *KITTY], ["DK"], "K♦ is one of your two diamonds, with one higher unseen: your 7♠ then"),
        (0, [*WEST_LEADS, "S8", "S7", "S5"], ["SK"], "K♠ is the cheapest card that beats 8♠: their 7♠ then"),
        (0, [*WEST_LEADS, "S8", "SQ", "S5"], ["JK"], "Joker beats partner's Q♠: their 7♠ then"),
        (0, [*WEST_LEADS, "SJ", "S7", "S5"], ["SK"], "K♠ ducks J♠: their 7♠ then"),
        (0, [*WEST_LEADS, "CK", "C9", "C5"], ["CA"], "A♣ is the only card that you may play: their 7♠ then"),
        (
            1,
            ["PASS", "7H", "PASS", "PASS", *KITTY, "SA", "S8", "S7"],
            ["S5"],
            "5♠ goes, as you cannot beat A♠: their 7♥ then",
        ),
    ],
)
def test_the_words(strong, before, moves, words):
    view = rigged(before, strong=strong).game.view(0)
    assert reasons.reason(view, moves, lambda _: 0.68) == f"{words} makes about seven times in ten"


@pytest.mark.parametrize(
    ("chance", "words"),
    [(0.04, "almost never makes"), (0.12, "makes about once in ten"), (0.96, "almost always makes")],
)
def test_the_odds_at_either_end(chance, words):
    assert reasons.odds(chance) == words
