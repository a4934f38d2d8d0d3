import numpy as np
import pytest

import fh_agents
from fh_env import Game
from fh_env.core.chance import streams
from fh_env.deals import new_tables
from fh_env.matches import play_matches_by_hand
from fh_play.room.ladder import LADDER
from fh_play.room.roster import Roster
from tools.calibrate_tables import calibrate, play_matches


def test_every_table_can_be_seated():
    for venue in LADDER:
        assert Roster().seat(venue.players(), Game().rules, seed=0).keys() == {1, 2, 3}
        assert all(name.startswith(("sociable-", "steady-")) for name in venue.players()[1:])
        assert 0 < venue.margins[0] < venue.margins[1]


def test_calibration_plays_the_matches_that_game_would():
    players, rules = ["beginner", "club", "club", "beginner"], Game().rules
    bots, expected = [fh_agents.load(name) for name in players], []
    for table in new_tables(rules, streams(7, 12)):
        game = Game.from_table(rules, table)
        while not game.is_over:
            game.step(bots[game.to_act].act(game.view()))
        expected.append((game.winner == 0, game.scores[0] - game.scores[1]))
    assert list(zip(*play_matches(players, 12, seed=7), strict=True)) == expected


def test_the_calibration_report(capsys):
    calibrate(table=[2], south=["club"], matches=10, deals=200)
    said = capsys.readouterr().out
    assert "of 10 matches" in said
    assert "beat table 1's by +" in said


@pytest.mark.parametrize("venue", [LADDER[n - 1] for n in (1, 6, 7)], ids=lambda venue: venue.name)
def test_open_misere_is_rare_and_north_is_sound(venue):
    matches = play_matches_by_hand(
        [fh_agents.load(name, seed=0) for name in venue.players("sociable-club")], 200, seed=1
    )
    hands = [hand for match in matches for hand in match]
    assert np.mean([hand.contract == "OMIS" for hand in hands]) < 0.04
    assert np.mean([match[-1].contract == "OMIS" for match in matches]) < 0.1
    assert np.mean([hand.made for hand in hands if hand.declarer == 2]) > 2 / 3
