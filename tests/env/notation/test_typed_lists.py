"""Hands and runs of moves, as people type them: each has one reading, or is refused with the reason."""

import itertools
import random

import pytest

from fh_env import ACTIONS, IllegalMoveError, MalformedMoveError, View
from fh_env.notation import parse_cards
from fh_env.notation.names import CARD_NAMES
from fh_env.notation.spelling import parse_move, split_moves

HAND = "JK HA HJ H7 DJ D9 D4 SA S7 C5"

SUIT_STYLES = ["SHDC", "shdc", "♠♥♦♣", ["spades", "hearts", "diamonds", "clubs"]]
RANK_STYLES = [
    "23456789TJQKA",
    [*"23456789", "10", *"jqka"],
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"],
]
SEPARATORS = [" ", ", ", ",", " - ", " – ", "-", "; ", " / ", " | ", "\n", "\r\n", " and ", "\t", "\u00a0"]


def same_cards(typed, names):
    return sorted(parse_cards(typed)) == sorted(names.split())


@pytest.mark.parametrize(
    "typed",
    [
        "joker jh jd ah 7h as 7s 5c 4d 9d",
        "Joker, ♥AJ7 ♦J94 ♠A7 ♣5",
        "jkr ♥J7 ♥A ♦J94 ♠A7 5c",
        "bird, hearts A J 7, diamonds J 9 4, ace and seven of spades, 5 of clubs",
        "joker ♥ A, J, 7 ♦ J, 9, 4 ♠ A, 7 ♣ 5",
        "jk J♥ J♦ A♥ 7♥ A♠ 7♠ 5♣ 4♦ 9♦",
        "Spades - A 7, Hearts - A J 7, Diamonds - J 9 4, Clubs - 5, Joker",
        "- Spades: A 7\n- Hearts: Joker A J 7\n- Diamonds: J 9 4\n- Clubs: 5\n",
        "A7.AJ7.J94.5.H",
        "A7.AJ7.J94.5 joker",
        HAND,
        repr(tuple(HAND.split())),
        repr(HAND.split()).replace("'", "”"),
    ],
)
def test_a_hand_reads_as_people_type_it(typed):
    assert same_cards(typed, HAND)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("K♥ - Q♠ - 10♣", "HK SQ CT"),
        ("Hearts - K J 5", "HK HJ H5"),
        ("Hearts - K J 5 Spades - A", "HK HJ H5 SA"),
        ("♠AKQ ♥ ♦J94", "SA SK SQ DJ D9 D4"),
        ("S: AKQ H: - D: J94 C: void", "SA SK SQ DJ D9 D4"),
        ("♥ A K ♣ - ♠ 5", "HA HK S5"),
        ("♥ A, 5 ♣, ♠ Q", "HA C5 SQ"),
        ("AK..Q.", "SA SK DQ"),
        ("♥JK", "HJ HK"),
        ("HA JK", "HA JK"),
        ("", ""),
    ],
)
def test_each_rank_goes_to_its_own_suit(typed, names):
    assert same_cards(typed, names)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("♥ A K 5 of clubs", "which ranks go with which suit"),
        ("♥ A K 5 ♣", "which ranks go with which suit"),
        ("♠ 7 9 ♥ ♣ 3", "which ranks go with which suit"),
        ("♠A 7♥ K♦ Q", "which ranks go with which suit"),
        ("A K Q", "which ranks go with which suit"),
        ("♥ A - 5 ♣ - ♠ Q", "could hold the 5♣ or the 5♥"),
        ("♠ A ♥ JK", "could be the Joker, or the jack and king"),
        ("A7.K.5.H", "spades.hearts.diamonds.clubs"),
        ("S:A.K.Q.", "spades.hearts.diamonds.clubs"),
        ("ah 9x ks", "'9x' does not read as cards"),
        ("ah " * 1000, "at most 2,000 characters"),
    ],
)
def test_cards_in_doubt_are_refused_with_the_reason(typed, reason):
    with pytest.raises(MalformedMoveError, match=reason):
        parse_cards(typed)


