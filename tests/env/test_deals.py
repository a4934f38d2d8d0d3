import copy
from collections import Counter

import numpy as np
import pytest

from fh_env import PRESETS, DealError, Game
from helpers import deal, play

GOOD = deal(south="SA", west="HA")


@pytest.mark.parametrize("rules", PRESETS)
def test_a_deal_reads_back_and_is_left_as_given(rules):
    dealt = Game(rules, seed=1).deal
    given = copy.deepcopy(dealt)
    assert Game(rules, deal=given).deal == given == dealt


def test_a_deal_may_use_other_letter_case_arrays_and_no_scores():
    loose = {"hands": np.char.lower(GOOD["hands"]), "kitty": tuple(GOOD["kitty"]), "dealer": np.int64(3)}
    assert Game(deal=loose).deal == Game(deal=GOOD).deal


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"hands": GOOD["hands"][:3]}, "4 hands, not 3"),
        ({"hands": [hand[1:] for hand in GOOD["hands"]]}, r"10 cards in hand 0 \(South.s\), not 9"),
        ({"hands": "SA SK"}, "a list of 4 hands"),
        ({"kitty": ["SA", "JK", "HJ"]}, "SA is dealt twice"),
        ({"kitty": ["JK", "JK", "HJ"]}, "JK is dealt twice"),
        ({"kitty": ["S2", "JK", "HJ"]}, "S2 is not in the 43-card pack"),
        ({"kitty": ["JK:H", "DJ", "HJ"]}, "'JK:H' is not a card"),
        ({"kitty": [52, "DJ", "HJ"]}, "52 is not a card"),
        ({"dealer": 4}, "a seat from 0 to 3"),
        ({"dealer": True}, "a seat from 0 to 3"),
        ({"scores": [0, 0, 0]}, "2 scores, not 3"),
        ({"scores": [5, 0]}, "multiple of 10"),
        ({"scores": [500, 0]}, "between -500 and 500"),
        ({"scores": [0, -500]}, "between -500 and 500"),
        ({"score": [0, 0]}, "no 'score'"),
    ],
)
def test_a_faulty_deal_is_refused_with_the_reason(change, reason):
    with pytest.raises(DealError, match=reason):
        Game(deal=GOOD | change)


@pytest.mark.parametrize(
    ("given", "reason"), [({"hands": GOOD["hands"], "dealer": 0}, "lacks its kitty"), ([], "mapping")]
)
def test_an_incomplete_deal_is_refused(given, reason):
    with pytest.raises(DealError, match=reason):
        Game(deal=given)


def test_the_seed_fixes_every_deal_whatever_is_played():
    passed = play(Game(seed=5), "PASS " * 4)
    played = play(Game(seed=5), "6S PASS PASS PASS")
    while played.hand_number == 1:
        played.step(played.legal_moves[0])
    assert (played.hands, played.kitty, played.dealer) == (passed.hands, passed.kitty, passed.dealer)
    assert Game(seed=5).hands not in (passed.hands, Game(seed=6).hands, Game().hands)


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
def test_every_card_and_the_first_deal_are_equally_likely_to_go_to_each_seat(rules):
    games = [Game(rules, seed=seed) for seed in range(2000)]
    places = Counter((card, seat) for game in games for seat, hand in enumerate(game.hands) for card in hand)
    dealers = Counter(game.dealer for game in games)
    assert (len(places), len(dealers)) == (rules.pack * rules.seats, rules.seats)
    for counts, chance in (places, 10 / rules.pack), (dealers, 1 / rules.seats):
        spread = (len(games) * chance * (1 - chance)) ** 0.5
        assert all(abs(count - len(games) * chance) < 4.5 * spread for count in counts.values())
