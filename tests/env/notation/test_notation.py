import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fh_env import ACTIONS, Game, MalformedMoveError
from fh_env.notation.names import BID_NAMES, action_index, pretty
from fh_env.notation.spelling import parse_move
from helpers import contract

CARDS = {
    "HT": ["10h", "HT", "♥10", "10♥", "10♥️", "th", "h10", "Ten of Hearts", " 10 H\r\n", "\ufeff10h", "１０ｈ"],
    "SA": ["as", "AS", "sa", "a s", "A♠", "♤A", "ace of spades", "the ace of spades"],
    "DJ": ["jd", "J♦", "jack diamonds", "knave of diamonds"],
    "SK": ["ks", "sk", "king of spades"],
    "C7": ["7c", "c7", "seven of clubs", "7 club"],
    "JK": ["joker", "JK", "the Joker", "🃏", "jkr", "bird"],
    "JK:H": ["JK:H", "jkh", "joker hearts", "Joker as hearts", "jk as h", "joker ♥"],
    "JK:S": ["joker s", "joker as spades"],
}
CALLS = {
    "7NT": ["7nt", "7n", "7 NT", "7 no trumps", "7 no-trump", "7 no  trumps", "7notrumps", "seven no", "nt7"],
    "10H": ["10h", "♥10", "ten hearts"],
    "6S": ["6s", "6♠", "s6", "Six Spades", "iS", "i♠", "inkle spades"],
    "6NT": ["iNT", "int"],
    "MIS": ["misere", "Misère", "mise\u0300re", "MIS", "nullo", "closed misere"],
    "OMIS": ["open misere", "open-misère", "OMIS", "om"],
    "PASS": ["p", "Pass", "pass.", "no bid"],
}


def cases(spellings):
    return [(text, name) for name, texts in spellings.items() for text in texts]


def test_the_actions_keep_their_names_and_order():
    assert len(set(ACTIONS)) == len(ACTIONS) == 85
    landmarks = {0: "S2", 51: "HA", 52: "JK", 53: "JK:S", 57: "6S", 67: "MIS", 81: "OMIS", 83: "10NT", 84: "PASS"}
    assert {index: ACTIONS[index] for index in landmarks} == landmarks


@pytest.mark.parametrize(("text", "card"), cases(CARDS))
def test_cards_as_people_type_them(text, card):
    assert ACTIONS[parse_move(text, bidding=False)] == card


@pytest.mark.parametrize(("text", "call"), cases(CALLS))
def test_calls_as_people_type_them(text, call):
    assert ACTIONS[parse_move(text, bidding=True)] == call


def test_every_move_reads_back_from_its_pretty_form():
    for action, name in enumerate(ACTIONS):
        assert parse_move(pretty(action), bidding=name in BID_NAMES) == action


def test_the_phase_decides_between_a_bid_and_a_card():
    assert (ACTIONS[Game().parse("7h")], ACTIONS[contract("7H").parse("7h")]) == ("7H", "H7")


@pytest.mark.parametrize("text", ["5h", "11 no trumps", "0s"])
def test_a_bid_out_of_range_says_so(text):
    with pytest.raises(MalformedMoveError, match="bids run from 6 to 10"):
        parse_move(text, bidding=True)


@pytest.mark.parametrize(
    "text", ["", "7", "hearts", "1h", "kj", "joker nt", "is", "hearts I", "7h 8h", "7h" + " " * 100 + "x"]
)
def test_nonsense_is_refused_with_examples(text):
    with pytest.raises(MalformedMoveError, match="is not a card: try"):
        parse_move(text, bidding=False)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=100) | st.text("0167atjknschd ♥:", max_size=5), st.booleans())
def test_any_text_is_a_move_or_malformed(text, bidding):
    try:
        assert parse_move(text, bidding) in range(len(ACTIONS))
    except MalformedMoveError as error:
        assert len(str(error)) < 500


@pytest.mark.parametrize("move", ["PASS", " pass ", 84, np.int8(84), np.array(84)])
def test_a_move_is_a_name_or_any_kind_of_integer(move):
    assert action_index(move) == 84


@pytest.mark.parametrize("move", ["", "ZZ", "10♥", -1, 85, 2**70, 3.0, None, True, [84], b"PASS"])
def test_a_malformed_move_changes_nothing(move):
    game = Game(seed=0)
    with pytest.raises(MalformedMoveError):
        game.step(move)
    assert game.table == Game(seed=0).table
