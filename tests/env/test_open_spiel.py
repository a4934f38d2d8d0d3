"""The OpenSpiel game, and OpenSpiel's bots in the arena."""

import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.generate_playthrough import playthrough

import fh_eval
from fh_agents.open_spiel import OpenSpielAgent
from fh_env import RulesError, open_spiel
from helpers import TABLES, contract, positions

pytestmark = pytest.mark.integration


def state_of(game):
    state = open_spiel.load(game.rules).new_initial_state()
    for action in open_spiel.actions_of(game):
        state.apply_action(action)
    return state


def test_openspiels_own_check(preset):
    game = pyspiel.load_game("python_five_hundred", {"rules": preset})
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_a_playthrough_can_be_generated():
    text = playthrough("python_five_hundred", action_sequence=None, seed=0)
    assert "InformationStateString(3)" in text
    assert "IsTerminal() = True" in text


@pytest.mark.parametrize(
    ("parameters", "preset", "players"),
    [
        ("", "australian", 4),
        ("(players=3)", "three_player", 3),
        ("(players=4,rules=american)", "american", 4),
        ("(house=,rules=three_player)", "three_player", 3),
    ],
)
def test_the_players_and_the_rules_follow_from_each_other(parameters, preset, players):
    game = pyspiel.load_game(f"python_five_hundred{parameters}")
    for each in game, pyspiel.load_game(str(game)):
        assert (each.rules.preset, each.num_players()) == (preset, players)


@pytest.mark.parametrize("parameters", ["players=5", "players=3,rules=american", "players=4,rules=three_player"])
def test_players_that_the_rules_do_not_seat_are_refused(parameters):
    with pytest.raises(RulesError, match="players, not"):
        pyspiel.load_game(f"python_five_hundred({parameters})")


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
    chance = random.Random(0).random
    told_apart = set()
    for number, game in enumerate(positions(preset, 2)):
        if number % 5 == 0 and len(game.tricks) < 6:
            state = state_of(game)
            seat = number % game.rules.seats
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

    seen = []
    game = next(positions("australian", 1))
    OpenSpielAgent(lambda *_: Peeker(), seed=0).act(game.view())
    assert seen[0][game.to_act] == game.hands[game.to_act]
    assert seen[0] != game.hands


class Listener(pyspiel.Bot):
    """Keeps the players whose moves it was told of."""

    def restart(self):
        self.told = []

    def inform_action(self, state, player_id, action):
        self.told.append(player_id)

    def step(self, state):
        return state.legal_actions()[0]


class Follower(Listener):
    """Keeps its own history of the hand, and can be restarted in the middle."""

    def restart(self):
        super().restart()
        self.history = []

    def restart_at(self, state):
        self.history = state.history()

    def inform_action(self, state, player_id, action):
        super().inform_action(state, player_id, action)
        self.history.append(action)

    def step(self, state):
        assert self.history == state.history()
        return super().step(state)


class Obliger(Follower):
    """Can be made to play a move instead."""

    def restart_at(self, state):
        raise NotImplementedError

    def provides_force_action(self):
        return True

    def force_action(self, state, action):
        self.history.append(action)


@pytest.mark.parametrize("kind", [Listener, Follower, Obliger])
def test_a_bot_is_told_of_the_others_moves_and_never_of_its_own(kind):
    bot = kind()
    game = contract("7H")
    OpenSpielAgent(lambda *_: bot, seed=0).act(game.view())
    assert [player for player in bot.told if player != pyspiel.PlayerId.CHANCE] == [1, 2, 3]


def test_bots_in_cpp_and_in_python_enter_the_arena():
    uniform = OpenSpielAgent(lambda game, seat, chance: pyspiel.make_uniform_random_bot(seat, 0), seed=0)
    assert fh_eval.duplicate(uniform, "club", deals=3).margin.mean < -200
    assert fh_eval.duplicate("fh_agents.open_spiel:ismcts@3", "club", deals=1).deals == 1


def test_the_search_in_cpp_plays_too():
    def make_bot(game, seat, chance):
        return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 300.0, 3, 100, False, 0, False)

    view = next(positions("australian", 1)).view()
    assert OpenSpielAgent(make_bot, seed=0).act(view) in view.legal_actions
