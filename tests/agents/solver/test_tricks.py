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
    """Return what `solve` should, by plain minimax."""
    states = {}
    bidders = game.rules.side_of(game.declarer)
    wants_tricks = game.tricks_needed is not None

    @functools.cache
    def value(state):
        game = states[state]
        if game.is_over:
            return game.tricks_won[bidders]
        declares = game.rules.side_of(game.to_act) == bidders
        tricks = [after(game, move) for move in game.legal_moves]
        return max(tricks) if declares == wants_tricks else min(tricks)

    def after(game, move):
        game = play(game.copy(), move)
        state = game.hands, game.trick, game.to_act, game.tricks_won, game.voids, int(game.table["suits_led"])
        states[state] = game
        return value(state)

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
    """Return a game some way into its last four tricks, with the Joker held back, as that is where rules differ."""
    calls = {"MIS": "7S MIS", "OMIS": "8S OMIS" if rules.open_misere_over else "OMIS"}.get(bid, bid)
    trick_size = 3 if "MIS" in bid else rules.seats
    while True:
        game = Game(rules, seed=rng.getrandbits(32), episode="hand")
        play(game, calls)
        stop = rng.randrange(6 * trick_size + 2, 8 * trick_size)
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
    rules = TABLES[table]
    rng = random.Random(0)
    bids = ["7NT"] * 10 + ["7H"] * 3
    if rules.misere:
        bids += ["MIS"]
    if rules.open_misere:
        bids += ["OMIS", "OMIS"]
    choices_that_matter = 0
    for bid in bids:
        game = ending(rules, bid, rng)
        expected = by_trying_every_move(game)
        assert fh_agents.solve(game) == expected, (game.deal, game.moves)
        choices_that_matter += len(set(expected.values())) > 1
    assert choices_that_matter


@pytest.mark.parametrize("table", TABLES)
def test_each_answer_is_the_best_of_those_that_follow(table):
    """Whole hands are beyond a plain search, but an error in the memory or a bound would break this chain."""
    rng = random.Random(2)
    rules = TABLES[table]
    for bid in "7NT", "7D":
        game = play(Game(rules, seed=rng.getrandbits(32), episode="hand"), bid)
        promised = None
        while game.phase is not Phase.PLAY:
            game.step("PASS" if game.phase is Phase.AUCTION else game.legal_moves[0])
        bidders = rules.side_of(game.declarer)
        while not game.is_over:
            tricks = fh_agents.solve(game)
            best = max(tricks.values()) if rules.side_of(game.to_act) == bidders else min(tricks.values())
            assert promised in (None, best)
            move = plausible_move(game, rng)
            game.step(move)
            promised = tricks[move]
        assert game.tricks_won[bidders] == promised


def test_a_discard_is_valued_with_the_best_of_those_to_come():
    game = play(discarding("7H", south="JK HJ DJ HA HK HQ HT H9 SA S5", west="SK SQ"), "SA")
    tricks = fh_agents.solve(game)
    for card in tricks:
        assert tricks[card] == max(fh_agents.solve(play(game.copy(), card)).values())
    assert tricks["S5"] > tricks["JK"]


def test_a_misere_discard_that_keeps_the_joker_is_set():
    game = discarding("MIS", south="JK S5 S6 C5 C6 D4 D5 H4 H5 H6")
    play(game, " ".join(game.kitty[:2]))
    assert {card for card, is_set in fh_agents.solve(game).items() if not is_set} == {"JK"}


def test_it_leaves_the_game_alone_and_refuses_what_has_no_answer():
    game = contract("7H")
    before = game.table.tobytes()
    assert list(fh_agents.solve(game)) == game.legal_moves
    assert game.table.tobytes() == before
    for position, reason in (game.view(), "not a View"), (auction(), "auction"), (auction("PASS " * 4), "over"):
        with pytest.raises(SolverError, match=reason):
            fh_agents.solve(position)
