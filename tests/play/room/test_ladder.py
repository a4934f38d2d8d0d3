import numpy as np
import pytest

import fh_agents
from fh_env import ACTIONS, Rules
from fh_env.matches import play_matches_by_hand
from fh_eval.puzzles.suite import puzzles
from fh_play.room import ladder
from fh_play.room.roster import Roster

NORTH = 2


def test_every_table_can_be_seated():
    for venue in ladder.LADDER:
        assert Roster().digests(venue.players()) == {}
        assert Roster().seat(venue.players(), Rules(), seed=0).keys() == {1, 2, 3}
        assert all(name.removeprefix("careful-").startswith(("sociable-", "steady-")) for name in venue.players()[1:])
        assert venue.partner.startswith("careful-")
        assert 0 < venue.margins[0] < venue.margins[1]


@pytest.mark.parametrize("partner", sorted({venue.partner for venue in ladder.LADDER}))
def test_no_partner_trumps_a_sure_winner(partner):
    agent = fh_agents.load(partner, seed=0)
    tempting = [puzzle for puzzle in puzzles() if puzzle.name.startswith("partners-winner")]
    assert [ACTIONS[agent.act(puzzle.view)] in puzzle.blunders for puzzle in tempting] == [False] * 4


@pytest.mark.strength
@pytest.mark.parametrize("number", [1, 6, 7])
def test_open_misere_is_rare_and_north_is_sound(number):
    players = [fh_agents.load(name, seed=0) for name in ladder.venue(number).players("sociable-club")]
    matches = play_matches_by_hand(players, 200, seed=1)
    hands = [hand for match in matches for hand in match]
    assert np.mean([hand.contract == "OMIS" for hand in hands]) < 0.04
    assert np.mean([match[-1].contract == "OMIS" for match in matches]) < 0.1
    assert np.mean([hand.made for hand in hands if hand.declarer == NORTH]) > 2 / 3
