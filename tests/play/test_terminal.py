import pytest

import fh_agents
from fh_env import PRESETS, Game
from fh_env.commands.main import main
from fh_env.notation.names import pretty
from fh_play.terminal import TerminalTable

DEAL = {
    "hands": [
        ["JK", "SA", "SK", "SQ", "HA", "HK", "HT", "DA", "CA", "C5"],
        ["SJ", "ST", "S9", "S8", "HQ", "HJ", "DK", "DQ", "CK", "CQ"],
        ["S7", "S6", "S5", "H9", "H8", "DJ", "DT", "D9", "CJ", "CT"],
        ["H7", "H6", "H5", "D8", "D7", "D6", "C9", "C8", "C7", "C6"],
    ],
    "kitty": ["H4", "D4", "D5"],
    "dealer": 3,
}


class Meek:
    def act(self, view):
        return view.legal_actions[-1]


def type_in(monkeypatch, lines, then=EOFError):
    lines = iter(lines)

    def answer(prompt):
        line = next(lines, None)
        if line is None:
            raise then
        return line

    monkeypatch.setattr("builtins.input", answer)


@pytest.mark.parametrize("rules", PRESETS)
def test_a_whole_match_typed_as_it_is_shown(rules, monkeypatch, capsys):
    game = Game(rules, seed=1)
    monkeypatch.setattr("builtins.input", lambda prompt: pretty(game.legal_moves[-1]))
    TerminalTable(game, dict.fromkeys((1, 2, 3), fh_agents.load("random", seed=0))).run()
    out = capsys.readouterr().out
    assert game.winner is not None
    assert ("You win!" in out) == (game.winner == 0)
    assert "Sorry" not in out


def test_mistakes_are_explained_and_asked_again(monkeypatch, capsys):
    game = Game(deal=DEAL)
    discards = ["4h 4d 4h", "4h 4d 5d 5c", "four of hearts", "4d, 5 of diamonds"]
    type_in(monkeypatch, ["banana", "", "misere", "7 no trumps", *discards, "♦k", "joker", "hearts"])
    TerminalTable(game, dict.fromkeys((1, 2, 3), Meek())).run()
    out = capsys.readouterr().out
    for complaint in ("not a call", "over a bid of seven", "already discarded", "only 3 cards", "do not hold the K♦"):
        assert complaint in out
    assert set(game.discards) == {"H4", "D4", "D5"}
    assert game.plays[0] == (0, "JK:H")


@pytest.mark.parametrize("ending", [EOFError, KeyboardInterrupt])
def test_leaving_is_clean(ending, monkeypatch, capsys):
    type_in(monkeypatch, [], then=ending)
    with pytest.raises(SystemExit) as stopped:
        main(["play", "--terminal", "--opponents", "random", "--partner", "random", "--seed", "3"])
    assert stopped.value.code == 0
    assert "You left the table" in capsys.readouterr().out
