"""Nothing that a seat is given depends on cards it cannot see."""

import pickle
import random

import numpy as np
import pytest

from fh_env import ACTIONS, Game, IllegalMoveError, Phase
from fh_env.notation.names import card_names
from helpers import TABLES, positions


def hidden_from(game, seat):
    """Worked out here, not asked of the code under test."""
    seen = {*game.hands[seat], *(play.name[:2] for play in game.plays)}
    if seat == game.declarer:
        seen.update(game.discards)
    has_discarded = len(game.discards) == game.rules.kitty_size
    if game.contract == "OMIS" and has_discarded and (game.tricks or not game.rules.late_exposure):
        seen.update(game.hands[game.declarer])
    return [card for card in card_names(game.rules.cards) if card not in seen]


def shuffled(game, seat, rng):
    """The same hand replayed with the hidden cards exchanged and another future, or None if that breaks a rule."""
    hidden = hidden_from(game, seat)
    # Late in the hand a full shuffle would nearly always contradict a void, so sometimes keep within printed suits.
    groups = rng.choice([[hidden], [[card for card in hidden if card[0] == suit] for suit in "SCDH"]])
    swap = {}
    for group in groups:
        swap.update(zip(group, rng.sample(group, len(group)), strict=True))
    *hands, kitty = [[swap.get(card, card) for card in pile] for pile in (*game.deal["hands"], game.kitty)]
    if game.phase is not Phase.AUCTION and game.declarer not in (None, seat):
        both = rng.sample(hands[game.declarer] + kitty, 10 + len(kitty))
        hands[game.declarer] = both[:10]
        kitty = both[10:]
    other = Game(
        game.rules, seed=rng.getrandbits(32), deal=game.deal | {"hands": hands, "kitty": kitty}, episode="hand"
    )
    try:
        for move in game.moves:
            other.step(swap.get(move.name, move.name))
    except IllegalMoveError:
        return None
    return other


def refusal(game, action):
    with pytest.raises(IllegalMoveError) as error:
        game.step(action)
    return str(error.value)


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_shuffling_hidden_cards_changes_nothing_a_seat_is_given(rules):
    rng = random.Random(0)
    phases = set()
    for game in positions(rules, 12):
        seat = rng.randrange(rules.seats)
        other = shuffled(game, seat, rng)
        if other is None or other.deal == game.deal:
            continue
        phases.add(game.phase)
        view = game.view(seat)
        assert sorted(view.unseen) == sorted(hidden_from(game, seat))
        assert view == other.view(seat)
        assert view.table.tobytes() == other.view(seat).table.tobytes()
        for name, array in game.observe(seat).items():
            assert np.array_equal(array, other.observe(seat)[name])
            assert np.array_equal(array, getattr(view, name))
        if seat == game.to_act:
            for action in rng.sample(sorted(set(range(len(ACTIONS))) - set(game.legal_actions)), 8):
                assert refusal(game, action) == refusal(other, action)
    assert phases == set(Phase)


def test_a_view_holds_no_way_back_to_the_game():
    game = Game(seed=0)
    view = game.view(0)
    assert not np.shares_memory(view.table.base, game.table.base)
    assert game.table["rng"].tobytes() in pickle.dumps(game)
    assert game.table["rng"].tobytes() not in pickle.dumps(view)


@pytest.mark.parametrize("seat", [-1, 3, "player_0", 1.0])
def test_only_a_real_seat_has_a_view(seat):
    with pytest.raises(ValueError, match="seats run from 0 to 2"):
        Game("three_player").view(seat)


def test_a_notebook_pictures_a_views_own_cards_and_all_of_a_games():
    game = Game(seed=0)
    other = game.view(0).sample(0)
    assert game.view(0)._repr_svg_() == other.view(0)._repr_svg_()
    assert game._repr_svg_() != other._repr_svg_()
