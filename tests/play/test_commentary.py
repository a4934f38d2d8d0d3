import pytest

from fh_play.wording import commentary
from play.rigging import KITTY, PASSES, played_out, rigged


def explained(moves, **options):
    hand = played_out(rigged(moves, **options)).game
    return hand, commentary.headline(hand), commentary.reasons(hand)


def test_a_slam_says_what_it_lifted():
    _, headline, reasons = explained(["7H", *PASSES])
    assert headline == "South made 7♥"
    assert reasons == ["A slam! Taking all ten tricks lifts the bid's 200 to 250.", "Took no tricks."]
    assert "already earns 500" in explained(["10H", *PASSES])[2][0]
    assert "extra tricks earn nothing" in explained(["7H", *PASSES], slam=False)[2][0]


def test_the_stop_is_explained_only_when_it_bites():
    hand, headline, reasons = explained(["PASS", "10C", "PASS", "PASS"], scores=(480, 100))
    assert (hand.scores, headline) == ((490, -360), "West went down in 10♣")
    assert "defenders stop at 490" in reasons[0]
    assert "costs the bid's 460" in reasons[1]
    assert "stop" not in explained(["PASS", "10C", "PASS", "PASS"])[2][0]


def test_misere():
    assert explained([*PASSES, "OMIS", *KITTY])[2] == [
        "Defenders score nothing against a misère.",
        "Lost every trick, which earns the bid's 500.",
    ]
    assert explained(["OMIS", *PASSES, *KITTY, "JK:H"])[2][0].startswith("Took trick 1, which ends the hand")


def test_discard_credit_and_a_hand_thrown_in():
    assert "needing 5 (the discards count for 2)" in explained(["7H", *PASSES], slam=False, discard_credit=2)[2][0]
    assert "thrown in" in explained(["PASS"] * 4)[1]


@pytest.mark.parametrize(
    ("moves", "scores", "ending"),
    [
        (["7H", *PASSES], (300, 0), "We reached 500 by making a bid."),
        (["PASS", "10C", "PASS", "PASS"], (0, -100), "They went out the back door, at −500 or below."),
    ],
)
def test_why_a_match_ended(moves, scores, ending):
    assert commentary.ending(explained(moves, scores=scores)[0], ("We", "They")) == ending
