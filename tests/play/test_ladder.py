import fh_agents
from fh_env import Game
from fh_env.core.chance import streams
from fh_env.deals import new_tables
from fh_play.calibration import calibrate, play_matches
from fh_play.ladder import LADDER
from fh_play.roster import Roster


def test_every_table_can_be_seated():
    for venue in LADDER:
        assert Roster().seat(venue.players(), Game().rules, seed=0).keys() == {1, 2, 3}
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
