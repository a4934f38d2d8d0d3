"""The OpenSpiel game, and OpenSpiel's bots in the arena."""

import pickle
import random

import numpy as np
import pyspiel
import pytest

import fh_eval
from fh_agents.open_spiel import OpenSpielAgent
from fh_env import open_spiel
from helpers import TABLES, positions


def state_of(game):
    state = open_spiel.load(game.rules).new_initial_state()
    for action in open_spiel.actions_of(game):
        state.apply_action(action)
    return state


def test_openspiels_own_check(preset):
    game = pyspiel.load_game("python_five_hundred", {"rules": preset})
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("table", TABLES)
def test_it_is_the_same_game(table):
    assert pickle.loads(pickle.dumps(open_spiel.load(TABLES[table]))).rules == TABLES[table]
    for number, game in enumerate(positions(TABLES[table], 2)):
        if game.is_over:
            net = [points - (sum(game.points) - points) / (game.rules.sides - 1) for points in game.points]
            assert state_of(game).returns() == [net[game.rules.side_of(seat)] for seat in range(game.rules.seats)]
        elif number % 7 == 0:
            state = state_of(game)
            assert (state.current_player(), state.legal_actions()) == (game.to_act, game.legal_actions)
            assert np.array_equal(state.information_state_tensor(0), game.observe(0)["observation"])


def test_resampling_changes_the_hidden_cards_and_nothing_that_the_seat_knows(preset):
    chance, told_apart = random.Random(0).random, set()
    for number, game in enumerate(positions(preset, 2)):
        if number % 5 == 0 and len(game.tricks) < 6:
            state, seat = state_of(game), number % game.rules.seats
            other = state.resample_from_infostate(seat, chance)
            assert other.hand.hands != game.hands
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
            assert state.information_state_string(seat) not in told_apart
            told_apart.add(state.information_state_string(seat))


def test_a_bot_that_peeks_sees_only_a_guess():
    class Peeker(pyspiel.Bot):
        def restart(self):
            pass

        def step(self, state):
            seen.append(state.hand.hands)
            return state.legal_actions()[-1]

    seen, game = [], next(positions("australian", 1))
    OpenSpielAgent(lambda *_: Peeker(), seed=0).act(game.view())
    assert seen[0][game.to_act] == game.hands[game.to_act]
    assert seen[0] != game.hands


def test_bots_in_cpp_and_in_python_enter_the_arena():
    uniform = OpenSpielAgent(lambda game, seat, chance: pyspiel.make_uniform_random_bot(seat, 0), seed=0)
    assert fh_eval.duplicate(uniform, "club", deals=3).margin.mean < -200
    assert fh_eval.duplicate("fh_agents.open_spiel:ismcts@3", "club", deals=1).deals == 1


def test_the_search_in_cpp_plays_too():
    def make_bot(game, seat, chance):
        return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 300.0, 3, 100, False, 0, False)

    view = next(positions("australian", 1)).view()
    assert OpenSpielAgent(make_bot, seed=0).act(view) in view.legal_actions
