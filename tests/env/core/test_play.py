import pytest

from fh_env import Rules
from helpers import EAST, NORTH, SOUTH, WEST, assert_refused, contract, discarding, play

NEW_SUIT = Rules(joker_leads_new_suit=True)


def joker_moves(game):
    return [move for move in game.legal_moves if move.startswith("JK")]


def play_until_one_card_is_left(game):
    while len(game.hands[game.to_act]) > 1 or "JK" not in game.hands[game.to_act]:
        game.step(game.legal_moves[0])
    return game


def test_a_seat_must_follow_suit():
    game = play(contract("7H", south="SA", west="S5 S6 HA -S"), "SA")
    assert game.legal_moves == ["S5", "S6"]
    assert_refused(game, "HA", "^you must follow spades$")
    assert_refused(game, "SA", "you do not hold the A♠")


def test_a_void_seat_may_play_any_card():
    game = play(contract("7H", south="SA", west="HA -S"), "SA")
    assert set(game.legal_moves) == set(game.hands[WEST])


def test_the_top_card_of_the_suit_led_wins_and_leads_next():
    game = play(contract("7H", south="S9", west="CA -S", north="ST", east="S5"), "S9 CA ST S5")
    assert (game.to_act, game.tricks_won, game.voids) == (NORTH, (1, 0), ("", "S", "", ""))


def test_the_lowest_trump_beats_an_ace_and_can_be_overtrumped():
    game = play(contract("7H", south="SA", west="H4 -S", north="SK", east="H5 -S"), "SA H4 SK")
    assert game.trick.winner == WEST
    assert play(game, "H5").to_act == EAST


@pytest.mark.parametrize(("lower", "higher"), [("HJ", "JK"), ("DJ", "HJ"), ("HA", "DJ"), ("HK", "HA"), ("HT", "HQ")])
def test_trumps_rank_joker_right_bower_left_bower_ace(lower, higher):
    for led, followed, winner in (lower, higher, WEST), (higher, lower, SOUTH):
        game = contract("7H", south=led, west=followed, north="H4", east="H5")
        assert play(game, f"{led} {followed} H4 H5").to_act == winner


@pytest.mark.parametrize(("bid", "left_bower"), [("6S", "CJ"), ("6C", "SJ"), ("6D", "HJ"), ("6H", "DJ")])
def test_the_left_bower_led_calls_for_trumps(bid, left_bower):
    trumps = bid[1]
    printed = left_bower[0]
    game = play(contract(bid, south=left_bower, west=f"{trumps}9 {printed}A -{trumps}"), left_bower)
    assert (game.trick.led, game.legal_moves) == (trumps, [f"{trumps}9"])


def test_a_trump_lead_forces_out_the_left_bower():
    game = play(contract("7H", south="HA", west="DJ SA -H"), "HA")
    assert game.legal_moves == ["DJ"]
    assert_refused(game, "SA", "you must follow trumps: the J♦ is a heart here")
    assert play(game, "DJ").voids[WEST] == ""


def test_a_refusal_blames_no_bower_while_a_plain_trump_is_held():
    assert_refused(play(contract("7H", south="HA", west="DJ H4 SA"), "HA"), "SA", "^you must follow trumps$")


def test_the_left_bower_does_not_follow_its_printed_suit():
    game = play(contract("7H", south="DA", west="DJ D4 -D"), "DA")
    assert game.legal_moves == ["D4"]
    assert_refused(game, "DJ", "you must follow diamonds: the J♦ is a heart here")


def test_the_left_bower_alone_is_a_void_in_its_printed_suit():
    game = play(contract("7H", south="DA", west="DJ -D"), "DA")
    assert len(game.legal_moves) == 10
    game.step("DJ")
    assert (game.voids[WEST], game.trick.winner) == ("D", WEST)


@pytest.mark.parametrize("rules", ["australian", "three_player", "full_deck"])
def test_the_joker_as_the_only_trump_must_follow_trumps(rules):
    game = play(contract("7H", rules, south="HA DJ", west="JK SA -H"), "HA")
    assert game.legal_moves == ["JK"]
    assert_refused(game, "SA", "the Joker is a heart here")


@pytest.mark.parametrize("rules", ["australian", "full_deck"])
def test_the_joker_as_a_trump_is_never_free(rules):
    assert_refused(play(contract("7H", rules, south="SA", west="JK S5"), "SA"), "JK", "must follow spades")


def test_the_joker_led_as_a_trump_names_no_suit():
    game = contract("7H", south="JK")
    assert_refused(game, "JK:H", "only when it is led without trumps")
    assert play(game, "JK").trick.led == "H"


def test_no_trumps_has_no_bowers():
    game = play(contract("7NT", south="HQ", west="HJ", north="DJ -H", east="H4"), "HQ HJ DJ H4")
    assert (game.to_act, game.voids[NORTH]) == (SOUTH, "H")


def test_without_trumps_the_joker_follows_only_from_a_void():
    game = play(contract("7NT", south="SA", west="JK S5"), "SA")
    assert_refused(game, "JK", "the Joker may be played only when you are void")


def test_without_trumps_a_void_seat_may_keep_the_joker_or_win_with_it():
    game = play(contract("7NT", south="SA", west="JK -S"), "SA")
    assert len(game.legal_moves) == 10
    game.step("JK")
    assert (game.trick.winner, game.voids[WEST]) == (WEST, "S")


