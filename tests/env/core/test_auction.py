import pytest

from fh_env import Phase, Rules
from fh_env.notation.names import BID_VALUES
from helpers import EAST, NORTH, SOUTH, WEST, assert_refused, auction, discarding, play


@pytest.mark.parametrize(
    ("bid", "value"),
    [("6S", 40), ("6C", 60), ("6NT", 120), ("7H", 200), ("8S", 240), ("10NT", 520), ("MIS", 250), ("OMIS", 500)],
)
def test_avondale_values(bid, value):
    assert BID_VALUES[bid] == value


def test_a_bid_must_outrank_the_standing_bid():
    game = auction("7D")
    assert game.legal_moves[:2] == ["7H", "7NT"]
    assert_refused(game, "7D", "7♦ does not outrank 7♦")
    assert_refused(game, "6NT", "6NT does not outrank 7♦")


def test_partners_may_overcall_each_other():
    game = auction("6H PASS 7H PASS PASS")
    assert (game.phase, game.contract, game.declarer, game.trumps) == (Phase.DISCARD, "7H", NORTH, "H")


def test_a_final_pass_is_skipped_from_then_on():
    assert auction("PASS 6S 6C 6D").to_act == WEST


def test_the_auction_stays_open_until_the_three_others_have_passed():
    game = auction("6S PASS PASS")
    assert (game.phase, game.to_act) == (Phase.AUCTION, EAST)


def test_the_fourth_seat_may_bid_after_three_passes():
    game = auction("PASS PASS PASS 6S")
    assert (game.phase, game.declarer, game.to_act) == (Phase.DISCARD, EAST, EAST)


@pytest.mark.parametrize(("rules", "seats"), [("australian", 4), ("three_player", 3), ("full_deck", 4)])
def test_a_hand_that_all_pass_is_thrown_in_and_the_deal_moves_on(rules, seats):
    game = auction("PASS " * seats, rules, episode="match")
    assert (game.hand_number, game.dealer, game.to_act) == (2, SOUTH, WEST)
    assert (game.last_hand.contract, game.last_hand.made) == (None, None)
    assert not any(game.scores)


@pytest.mark.parametrize(("rules", "calls"), [("three_player", "PASS 6S 6C"), ("full_deck", "PASS 6S 6C 6D")])
def test_a_pass_that_is_not_final_lets_the_seat_bid_later(rules, calls):
    game = auction(calls, rules)
    assert play(game, "7S").declarer == SOUTH


@pytest.mark.parametrize("rules", ["full_deck", Rules(final_pass=False, misere=False, open_misere=False)])
def test_two_passes_end_the_auction_though_the_fourth_seat_has_not_called(rules):
    assert auction("6S PASS PASS", rules).phase is Phase.DISCARD


def test_two_opening_passes_do_not_end_the_auction():
    assert auction("PASS PASS PASS", "full_deck").to_act == EAST


def test_the_longest_auction_fits_with_a_whole_hand_after_it():
    game = auction("PASS PASS PASS", "full_deck")
    while not game.is_over:
        move = game.legal_moves[0]
        game.step(move)
        if move in BID_VALUES:
            game.step("PASS")
    assert (len(game.calls), len(game.moves), game.contract) == (54, 97, "10NT")


@pytest.mark.parametrize("calls", ["", "PASS", "6NT"])
def test_misere_cannot_open_or_overcall_a_six(calls):
    assert_refused(auction(calls), "MIS", "only over a bid of seven")


@pytest.mark.parametrize("seven", ["7S", "7NT"])
def test_misere_overcalls_any_seven(seven):
    assert auction(f"{seven} MIS").contract == "MIS"


def test_misere_cannot_overcall_misere():
    assert_refused(auction("7S MIS"), "MIS", "misère does not outrank misère")


def test_misere_ranks_under_eight_spades():
    assert auction("7S MIS").legal_moves[0] == "8S"
    assert_refused(auction("8S"), "MIS", "misère does not outrank 8♠")


def test_misere_by_value_ranks_between_eight_spades_and_eight_clubs():
    rules = Rules(misere_by_value=True)
    assert auction("8S MIS", rules).legal_moves[0] == "8C"
    assert_refused(auction("7S MIS", rules), "8S", "8♠ does not outrank misère")
    assert_refused(auction("8C", rules), "MIS", "misère does not outrank 8♣")
    assert_refused(auction("6NT", rules), "MIS", "only over a bid of seven or 8♠")


def test_open_misere_needs_no_earlier_bid():
    assert auction("OMIS").contract == "OMIS"


def test_open_misere_ranks_over_ten_diamonds_and_under_ten_hearts():
    assert auction("10D OMIS").legal_moves == ["10H", "10NT", "PASS"]
    assert_refused(auction("10H"), "OMIS", "open misère does not outrank 10♥")


@pytest.mark.parametrize(
    ("rules", "offered"),
    [(Rules(misere=False), ["OMIS"]), (Rules(open_misere=False), ["MIS"]), ("three_player", []), ("full_deck", [])],
)
def test_each_misere_can_be_switched_off(rules, offered):
    game = auction("7S", rules)
    assert [bid for bid in game.legal_moves if "MIS" in bid] == offered
    for bid in {"MIS", "OMIS"}.difference(offered):
        assert_refused(game, bid, "these rules have no")


def test_cards_wait_for_the_auction_and_calls_end_with_it():
    assert_refused(auction(south="SA"), "SA", "bid or pass")
    assert_refused(discarding("7H"), "PASS", "the auction is over: discard a card")


def test_the_declarer_may_discard_any_of_thirteen_cards_and_then_leads():
    game = discarding("7H", south="JK HJ SA")
    assert set(game.legal_moves) == {*game.deal["hands"][SOUTH], *game.kitty}
    play(game, "JK HJ SA")
    assert (game.phase, game.to_act, game.hand_sizes) == (Phase.PLAY, SOUTH, (10, 10, 10, 10))
    assert game.discards == ("JK", "HJ", "SA")


def test_the_same_card_cannot_be_discarded_twice():
    assert_refused(play(discarding("7H", south="SA"), "SA"), "SA", "already discarded the A♠")


def test_the_joker_is_discarded_without_naming_a_suit():
    game = discarding("7NT", south="JK")
    assert_refused(game, "JK:H", "only when it is led")
    assert play(game, "JK").discards == ("JK",)
