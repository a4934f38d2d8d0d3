"""The American game, and the house options that change the auction."""

import numpy as np
import pytest

from fh_env import ACTIONS, HISTORY_SHAPE, Batch, Phase, Rules, records
from helpers import EAST, NORTH, SOUTH, WEST, assert_refused, auction, discarding, play

COMING_BACK = Rules(final_pass=False, passes_to_end=3)
LAST_RAISE = Rules(last_raise=True)


def test_the_american_declarer_takes_five_cards_and_throws_five():
    game = discarding("7H", "american")
    assert len(game.hands[SOUTH]) == 15
    for card in game.kitty:
        assert game.phase is Phase.DISCARD
        game.step(card)
    assert (game.phase, len(game.hands[SOUTH])) == (Phase.PLAY, 10)


def test_in_one_round_the_highest_of_four_calls_is_the_contract():
    game = auction("6H 7S PASS 7D", Rules(one_round=True))
    assert (game.phase, game.contract, game.declarer) == (Phase.DISCARD, "7D", EAST)


def test_only_the_first_two_callers_may_inkle():
    assert "6C" in auction("6S", "american").legal_moves
    assert_refused(auction("PASS PASS", "american"), "6H", "first two")


def test_an_inkle_that_nobody_raises_is_thrown_in():
    game = auction("6H PASS PASS PASS", "american")
    assert (game.is_over, game.contract, game.points) == (True, None, (0, 0))
    assert auction("6H PASS 7H PASS", "american").declarer == NORTH


def test_misere_at_any_time_may_open_the_auction_and_keeps_its_rank():
    game = auction("MIS", Rules(misere_any_time=True))
    assert game.legal_moves[0] == "8S"
    assert_refused(auction("8S", Rules(misere_any_time=True)), "MIS", "does not outrank")
    assert ACTIONS[auction("", "american").parse("nullo")] == "MIS"


@pytest.mark.parametrize(
    ("over", "too_low", "enough"), [(7, "", "7S"), (7, "6NT", "7S MIS"), (8, "7S MIS", "8S"), (9, "8NT", "9S")]
)
def test_open_misere_may_need_a_bid_to_overcall(over, too_low, enough):
    rules = Rules(open_misere_over=over)
    assert_refused(auction(too_low, rules), "OMIS", "only over")
    assert "OMIS" in auction(enough, rules).legal_moves


@pytest.mark.parametrize(("value", "below", "above"), [(330, "8NT", "9S"), (340, "8NT", "9S"), (520, "10H", "10NT")])
def test_open_misere_ranks_by_its_value(value, below, above):
    rules = Rules(open_misere_value=value)
    assert "OMIS" in auction(below, rules).legal_moves
    assert "OMIS" not in auction(above, rules).legal_moves
    assert set(auction("OMIS", rules).legal_moves) & {below, above} == {above}


def test_a_cheap_open_misere_loses_its_own_value():
    game = discarding("OMIS", Rules(open_misere_value=330), south="JK")
    play(game, " ".join([*game.kitty, "JK:S"]))
    while not game.is_over:
        game.step(game.legal_moves[0])
    assert game.points == (-330, 0)


def test_a_seat_that_passed_may_come_back_until_three_pass_in_a_row():
    game = auction("PASS 6S PASS PASS 7H PASS PASS", COMING_BACK)
    assert (game.phase, game.to_act) == (Phase.AUCTION, EAST)
    play(game, "MIS PASS PASS PASS")
    assert (game.contract, game.declarer, game.sitting_out) == ("MIS", EAST, WEST)


def test_the_last_raise_is_one_call_in_the_same_strain():
    game = auction("7H PASS PASS PASS", LAST_RAISE)
    assert (game.to_act, game.is_last_raise, game.legal_moves) == (SOUTH, True, ["8H", "9H", "10H", "PASS"])
    assert_refused(game, "8S", "raise")
    assert play(game.copy(), "PASS").contract == "7H"
    game.step("9H")
    assert (game.contract, game.phase) == ("9H", Phase.DISCARD)


@pytest.mark.parametrize("calls", ["10S PASS PASS PASS", "OMIS PASS PASS PASS", "7S MIS PASS PASS PASS"])
def test_a_ten_or_a_misere_has_no_last_raise(calls):
    assert auction(calls, LAST_RAISE).phase is Phase.DISCARD


def test_the_longest_auction_fits_a_game_a_batch_a_record_and_a_history():
    bids = list(COMING_BACK.bid_values)
    game = auction(f"PASS PASS PASS {' PASS PASS '.join(bids)} PASS PASS PASS", COMING_BACK)
    assert (len(game.calls), game.contract) == (85, "10NT")
    batch = Batch.from_games([game], episode="hand")
    while not game.is_over:
        assert (batch.observation[0] == game.view().observation).all()
        batch.step(np.array(game.legal_actions[:1]))
        game.step(game.legal_moves[0])
    assert len(game.moves) == 128
    (record,) = records.loads(records.dumps([records.Record.of(game)]))
    assert record.replay().moves == game.moves
    told = [ACTIONS[move - 1] for move in game.view(game.declarer).history[:, 0]]
    assert len(told) == HISTORY_SHAPE[0]
    assert [name for name in told if name != "PASS"] == [name for _, name in game.moves if name != "PASS"]
