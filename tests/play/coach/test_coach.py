"""One opinion: the advice, the hint and the review."""

import threading
from pathlib import Path

import pytest

import fh_agents
import fh_play
from fh_agents.styles import is_natural
from fh_env import FhError, Game, Phase, Rules, View, records
from fh_env.records import Record
from fh_play.coach import candidates
from fh_play.coach.coach import Coach
from fh_play.coach.remarks import Remark
from fh_play.errors import Busy
from fh_play.room.match import Match, Setup
from helpers import SOUTH, TABLES, WEST, contract, play, positions
from play.rigging import KITTY, PASSES, THROWN_IN, deal, played_out, rigged, saved, with_game

HANDS = Path(__file__).with_name("hands")


def ask_for_hint(client, match):
    saved(match)
    return client.get(f"matches/{match.id}/hint").json()


@pytest.mark.parametrize("moves", [[], ["7H", *PASSES], ["PASS", "7S", "PASS", "PASS", *KITTY, "S8", "S7", "S5"]])
def test_a_hint_is_the_advice_and_comes_from_souths_view(client, moves):
    match = rigged(moves)
    view = match.game.view(0)
    advice = fh_play.advise(view)
    given = ask_for_hint(client, match)
    assert tuple(hint["move"] for hint in given["hints"]) == advice.choice
    assert given["reason"] == advice.reason
    assert given["contract_chance"] == advice.contract_chance
    assert fh_play.advise(view.sample(1).view()) == advice

    with_other_hidden_cards = with_game(match, view.sample(1, episode="hand"))
    assert ask_for_hint(client, with_other_hidden_cards) == given


def test_the_advice_is_the_top_row_and_the_review_never_faults_it(monkeypatch, preset):
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", 0.05)
    club = fh_agents.load("club")
    coach = Coach()
    game = Game(preset, seed=3, episode="hand")
    while not game.is_over:
        view = game.view()
        if view.seat != SOUTH:
            game.step(club.act(view))
            continue
        advice = coach.advice(view)
        points = [option.points for option in advice.options]
        assert advice.choice == advice.options[0].moves
        assert points == sorted(points, reverse=True)
        assert all(is_natural(view, option.moves[0]) for option in advice.options)
        game.step(advice.choice[-1])  # Of a discard, one card at a time.
    assert Coach().remarks(Record.of(game)) == []


@pytest.mark.parametrize("house", TABLES)
def test_any_position_under_any_rules_gets_legal_advice(monkeypatch, house):
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", 0.005)
    coach = Coach()
    for number, game in enumerate(positions(TABLES[house], hands=2)):
        if number % 7 == 0 and not game.is_over:
            after = game.copy()
            advice = coach.advice(game.view())
            for move in advice.choice:
                after.step(move)
            has_contract = after.contract is not None and not game.rules.is_inkle(after.contract)
            assert (advice.contract_chance is not None) == has_contract
            assert after.phase is not Phase.DISCARD or game.phase is Phase.AUCTION


def test_after_three_passes_a_strong_hand_is_told_to_bid_high():
    game = Record(Rules(), deal() | {"dealer": 0}, tuple(PASSES)).replay()
    assert fh_play.advise(game.view()).choice in [("9NT",), ("10H",), ("10NT",)]  # Nine tricks are certain.


def test_a_slam_that_cannot_fail_is_bid_at_once():
    advice = fh_play.advise(View.of(hand="joker jh jd ah kh qh 10h 9h 8h as", dealer=3))
    assert advice.choice in [("10H",), ("10NT",)]
    assert advice.contract_chance == advice.chances[advice.choice[0]] == 1


def test_ten_trumps_are_not_told_to_open_low_though_their_ten_would_not_win_the_match():
    advice = fh_play.advise(View.of(hand="joker js jc as ks qs 10s 9s 8s 7s", dealer=3))
    assert {option.moves for option in advice.options} <= {("10S",), ("10NT",), ("PASS",)}
    assert advice.choice != ("PASS",)


