import copy
import pickle
import random

import numpy as np
import pytest

from fh_env import Game, Rules
from helpers import plausible_move, positions

COPIERS = {"copy": copy.copy, "deepcopy": copy.deepcopy, "pickle": lambda thing: pickle.loads(pickle.dumps(thing))}
every_copier = pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)


@every_copier
@pytest.mark.parametrize("rules", [Rules(target=5000, joker_free=True), Rules.of("three_player", target=5000)], ids=str)
def test_a_game_copied_at_every_turn_continues_like_the_original(rules, copier):
    game = Game(rules, seed=3, max_hands=4)
    twin = Game(rules, seed=3, max_hands=4)
    rng = random.Random(0)
    while not game.is_over:
        move = plausible_move(game, rng)
        left_behind = twin
        twin = copier(left_behind)
        game.step(move)
        twin.step(move)
        assert twin.table == game.table != left_behind.table
    twin = copier(twin)
    assert (twin.rules, twin.truncated, twin.hand_number) == (rules, True, 4)
    assert twin.last_hand.moves == game.last_hand.moves


@every_copier
def test_a_copied_view_observes_and_samples_like_the_original(copier):
    for game in positions("australian", 1):
        view = game.view(1)
        twin = copier(view)
        assert (twin, hash(twin), repr(twin)) == (view, hash(view), repr(view))
        assert np.array_equal(twin.observation, view.observation)
        assert twin.sample(0).table == view.sample(0).table


def test_a_view_is_a_snapshot():
    game = Game(seed=0)
    view = game.view(0)
    game.step("7H")
    assert view.calls == ()
    assert view != game.view(0)
