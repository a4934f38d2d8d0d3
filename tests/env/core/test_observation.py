"""The observation loses nothing: a seat's whole knowledge of the hand can be rebuilt from it."""

import numpy as np
import pytest

from fh_env import OBSERVATION_SIZE, Game, Phase, Rules, decode
from fh_env.notation.names import BID_NAMES, CARD_NAMES
from helpers import SOUTH, TABLES, WEST, auction, contract, play, positions


def ones(row):
    return np.flatnonzero(row).tolist()


def cards(row):
    return {CARD_NAMES[card] for card in ones(row)}


def rebuild_calls(seen, rules):
    """Bids only ever rise, which orders them. Whoever was asked in between must have passed."""
    bids = [(seat, bid) for bid in rules.bid_values for seat in ones(seen["bids"][:, BID_NAMES.index(bid)])]
    game = auction("", rules)
    first = ones(seen["dealer"])[0] + 1  # South calls first in that game.
    while game.phase is Phase.AUCTION:
        seat = (game.to_act + first) % rules.seats
        last_calls = dict(game.calls)
        passed = sorted((caller + first) % rules.seats for caller, name in last_calls.items() if name == "PASS")
        is_still_calling = seen["phase"][Phase.AUCTION] and ones(seen["to_act"]) == [seat]
        if not bids and is_still_calling and ones(seen["passed"]) == passed:
            break
        if bids and bids[0][0] == seat:
            _, bid = bids.pop(0)
            game.step(bid)
        else:
            game.step("PASS")
    return [((seat + first) % rules.seats, name) for seat, name in game.calls]


def rebuild_plays(seen, rules):
    names = list(CARD_NAMES)
    for suit in ones(seen["joker_suit"]):
        names[-1] = f"JK:{'SCDH'[suit]}"
    trick_of = 2 ** np.arange(4) @ seen["trick_number"]
    played = np.argwhere(seen["played"]).tolist()
    leaders = {trick_of[card]: seat for seat, card in played if seen["leads"][card]}

    def turn(play):
        seat, card = play
        return trick_of[card], (seat - leaders[trick_of[card]]) % rules.seats

    return [(seat, names[card]) for seat, card in sorted(played, key=turn)]


def rebuild_scores(seen, rules):
    return [10 * int(np.packbits(row, bitorder="little").view("<i2")[0]) for row in seen["scores"][: rules.sides]]


def from_seat(moves, seat, rules):
    return [((move.seat - seat) % rules.seats, move.name) for move in moves]


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_all_that_a_seat_knows_can_be_rebuilt_from_its_observation(rules):
    for n, game in enumerate(positions(rules, 10)):
        seat = n % rules.seats
        view = game.view(seat)
        seen = decode(view.observation)
        assert set(view.observation.tolist()) == {0, 1}
        assert rebuild_calls(seen, rules) == from_seat(game.calls, seat, rules)
        assert rebuild_plays(seen, rules) == from_seat(game.plays, seat, rules)
        assert rebuild_scores(seen, rules) == np.roll(game.scores, -view.side).tolist()
        assert ones(seen["dealer"]) == [(game.dealer - seat) % rules.seats]
        assert seen["discard_count"].sum() == min(len(game.discards), 3)
        for pile in "hand", "kitty", "discards", "exposed", "unseen":
            assert cards(seen[pile]) == set(getattr(view, pile))


def test_the_same_cards_look_the_same_from_any_seat():
    for game in positions("australian", 3):
        deal = game.deal
        hands = deal["hands"][-1:] + deal["hands"][:-1]
        dealer = (deal["dealer"] + 1) % 4
        turned = Game(deal=deal | {"hands": hands, "dealer": dealer}, episode="hand")
        play(turned, " ".join(move.name for move in game.moves))
        assert np.array_equal(game.view(SOUTH).observation, turned.view(WEST).observation)


def test_the_aids_to_play_in_a_trump_contract():
    game = play(contract("8H", south="SK JK HA", west="SA DJ HJ H4 CA CK -S", scores=[300, -120]), "SK")
    seen = decode(game.view(WEST).observation)
    assert cards(seen["winning_card"]) == cards(seen["trick"]) == {"SK"}
    assert cards(seen["beating"]) == {"SA"} | {card for card in game.hands[WEST] if card[0] == "H" or card == "DJ"}
    assert cards(seen["masters"]) == {"SA", "CA", "CK"}
    assert (ones(seen["trumps"]), ones(seen["led"]), ones(seen["winning_seat"])) == ([3], [0], [3])
    assert (seen["to_make"].sum(), seen["to_set"].sum()) == (8, 3)
    assert (seen["lengths"][0].sum(), seen["unseen_lengths"][0].sum()) == (1, 8)
    assert seen["standing"].sum(axis=1).tolist() == [7, 16, 0]
    assert (ones(seen["winning_bids"][0]), BID_NAMES[ones(seen["winning_bids"][1])[0]]) == ([], "7H")


def test_the_largest_scores_fit():
    rules = Rules(stop=False, target=100_000)
    game = auction("", rules, scores=[-99_990, 299_990])
    assert rebuild_scores(decode(game.view().observation), rules) == [-99_990, 299_990]


def test_decode_takes_batches_and_refuses_other_shapes():
    assert decode(np.zeros((5, 2, OBSERVATION_SIZE), np.int8))["played"].shape == (5, 2, 4, 53)
    with pytest.raises(ValueError, match="shape"):
        decode(np.zeros(85, np.int8))