def test_the_joker_as_last_card_is_played_and_wins():
    game = contract("7NT", south="SA SK SQ SJ ST S9 S8 S7 S6 S5", west="JK")
    assert play_until_one_card_is_left(game).legal_moves == ["JK"]
    while not game.is_over:
        game.step(game.legal_moves[0])
    assert game.tricks_won == (9, 1)


def test_the_joker_as_last_card_can_be_led():
    game = play_until_one_card_is_left(contract("7NT", south="SA SK SQ SJ ST S9 S8 S7 S6 JK", west="S5"))
    assert game.legal_moves == ["JK:S", "JK:C", "JK:D", "JK:H"]


def test_the_joker_led_without_trumps_names_the_suit_to_follow():
    game = contract("7NT", south="JK", west="DA -D")
    assert_refused(game, "JK", "name the suit")
    assert play(game, "JK:D").legal_moves == ["DA"]
    assert play(game, "DA").trick.winner == SOUTH


def west_leads_after_showing_out_of_spades(rules):
    game = contract("7NT", rules, south="SA C7", west="JK CA H4 -S", north="S5 C5", east="S6 C6")
    return play(game, "SA H4 S5 S6  C7 CA C5 C6")


def test_the_joker_cannot_lead_a_suit_shown_out_of():
    game = west_leads_after_showing_out_of_spades("australian")
    assert joker_moves(game) == ["JK:C", "JK:D", "JK:H"]
    assert_refused(game, "JK:S", "you have shown out of spades")


@pytest.mark.parametrize("rules", ["full_deck", Rules(joker_free=True)])
def test_a_free_joker_leads_any_suit(rules):
    assert joker_moves(west_leads_after_showing_out_of_spades(rules)) == ["JK:S", "JK:C", "JK:D", "JK:H"]


@pytest.mark.parametrize("rules", ["three_player", "full_deck", Rules(joker_free=True)])
def test_a_free_joker_wins_at_any_turn_and_shows_no_void(rules):
    game = play(contract("7NT", rules, south="SA", west="JK S7"), "SA JK")
    assert (game.trick.winner, game.voids[WEST]) == (WEST, "")


def test_the_joker_may_be_limited_to_suits_not_yet_led():
    game = west_leads_after_showing_out_of_spades(NEW_SUIT)
    assert joker_moves(game) == ["JK:D", "JK:H"]
    assert_refused(game, "JK:C", "clubs have been led")


def test_once_every_suit_is_led_such_a_joker_leads_only_to_the_last_trick():
    game = contract("7NT", NEW_SUIT, south="CA DA HA SA SK SQ SJ ST S9 JK")
    for played, card in enumerate(["SA", "CA", "DA", "HA", "SK", "SQ", "SJ", "ST", "S9"]):
        if played >= 4:
            assert_refused(game, "JK:S", "only to the last trick")
        game.step(card)
        while game.trick:
            game.step(game.legal_moves[0])
    assert len(joker_moves(game)) == 4


@pytest.mark.parametrize("bid", ["MIS", "OMIS"])
def test_a_misere_declarers_partner_sits_out(bid):
    game = play(contract(bid, south="S5", west="S6", east="S7"), "S5 S6 S7")
    assert (game.sitting_out, game.trumps, game.to_act, len(game.tricks)) == (NORTH, None, EAST, 1)
    assert game.hand_sizes == (9, 9, 10, 9)


def test_with_three_seats_nobody_sits_out_of_a_misere():
    rules = Rules.of("three_player", final_pass=True, misere=True)
    game = play(contract("MIS", rules, south="S7", west="S8", north="S9"), "S7 S8 S9")
    assert (game.sitting_out, game.to_act, game.tricks_won) == (None, NORTH, (0, 0, 1))


def test_a_misere_ends_on_the_declarers_first_trick():
    game = play(contract("MIS", south="JK", west="SA", east="SK"), "JK:S SA SK")
    assert (game.is_over, game.made, game.points) == (True, False, (-250, 0))
    assert_refused(game, "S5", "the hand is over")


@pytest.mark.parametrize(("bid", "forced", "choices"), [("MIS", True, 1), ("MIS", False, 10), ("7NT", True, 10)])
def test_the_joker_may_be_forced_from_a_void_in_misere_alone(bid, forced, choices):
    game = play(contract(bid, Rules(joker_forced_in_misere=forced), south="S5", west="JK HA -S"), "S5")
    assert len(game.legal_moves) == choices
    if choices == 1:
        assert_refused(game, "HA", "you must play the Joker")


def test_an_open_misere_is_exposed_once_the_discard_is_complete():
    game = discarding("OMIS", south="SA SK SQ")
    assert play(game, "SA SK").view(WEST).exposed == ()
    play(game, "SQ")
    assert [game.view(seat).exposed for seat in (WEST, NORTH, EAST)] == [game.hands[SOUTH]] * 3
    assert game.view(WEST).discards == ()


def test_late_exposure_waits_for_the_first_trick():
    game = contract("OMIS", Rules(late_exposure=True), south="S5", west="S6", east="S7")
    assert play(game, "S5 S6").view(EAST).exposed == ()
    assert play(game, "S7").view(EAST).exposed == game.hands[SOUTH]


def test_a_plain_misere_is_never_exposed():
    assert play(contract("MIS", south="S5", west="S6", east="S7"), "S5 S6 S7").view(EAST).exposed == ()
