"""The solver, against DDS where the hand is a bridge ending, and elsewhere against a search with no short cuts."""

import functools
import itertools
import random

import pytest

import fh_agents
from fh_agents.solver import SolverError
from fh_env import Game, Phase
from fh_eval.speed.dds import BridgeEnding
from fh_eval.speed.solving import opening_leads
from helpers import TABLES, auction, contract, discarding, plausible_move, play, positions


def by_trying_every_move(game):
    @functools.cache
    def value(state):
        game = states[state]
        if game.is_over:
            return game.tricks_won[bidders]
        declares = game.rules.side_of(game.to_act) == bidders
        return (max if declares == wants_tricks else min)(after(game, move) for move in game.legal_moves)

    def after(game, move):
        game = play(game.copy(), move)
        state = game.hands, game.trick, game.to_act, game.tricks_won, game.voids, int(game.table["suits_led"])
        states[state] = game
        return value(state)

    states, bidders, wants_tricks = {}, game.rules.side_of(game.declarer), game.tricks_needed is not None
    return {move: after(game, move) for move in game.legal_moves}


def test_it_agrees_with_dds_at_every_turn_of_random_suit_contracts():
    compared = 0
    for game in positions("australian", 170, seed=1):
        if game.phase is Phase.PLAY and game.trumps:
            assert fh_agents.solve(game) == BridgeEnding(game).solve(), game.deal
            compared += 1
    assert compared > 2000


def test_it_agrees_with_dds_on_the_hands_that_club_bids():
    for game in itertools.islice(opening_leads(), 100):
        assert fh_agents.solve(game) == BridgeEnding(game).solve(), game.deal


def ending(rules, bid, rng):
    """Some way into the last four tricks, with the Joker held back, since that is where the rules differ."""
    while True:
        game = Game(rules, seed=rng.getrandbits(32), episode="hand")
        play(game, {"MIS": "7S MIS", "OMIS": "8S OMIS" if rules.open_misere_over else "OMIS"}.get(bid, bid))
        stop = rng.randrange(6 * (size := rules.seats - ("MIS" in bid and rules.seats == 4)) + 2, 8 * size)
        while not game.is_over and (game.phase is not Phase.PLAY or len(game.plays) < stop):
            if game.phase is Phase.AUCTION:
                game.step("PASS")
            elif "MIS" in bid and game.to_act == game.declarer and game.phase is Phase.PLAY:
                tricks = fh_agents.solve(game)
                game.step(min(tricks, key=tricks.get))
            else:
                game.step(rng.choice([move for move in game.legal_moves if "JK" not in move] or game.legal_moves))
        if not game.is_over:
            return game


@pytest.mark.parametrize("table", TABLES)
def test_it_agrees_with_a_plain_search_under_every_rule(table):
    rules, rng, choices_that_matter = TABLES[table], random.Random(0), 0
    bids = ["7NT"] * 10 + ["7H"] * 3 + ["MIS"] * rules.misere + ["OMIS"] * 2 * rules.open_misere
    for bid in bids:
        game = ending(rules, bid, rng)
        expected = by_trying_every_move(game)
        assert fh_agents.solve(game) == expected, (game.deal, game.moves)
        choices_that_matter += len(set(expected.values())) > 1
    assert choices_that_matter


@pytest.mark.parametrize("table", TABLES)
def test_each_answer_is_the_best_of_those_that_follow(table):
    """Whole hands are beyond a plain search, but an error in the memory or a bound would break this chain."""
    rng, rules = random.Random(2), TABLES[table]
    for bid in "7NT", "7D":
        game, promised = play(Game(rules, seed=rng.getrandbits(32), episode="hand"), bid), None
        while game.phase is not Phase.PLAY:
            game.step("PASS" if game.phase is Phase.AUCTION else game.legal_moves[0])
        bidders = rules.side_of(game.declarer)
        while not game.is_over:
            tricks = fh_agents.solve(game)
            assert promised in (None, (max if rules.side_of(game.to_act) == bidders else min)(tricks.values()))
            game.step(move := plausible_move(game, rng))
            promised = tricks[move]
        assert game.tricks_won[bidders] == promised


def test_a_discard_is_valued_with_the_best_of_those_to_come():
    game = play(discarding("7H", south="JK HJ DJ HA HK HQ HT H9 SA S5", west="SK SQ"), "SA")
    tricks = fh_agents.solve(game)
    for card in tricks:
        assert tricks[card] == max(fh_agents.solve(play(game.copy(), card)).values())
    assert tricks["S5"] > tricks["JK"]


def test_it_leaves_the_game_alone_and_refuses_what_has_no_answer():
    game = contract("7H")
    before = game.table.tobytes()
    assert list(fh_agents.solve(game)) == game.legal_moves
    assert game.table.tobytes() == before
    for position, reason in (game.view(), "not a View"), (auction(), "auction"), (auction("PASS " * 4), "over"):
        with pytest.raises(SolverError, match=reason):
            fh_agents.solve(position)