def write_cards(rng, cards, mixes_orders):
    """One of very many ways to write some cards. With `mixes_orders`, only some suits stand before their ranks."""
    suits = dict(zip("SHDC", rng.choice(SUIT_STYLES), strict=True))
    ranks = dict(zip("23456789TJQKA", rng.choice(RANK_STYLES), strict=True))
    is_in_words = len(suits["S"]) > 1 or len(ranks["A"]) > 1
    tight = [] if is_in_words else [""]
    suit_first = rng.random() < 0.5
    after_suit = rng.choice([*tight, " ", ": ", " - "])
    before_suit = rng.choice([*tight, " ", " of "])
    separator = rng.choice(SEPARATORS)
    between_ranks = rng.choice([*tight, " ", "-", ", ", " and "])
    if mixes_orders:  # Then only the gaps show which ranks go together, so they must not mislead.
        separator = rng.choice([", ", ",", "; ", " / ", "\n"])
        between_ranks = rng.choice([*tight, " "])

    by_suit = rng.random() < 0.5
    plain = [card for card in cards if card != "JK"]
    if by_suit:
        groups = [(suit, [card[1] for card in plain if card[0] == suit]) for suit in "SHDC"]
    else:
        groups = [(card[0], [card[1]]) for card in plain]
    void = rng.choice([None, "-", "void"]) if suit_first else None

    parts = []
    for suit, held in groups:
        if not held:
            if void:
                parts.append(f"{suits[suit]} {void}")
            continue
        written = between_ranks.join(ranks[rank] for rank in sorted(held, key="AKQJT98765432".index))
        if mixes_orders:
            suit_first = rng.random() < 0.5
        parts.append(suits[suit] + after_suit + written if suit_first else written + before_suit + suits[suit])
    if "JK" in cards:
        parts.insert(rng.randrange(len(parts) + 1), rng.choice(["joker", "Joker", "jkr", "bird", "🃏"]))
    return separator.join(parts)


@pytest.mark.parametrize("mixes_orders", [False, True])
def test_however_cards_are_written_they_are_read_rightly_or_refused(mixes_orders):
    rng = random.Random(0)
    refused = []
    for _ in range(1500):
        cards = rng.sample(CARD_NAMES, rng.choice([3, 5, 10]))
        typed = write_cards(rng, cards, mixes_orders)
        try:
            assert sorted(parse_cards(typed)) == sorted(cards), typed
        except MalformedMoveError:
            refused.append(typed)
    assert len(refused) < 15, refused  # Only the oddest layouts are refused: under one in a hundred.


def calls_in(typed, rules="australian"):
    """South deals, so West calls first."""
    view = View.of(rules, hand=HAND, dealer=0, moves=typed)
    return " ".join(call.name for call in view.calls)


@pytest.mark.parametrize(
    "typed",
    [
        "6s p 7h",
        "6 spades, no bid, seven hearts.",
        "6 s pass 7 h",
        "6s-p-7h",
        "6s - pass - 7h",
        "West 6s, North pass, East 7h",
        "West - 6s - North - pass - East - 7h",
        "West bids 6 spades, North passes and East bids 7 hearts",
        "W: 6s N: pass E: 7h",
        "W 6s, N pass, E 7h",
        "('6S', 'PASS', '7H')",
    ],
)
def test_calls_read_as_people_type_them(typed):
    assert calls_in(typed) == "6S PASS 7H"


def test_inkles_and_closed_misere_are_read():
    assert calls_in("iNT closed misere", "american") == "6NT MIS"
    assert calls_in("iS, inkle hearts", "american") == "6S 6H"


@pytest.mark.parametrize("typed", ["6s - 7h", "6s – 7h", "6s,-,7h", "6s--7h", "- 6s", "6s -", "-", "6s - 7h p"])
def test_a_dash_that_could_be_a_pass_is_refused(typed):
    with pytest.raises(MalformedMoveError, match="could be a pass"):
        calls_in(typed)


def test_a_dash_between_cards_is_only_punctuation():
    typed = View.of(hand=HAND, dealer=0, moves="7s p p p - king of spades - 5s - 6s")
    assert typed == View.of(hand=HAND, dealer=0, moves=["7S", "PASS", "PASS", "PASS", "SK", "S5", "S6"])


def test_a_seat_that_is_named_must_be_the_one_to_act():
    with pytest.raises(IllegalMoveError, match=r"move 2.* given to East, but it is North's turn"):
        calls_in("West 6s, East 7h")
    with pytest.raises(IllegalMoveError, match=r"move 5.* given to North, but it is West's turn"):
        calls_in("7s p p p, North leads ks")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("6s pas 7h", "from 'pas 7h' on"), ("West, 6s", "from 'West' on"), ("s 7 s: 8h", "in two ways")],
)
def test_moves_in_doubt_are_refused_with_the_reason(typed, reason):
    with pytest.raises(MalformedMoveError, match=reason):
        split_moves(typed)


def test_any_three_moves_are_cut_apart_where_they_were_joined():
    spellings = {
        "joker": "JK",
        "joker as spades": "JK:S",
        "jk h": "JK:H",
        "as": "SA",
        "s 7": "S7",
        "10 hearts": "HT",
        "7 no": "7NT",
        "no bid": "PASS",
        "open misere": "OMIS",
        "misere": "MIS",
    }
    for run in itertools.permutations(spellings, 3):
        read = [ACTIONS[parse_move(move.text, bidding=False)] for move in split_moves(" ".join(run))]
        assert read == [spellings[text] for text in run], run
