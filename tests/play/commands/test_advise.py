import json

import pytest

from helpers import fh

TYPED = "joker jh jd ah kh qh as ks ad ac"


def test_a_call_gets_estimates_and_the_chance_of_each_bid(capsys):
    advice = json.loads(fh(capsys, "advise", TYPED, "--moves", "p p p", "--dealer", "south", "--json"))
    assert advice["choice"] in (["9NT"], ["10H"], ["10NT"])
    assert advice["options"][0]["points"] > 400
    assert advice["chances"]["10H"] > 0.9
    assert advice["chances"]["OMIS"] < 0.1


def test_a_kitty_typed_with_dashes_is_read_as_it_is_meant(capsys):
    with_dashes = fh(capsys, "advise", TYPED, "--moves", "8h p p p", "--kitty", "9♥ - Q♠ - 10♣")
    assert "would throw away" in with_dashes
    assert with_dashes == fh(capsys, "advise", TYPED, "--moves", "8h p p p", "--kitty", "9h qs 10c")


def test_a_discard_of_five(capsys):
    shown = fh(capsys, "advise", TYPED, "--rules", "american", "--moves", "9h p p p", "--kitty", "4s 5s 4c 5c 4d")
    [advice] = [line for line in shown.splitlines() if "would throw away" in line]
    for card in ("4♠", "5♠", "4♣", "5♣", "4♦"):
        assert card in advice


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["joker jh"], "10"),
        ([TYPED.replace("ac", "banana")], "banana"),
        ([TYPED, "--moves", "7h"], "it is West's turn"),
        ([TYPED, "--moves", "7h 6s"], "move 2, '6s' by West"),
        ([TYPED, "--dealer", "west", "--moves", "6s - 7h"], "could be a pass"),
        ([TYPED, "--moves", "7h p p p"], "cards of the kitty"),
        ([TYPED, "--score", "120"], "2 whole numbers"),
        ([TYPED, "--dealer", "middle"], "no seat 'middle'"),
    ],
)
def test_it_says_what_is_wrong(arguments, reason, capsys):
    assert reason in fh(capsys, "advise", *arguments)
