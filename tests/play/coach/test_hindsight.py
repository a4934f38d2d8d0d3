import pytest

import fh_agents
from fh_play.coach.hindsight import hindsight
from fh_play.wording.commentary import AS_SOUTH
from play.rigging import KITTY, PASSES, played_out, rigged

LAST_DISCARD = 6  # Its place among the moves, after four calls.


def looking_back(match):
    return hindsight(played_out(match).hands[0].record, AS_SOUTH)


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        (["7H", *PASSES], "The contract, 7♥, was made, and could not have been set."),
        (["OMIS", *PASSES], "went down, and could not have been made against best defence."),
        (["PASS"] * 4, "nothing to solve."),
    ],
)
def test_a_hand_that_never_turned(moves, verdict):
    found = looking_back(rigged(moves))
    assert found.verdict.endswith(verdict)
    assert found.turning_points == []


def test_the_discard_that_lost_the_contract():
    found = looking_back(rigged(["10H", *PASSES, "JK", "HJ", "DJ"]))
    assert found.verdict == "The contract, 10♥, went down, but could have been made."
    discard = found.turning_points[0]
    assert discard.at == LAST_DISCARD
    assert not discard.makes
    thrown, better = discard.words.split(". ")
    assert thrown.startswith("You threw away the Joker, the jack of hearts and the jack of diamonds, which let")
    assert better == "Throwing the jack of diamonds, the eight of clubs and the seven of diamonds would have made it."
    assert max(fh_agents.solve(rigged(["10H", *PASSES, "DJ", "C8", "D7"]).game).values()) == 10


def test_the_card_that_lost_the_contract():
    [point] = looking_back(rigged(["10H", *PASSES, "C8", "D7", "SK", "H6", "HT"])).turning_points
    assert point.at == LAST_DISCARD + 1
    assert not point.makes
    assert point.words.startswith("Trick 1: You played the six of hearts, which let the contract be set.")


def test_each_turning_point_turns_the_solvers_verdict():
    erratic = fh_agents.load("random", seed=0)
    directions_seen = set()
    for _ in range(8):
        match = rigged(["8S", *PASSES, *KITTY])
        while not match.game.is_over:
            match = match.after([erratic.act(match.game.view())])
        record = match.hands[0].record
        points = hindsight(record, AS_SOUTH).turning_points
        turning_cards = [point for point in points if point.at > LAST_DISCARD]
        for point in turning_cards:
            tricks = fh_agents.solve(record.replay(point.at))
            assert (tricks[record.moves[point.at]] >= 8) == point.makes
            assert min(tricks.values()) < 8 <= max(tricks.values())
            directions_seen.add(point.makes)
        if points:
            assert points[-1].makes == match.game.made
    assert directions_seen == {True, False}
