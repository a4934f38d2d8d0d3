import pytest

from fh_env import Game, Rules
from helpers import NORTH, SOUTH, WEST, assert_refused, auction, contract, deal, play

TEN_SPADES = "JK SJ CJ SA SK SQ ST S9 S8 S7"


def played_out(game):
    while not game.is_over:
        game.step(game.legal_moves[0])
    return game


def result(bid, tricks, rules="australian", scores=None, declarer=SOUTH):
    """A finished hand in which the sides took these tricks. The tally is set just before the last card."""
    game = auction("PASS " * declarer + bid, rules, scores=scores)
    while True:
        ahead = play(game.copy(), game.legal_moves[-1])
        if ahead.is_over:
            break
        game = ahead
    for side, wanted in enumerate(tricks):
        game.table["tricks"][side] += wanted - ahead.tricks_won[side]
    return play(game, game.legal_moves[-1])


@pytest.mark.parametrize(
    ("tricks", "made", "points"), [((7, 3), True, (200, 30)), ((9, 1), True, (200, 10)), ((6, 4), False, (-200, 40))]
)
def test_a_bid_scores_its_value_either_way_and_defenders_ten_a_trick(tricks, made, points):
    game = result("7H", tricks)
    assert (game.made, game.points, game.scores) == (made, points, points)


def test_with_three_seats_each_defender_scores_their_own_tricks():
    assert result("6C", (6, 3, 1), "three_player").points == (60, 30, 10)


def test_a_slam_on_six_spades_scores_250():
    assert played_out(contract("6S", south=TEN_SPADES)).points == (250, 0)


def test_a_slam_on_nine_no_trumps_scores_the_bid():
    assert played_out(contract("9NT", south="SA SK SQ SJ ST S9 S8 S7 S6 S5")).points == (420, 0)


@pytest.mark.parametrize("rules", ["full_deck", Rules(slam=False)])
def test_without_the_slam_a_sweep_scores_the_bid(rules):
    assert played_out(contract("6S", rules, south=TEN_SPADES)).points == (40, 0)


def test_defenders_who_sweep_get_no_slam():
    assert result("6S", (0, 10)).points == (-40, 100)


@pytest.mark.parametrize(("bid", "value"), [("MIS", 250), ("OMIS", 500)])
@pytest.mark.parametrize(("defenders_score", "defence"), [(False, 0), (True, 100)])
def test_a_misere_made(bid, value, defenders_score, defence):
    rules = Rules(misere_defenders_score=defenders_score)
    game = contract(bid, rules, south="S5 S6 C5 C6 D4 D5 D6 H4 H5 H6", west="H7 H8 H9 HT HJ HQ HK HA DA DK", east="SA")
    while not game.is_over:
        game.step(game.legal_moves[-1])
    assert (game.made, game.points) == (True, (value, defence))


@pytest.mark.parametrize(("defenders_score", "defence"), [(False, 0), (True, 10)])
def test_a_misere_lost_on_the_second_trick(defenders_score, defence):
    game = contract("MIS", Rules(misere_defenders_score=defenders_score), south="S5 HA", west="S6 H5", east="S7 H4")
    assert play(game, "S5 S6 S7  H4 HA H5").points == (-250, defence)


@pytest.mark.parametrize("credit", [1, 2, 3])
def test_discard_credit_counts_towards_the_contract(credit):
    rules = Rules(discard_credit=credit)
    assert result("7H", (7 - credit, 3 + credit), rules).points == (200, 30 + 10 * credit)
    assert not result("7H", (6 - credit, 4 + credit), rules).made


def test_discard_credit_makes_no_slam():
    assert result("6S", (7, 3), Rules(discard_credit=3)).points == (40, 30)


def test_discard_credit_does_not_count_in_misere():
    game = contract("MIS", Rules(discard_credit=3), south="SA", west="S6", east="S7")
    assert play(game, "SA S6 S7").points == (-250, 0)


def test_making_a_bid_on_500_wins():
    assert result("6S", (6, 4), scores=[460, 0]).winner == 0
    assert result("6S", (6, 4), scores=[450, 0]).winner is None


@pytest.mark.parametrize("declarer", [SOUTH, WEST])
def test_either_side_loses_on_reaching_minus_500(declarer):
    assert result("6S", (5, 5), scores=[-460, -460], declarer=declarer).winner == 1 - declarer
    assert result("6S", (5, 5), scores=[-450, -450], declarer=declarer).winner is None


def test_defenders_on_480_who_take_three_tricks_stop_at_490():
    game = result("7H", (7, 3), scores=[0, 480])
    assert (game.points, game.scores, game.winner) == ((200, 10), (200, 490), None)


def test_without_the_stop_defenders_pass_500_but_must_still_make_a_bid():
    rules = Rules(stop=False)
    game = result("7H", (7, 3), rules, scores=[0, 480])
    assert (game.scores, game.winner) == ((200, 510), None)
    assert result("6S", (5, 5), rules, scores=[600, 0]).winner is None
    assert result("6S", (6, 4), rules, scores=[510, 900]).winner == 0


@pytest.mark.parametrize("rules", ["full_deck", Rules(stop=False, must_bid_to_win=False)])
def test_without_must_bid_to_win_trick_points_can_win(rules):
    assert result("7H", (7, 3), rules, scores=[0, 470]).winner == 1


def test_when_both_reach_500_the_declarers_side_wins():
    game = result("6S", (6, 4), "full_deck", scores=[460, 490])
    assert (game.scores, game.winner) == ((500, 530), 0)


def test_when_two_defenders_reach_500_the_higher_wins():
    assert result("6S", (4, 2, 4), "three_player", scores=[0, 490, 490]).winner == NORTH


@pytest.mark.parametrize("declarer", [SOUTH, WEST, NORTH])
def test_between_level_defenders_the_one_on_the_declarers_left_wins(declarer):
    tricks = [4 if seat == declarer else 3 for seat in range(3)]
    assert result("6S", tricks, "three_player", [490] * 3, declarer).winner == (declarer + 1) % 3
    assert result("6S", tricks, "three_player", [-490] * 3, declarer).winner == (declarer + 1) % 3


def test_when_one_of_three_falls_to_minus_500_the_higher_defender_wins():
    assert result("6S", (4, 5, 1), "three_player", scores=[-460, 0, 50]).winner == NORTH


def test_the_target_moves_the_win_the_stop_and_the_loss():
    rules = Rules(target=200)
    assert result("7H", (7, 3), rules, scores=[0, 180]).scores == (200, 190)
    assert result("7H", (7, 3), rules).winner == 0
    assert result("7H", (6, 4), rules).winner == 1


def test_the_step_that_ends_a_hand_deals_the_next():
    game = play(contract("MIS", episode="match", south="SA", west="S6", east="S7"), "SA S6 S7")
    assert (game.hand_number, game.dealer, game.scores, game.contract) == (2, SOUTH, (-250, 0), None)
    assert (game.last_hand.points, game.last_hand.deal["scores"]) == ((-250, 0), [0, 0])


def test_a_finished_match_takes_no_more_moves():
    game = play(contract("OMIS", episode="match", south="SA", west="S6", east="S7"), "SA S6 S7")
    assert (game.is_over, game.truncated, game.winner, game.to_act, game.legal_moves) == (True, False, 1, None, [])
    assert_refused(game, "PASS", "the match is over")


def test_a_match_is_truncated_after_max_hands():
    game = play(Game(deal=deal(), max_hands=2), "PASS " * 8)
    assert (game.is_over, game.truncated, game.winner, game.hand_number) == (True, True, None, 2)
