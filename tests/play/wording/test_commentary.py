import pytest

from fh_play.wording import commentary
from play.rigging import KITTY, PASSES, THROWN_IN, played_out, rigged

WEST_OVERBIDS = ["PASS", "10C", "PASS", "PASS"]


def finished(moves, **options):
    return played_out(rigged(moves, **options)).game


def our_reason(moves, **options):
    return commentary.reasons(finished(moves, **options))[0]


def test_a_slam_says_what_it_lifted():
    hand = finished(["7H", *PASSES])
    assert commentary.headline(hand) == "South made 7♥"
    assert commentary.reasons(hand) == ["A slam! Taking all ten tricks lifts the bid's 200 to 250.", "Took no tricks."]
    assert "already earns 500" in our_reason(["10H", *PASSES])
    assert "extra tricks earn nothing" in our_reason(["7H", *PASSES], slam=False)


def test_the_stop_is_explained_only_when_it_bites():
    hand = finished(WEST_OVERBIDS, scores=(480, 100))
    assert hand.scores == (490, -360)
    assert commentary.headline(hand) == "West went down in 10♣"
    ours, theirs = commentary.reasons(hand)
    assert "defenders stop at 490" in ours
    assert "costs the bid's 460" in theirs
    assert "stop" not in our_reason(WEST_OVERBIDS)


def test_misere():
    assert commentary.reasons(finished([*PASSES, "OMIS", *KITTY])) == [
        "Defenders score nothing against a misère.",
        "Lost every trick, which earns the bid's 500.",
    ]
    assert our_reason(["OMIS", *PASSES, *KITTY, "JK:H"]).startswith("Took trick 1, which ends the hand")


def test_discard_credit():
    assert "needing 5 (the discards count for 2)" in our_reason(["7H", *PASSES], slam=False, discard_credit=2)


@pytest.mark.parametrize(
    ("moves", "headline"),
    [
        (THROWN_IN, "Everyone passed: the hand is thrown in"),
        (["7H"], "The record stops here"),
        (["7H", *PASSES], "The record stops here, in 7♥"),
    ],
)
def test_the_headline_of_a_hand_that_was_not_played_out(moves, headline):
    assert commentary.headline(rigged(moves).game) == headline


@pytest.mark.parametrize(
    ("moves", "scores", "ending"),
    [
        (["7H", *PASSES], (300, 0), "We reached 500 by making a bid."),
        (WEST_OVERBIDS, (0, -100), "They went out the back door, at −500 or below."),
    ],
)
def test_why_a_match_ended(moves, scores, ending):
    assert commentary.ending(finished(moves, scores=scores), ("We", "They")) == ending
