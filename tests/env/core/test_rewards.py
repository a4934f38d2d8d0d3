import random

import numpy as np
import pytest

from fh_env import Game, Rules
from fh_env.core.episode import Episode, pay, pay_forfeit
from helpers import TABLES, contract, deal, plausible_move, play

EPISODES = {"hand": Episode.of("hand"), "match": Episode.of("match"), "points": Episode.of("match", "points")}


def paid(payment, game, episode):
    rewards = np.zeros(game.rules.seats, np.float32)
    payment(game.table, episode, rewards)
    return rewards


def assert_zero_sum_and_shared_by_partners(rewards, rules):
    assert abs(rewards.sum()) <= 1e-6 * (1 + abs(rewards).max())
    assert rewards.tolist() == [rewards[rules.side_of(seat)] for seat in range(rules.seats)]


def assert_no_forfeit_beats_playing_on(game, episode, choose):
    game.episode = episode
    earned = np.zeros(game.rules.seats)
    forfeits = []
    while not game.is_over:
        forfeit = paid(pay_forfeit, game, episode)
        last_hand = game.last_hand
        assert_zero_sum_and_shared_by_partners(forfeit, game.rules)
        forfeits.append((game.to_act, earned + forfeit))
        game.step(choose(game))
        if game.last_hand is not last_hand:
            earned = earned + paid(pay, game.last_hand, episode)
            assert_zero_sum_and_shared_by_partners(earned, game.rules)
    assert all(with_forfeit[seat] <= earned[seat] + 1e-3 for seat, with_forfeit in forfeits)


def test_a_hand_pays_the_lead_over_the_mean_of_the_other_sides():
    rules = Rules.of("three_player", final_pass=True, open_misere=True, misere_defenders_score=True)
    game = play(contract("OMIS", rules, south="S7 HA", west="S8 H8", north="S9 H7"), "S7 S8 S9  H7 HA H8")
    assert game.points == (-500, 0, 10)
    assert paid(pay, game, EPISODES["hand"]) == pytest.approx([-5.05, 2.45, 2.6])
    assert paid(pay, game, EPISODES["match"]).tolist() == [-0.5, -0.5, 1]


@pytest.mark.parametrize("episode", EPISODES.values(), ids=EPISODES)
@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_rewards_sum_to_zero_and_a_forfeit_is_never_better_than_playing_on(rules, episode):
    rng = random.Random(0)
    for seed in range(4):
        assert_no_forfeit_beats_playing_on(Game(rules, seed=seed), episode, lambda game: plausible_move(game, rng))


def test_forfeiting_a_hand_costs_as_much_as_ten_no_trumps_with_no_trick():
    game = Game(deal=deal(west="JK SA SK SQ CA CK DA DK HA HK"))
    assert paid(pay_forfeit, game, EPISODES["hand"]) == pytest.approx([-6.2, 6.2, -6.2, 6.2])
    script = iter(["10NT", "PASS", "PASS", "PASS", *game.kitty])
    assert_no_forfeit_beats_playing_on(game, EPISODES["hand"], lambda game: next(script, game.legal_moves[-1]))
    assert game.points == (-520, 100)


def test_a_forfeit_is_no_escape_for_a_side_with_far_to_fall():
    def south_bids_ten(game):
        return "10NT" if game.to_act == 0 and "10NT" in game.legal_moves else game.legal_moves[-1]

    rules = Rules(stop=False)
    game = Game(rules, seed=0, deal=deal(rules, scores=[9000, 9000]))
    assert_no_forfeit_beats_playing_on(game, Episode.of("match", "points", max_hands=10), south_bids_ten)
