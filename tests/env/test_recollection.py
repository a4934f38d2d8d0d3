"""`View.of`: a view from what one player knows."""

import random

import pytest

from fh_env import DealError, FhError, IllegalMoveError, Phase, View
from fh_env.recollection import Recollection
from fh_env.records import Record
from helpers import SOUTH, TABLES, positions

HAND = ["JK", "HJ", "DJ", "HA", "HK", "SA", "S7", "C5", "D4", "D9"]
WEST_DECLARES = "PASS 7S PASS PASS"


def account(game, seat):
    """What that seat's player could tell of the hand."""
    view = game.view(seat)
    first = len(game.calls)
    declares = seat == game.declarer
    discards = range(first, first + len(game.discards))
    laid_down = [*view.exposed, *(name[:2] for mover, name in game.plays if mover == game.declarer)]
    if game.rules.late_exposure and game.plays:
        laid_down = [card for card in laid_down if card != game.plays[0].name[:2]]
    is_time_to_show = game.tricks if game.rules.late_exposure else game.phase >= Phase.PLAY
    is_exposed = game.contract == "OMIS" and is_time_to_show
    return {
        "hand": game.deal["hands"][seat],
        "dealer": game.dealer,
        "seat": seat,
        "scores": game.deal["scores"],
        "moves": ["?" if n in discards and not declares else name for n, (_, name) in enumerate(game.moves)],
        "kitty": view.kitty,
        "exposed": laid_down if is_exposed and not declares else [],
    }


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_it_equals_the_view_of_the_real_game(rules):
    rng = random.Random(0)
    for game in positions(rules, 6):
        if game.is_over or rng.random() < 0.3:
            seat = rng.randrange(rules.seats)
            rebuilt = View.of(rules, **account(game, seat))
            real = game.view(seat)
            assert rebuilt == real
            assert (rebuilt.observation == real.observation).all()
            assert rebuilt.legal_moves == real.legal_moves


@pytest.mark.parametrize("table", ["australian", "american", "strict_joker", "free_joker", "three_player"])
def test_whatever_history_it_accepts_some_deal_has(table):
    rules = TABLES[table]
    rng = random.Random(1)
    for seed in range(3):
        known = Recollection(rules, SOUTH, next(positions(rules, 1, seed)).hands[SOUTH], rules.seats - 1, None)
        while known.to_act is not None:
            if known.kitty_due or known.exposed_due:
                known.turn_up(rng.choice(known.unseen))
            else:
                moves = known.possible_moves
                known.step(rng.choice(moves[:12] + ["PASS"] * 12 if "PASS" in moves else moves))
            known.finish_unseen_discard()
            if len(known.plays) % 9 == 8 and not known.exposed_due and known.to_act is not None:
                view = View(rules, known.concealed())
                assert Record.of(view.sample(seed)).replay().view(SOUTH) == view


def test_another_seats_discards_may_be_left_out():
    told = {"hand": HAND, "dealer": 3}
    left_out = View.of(**told, moves=f"{WEST_DECLARES} SK".split())
    assert left_out == View.of(**told, moves=f"{WEST_DECLARES} ? ? ? SK".split())


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("7H 6S", "move 2, '6S' by West: 6♠ does not outrank 7♥"),
        (f"{WEST_DECLARES} SA", "move 5, 'SA' by West: it is in South's hand"),
        (f"{WEST_DECLARES} S2", "not in the 43-card pack"),
        (f"{WEST_DECLARES} SK SK", "has been played"),
        (f"{WEST_DECLARES} SK S5 S6 D4", "must follow"),
        (f"{WEST_DECLARES} CA H5 C6 C5 CK C7", "move 10, 'C7' by North: that seat has shown out of clubs"),
        ("7H PASS PASS PASS C5", "give the 3 cards of the kitty"),
        ("PASS OMIS PASS PASS S5", "laid 10 cards face up"),
    ],
)
def test_an_impossible_history_is_refused_with_the_reason(moves, reason):
    with pytest.raises(FhError, match=reason):
        View.of(hand=HAND, dealer=3, moves=moves.split())


def test_too_many_voids_for_the_cards_left_are_refused():
    with pytest.raises(IllegalMoveError, match="no deal fits"):
        View.of(
            hand=HAND,
            dealer=3,
            moves=["8H", "PASS", "PASS", "PASS", "S5", "S6", "S8", "C5", "D5", "D6", "D7"],
            kitty=["S5", "S6", "S8"],
        )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"hand": HAND[:9]}, "10"),
        ({"hand": [*HAND[:9], "JK"]}, "twice"),
        ({"dealer": 4}, "dealer"),
        ({"seat": -1}, "seat"),
        ({"scores": [0, -500]}, "score"),
        ({"kitty": ["S5", "S6", "S8"]}, "only the declarer sees the kitty"),
    ],
)
def test_an_impossible_start_is_refused(change, reason):
    with pytest.raises(DealError, match=reason):
        View.of(**{"hand": HAND, "dealer": 3} | change)


def test_moves_read_as_people_type_them():
    typed = View.of(hand=" ".join(HAND), dealer=3, moves="p, 7 spades pass P king of spades")
    assert typed == View.of(hand=HAND, dealer=3, moves=f"{WEST_DECLARES} SK".split())
    assert View.of("american", hand=HAND, dealer=2, moves="inkle hearts").contract == "6H"