@pytest.mark.parametrize(
    ("hand", "moves", "bid", "is_tried"),
    [
        ("joker js 10s 7s ad jh 10h 7h 5h 4h", "", "6S", False),
        ("joker js 10s 7s ad jh 10h 7h 5h 4h", "", "6H", True),
        ("joker js 10s 7s ad jh 10h 7h 5h 4h", "", "7S", False),
        ("joker js 10s 7s ad jh 10h 7h 5h 4h", "6s pass", "7S", True),
        ("joker js 10s 7s ad jh 10h 7h 5h 5c", "", "7S", True),
        ("6c ad kd qd 8d 7d kh qh 10h 8h", "6c", "6NT", False),
        ("6c ad kd qd 8d 7d kh qh 10h 8h", "6d", "6H", True),
    ],
)
def test_no_bid_is_tried_that_hides_a_longer_suit(hand, moves, bid, is_tried):
    view = View.of(hand=hand, dealer=3 - len(moves.split()), moves=moves)
    assert ((bid,) in candidates.calls(view, {bid: 0.9, "PASS": 0.1}, {bid: 0.9})) == is_tried


@pytest.mark.parametrize(("best", "taught"), [("6H", "8H"), ("8H", "8H"), ("9H", "9H"), ("PASS", "PASS")])
def test_of_calls_that_do_as_well_a_safe_bid_is_raised_and_never_lowered(best, taught):
    chances = {"6H": 1.0, "8H": 0.85, "9H": 0.6}
    as_good = [("PASS",), ("6H",), ("8H",), ("9H",)]
    assert candidates.teachers_choice(Game(seed=0).view(), (best,), as_good, chances) == (taught,)


def test_a_higher_bid_in_a_strain_is_never_likelier():
    chances = fh_play.advise(Game(seed=1).view()).chances
    for strain in ("S", "C", "D", "H", "NT"):
        up_the_strain = [chances[f"{level}{strain}"] for level in range(6, 11)]
        assert up_the_strain == sorted(up_the_strain, reverse=True)


def test_a_hand_that_could_be_claimed_leads_its_top_trump():
    [record] = records.read(HANDS / "laydown-ruffed.jsonl")
    for moves_made in (7, 11):
        advice = fh_play.advise(record.replay(moves_made).view())
        assert advice.choice == ("JK",)
        assert advice.contract_chance == 1


def test_the_lead_that_sets_an_open_misere_at_once():
    [record] = records.read(HANDS / "sure-set.jsonl")
    advice = fh_play.advise(record.replay().view())
    assert advice.choice == ("D7",)
    assert advice.contract_chance == 0
    assert "at once" in advice.reason


def test_of_cards_that_are_worth_the_same_the_lowest_is_thrown():
    game = contract("10H", south="JK HJ DJ HA HK HQ HT H9 H8 H7", west="SA CT DA CA SK DK CK SQ DQ CQ")
    play(game, "JK")
    kept = {"SA", "CA", "CT"}
    while len(game.tricks) < 7 or game.to_act != WEST:
        game.step(next(card for card in game.legal_moves if card not in kept))
    assert set(game.hands[WEST]) == kept
    assert fh_play.advise(game.view()).choice == ("CT",)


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
    assert set(joker_first.throw) <= set(coach.advice(rigged(auction).game.view(0)).choice)


def test_a_remark_has_the_figures_of_the_advice():
    record = rigged(THROWN_IN).hands[0].record
    advice = fh_play.advise(record.replay(0).view())
    [passing] = [option for option in advice.options if option.moves == ("PASS",)]
    gain = advice.options[0].points - passing.points
    assert Coach().remarks(record) == [Remark(0, "PASS", advice.choice[0], gain, passing.error)]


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


@pytest.mark.parametrize(("gain", "error", "is_clear"), [(40, 10, True), (40, 50, False), (5, 1, False)])
def test_only_a_clear_gain_is_marked(gain, error, is_clear):
    assert Remark(0, "PASS", "7H", gain, error).is_clear == is_clear


def test_an_abandoned_review_stops():
    abandoned = threading.Event()
    abandoned.set()
    with pytest.raises(Busy):
        Coach().remarks(rigged(THROWN_IN).hands[0].record, abandoned)


@pytest.mark.parametrize(
    ("position", "cause"),
    [(rigged().game, "game.view()"), (rigged().game.view(1), "South's turn"), (rigged(THROWN_IN).game.view(0), "over")],
)
def test_advice_is_only_for_the_view_of_the_seat_to_act(position, cause):
    with pytest.raises(FhError, match=cause):
        fh_play.advise(position)
