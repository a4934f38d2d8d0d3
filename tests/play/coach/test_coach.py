"""Hints, and the review's better moves."""

import pytest

import fh_agents
from fh_agents.networks.tier import Tier
from fh_agents.styles import is_natural
from fh_env import Rules
from fh_env.records import Record
from fh_env.support.estimate import Estimate
from fh_play.coach.coach import Coach
from fh_play.coach.remarks import Remark
from fh_play.room.match import Match, Setup
from play.rigging import KITTY, PASSES, THROWN_IN, deal, played_out, rigged, saved, with_game


def ask_for_hint(client, match):
    saved(match)
    return client.get(f"matches/{match.id}/hint").json()


@pytest.mark.parametrize("moves", [[], ["7H", *PASSES], ["PASS", "7S", "PASS", "PASS", *KITTY, "S8", "S7", "S5"]])
def test_hints_are_experts_and_come_from_souths_view(client, moves):
    match = rigged(moves)
    view = match.game.view(0)
    given = ask_for_hint(client, match)
    natural_moves = [move for move in fh_agents.load("expert").preferences(view) if is_natural(view, move)]
    assert given["hints"][0]["move"] == natural_moves[0]
    assert {hint["move"] for hint in given["hints"]} <= set(view.legal_moves)
    assert "makes" in given["reason"]

    with_other_hidden_cards = with_game(match, view.sample(1, episode="hand"))
    assert ask_for_hint(client, with_other_hidden_cards) == given


def test_after_three_passes_a_strong_hand_is_told_to_bid_high():
    game = Record(Rules(), deal() | {"dealer": 0}, tuple(PASSES)).replay()
    hints = Coach().hints(game.view(0))
    assert hints
    assert {hint.move for hint in hints} <= {"9NT", "10H", "10NT"}  # Nine tricks are certain.


def test_a_hint_for_the_discard_is_a_whole_discard():
    match = rigged(["7H", *PASSES])
    hints = Coach().hints(match.game.view(0))
    assert len(match.after(hint.move for hint in hints).game.discards) == 3


def test_a_hint_is_never_an_unnatural_bid(monkeypatch):
    monkeypatch.setattr(Tier, "preferences", lambda *_: {"6C": 0.8, "7H": 0.15, "PASS": 0.05})
    hints = Coach().hints(rigged().game.view(0))
    assert hints == [("7H", pytest.approx(0.75)), ("PASS", pytest.approx(0.25))]


def test_a_discard_is_judged_as_a_set():
    coach = Coach()
    auction = ["10NT", *PASSES]

    def remark_on(*thrown):
        record = rigged([*auction, *thrown]).hands[0].record
        [remark] = [remark for remark in coach.remarks(record) if remark.keep]
        return remark

    joker_first = remark_on("JK", "C8", "D7")
    assert joker_first.at == 4
    assert joker_first.played == "JK"
    assert remark_on("D7", "C8", "JK") == joker_first._replace(at=6)
    hinted = {hint.move for hint in coach.hints(rigged(auction).game.view(0))}
    assert set(joker_first.throw) <= hinted


@pytest.mark.parametrize("preset", ["three_player", "full_deck"])
def test_the_other_presets_can_be_reviewed(client, preset):
    rules = Rules.of(preset)
    players = (None, "club", "club", "club")[: rules.seats]
    match = Match.begin(Setup(rules, players), seed=2)
    while not match.awaits_person:
        match = match.after(["6S" if match.game.contract is None else "PASS"])
    match = saved(played_out(match.after(["10NT"])))
    remarks = client.get(f"matches/{match.id}/hands/1/remarks").json()["remarks"]
    assert remarks[0]["played"] == "10NT"
    for remark in remarks:
        assert match.game.moves[remark["at"]] == (0, remark["played"])


@pytest.mark.parametrize(("gain", "error", "is_marked"), [(40, 10, True), (40, 50, False), (5, 1, False)])
def test_only_a_clear_gain_is_marked(monkeypatch, gain, error, is_marked):
    class Searcher:
        def estimates(self, view, include, for_the_match):
            return {"7H": Estimate.around(gain, 0), include[0]: Estimate.around(0, error)}

    monkeypatch.setattr(fh_agents, "load", lambda name, seed: Searcher())
    remarks = Coach().remarks(rigged(THROWN_IN).hands[0].record)
    assert remarks == ([Remark(0, "PASS", "7H", gain, error)] if is_marked else [])
