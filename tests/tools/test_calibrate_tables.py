import fh_agents
from fh_env import Game, Rules
from fh_env.core.chance import streams
from fh_env.deals import new_tables
from tools.calibrate_tables import calibrate, play_matches


def test_it_plays_the_matches_that_game_would():
    players = ["beginner", "club", "club", "beginner"]
    bots = [fh_agents.load(name) for name in players]
    expected = []
    for table in new_tables(Rules(), streams(7, 12)):
        game = Game.from_table(Rules(), table)
        while not game.is_over:
            game.step(bots[game.to_act].act(game.view()))
        expected.append((game.winner, game.scores))
    ends = [hands[-1] for hands in play_matches(players, 12, seed=7)]
    assert [(end.winner, end.scores) for end in ends] == expected


def test_the_report(capsys):
    calibrate(table=[2], south=["club"], matches=10, deals=200)
    said = capsys.readouterr().out
    assert "of 10 matches" in said
    assert "beat table 1's by +" in said
