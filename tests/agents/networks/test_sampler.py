"""The posterior sampler."""

import collections

import numpy as np
import pytest

import fh_agents
from fh_agents.networks.sampler import PosteriorSampler, Stranger, batch_means
from fh_agents.restrictions import barred_moves
from fh_agents.search.determinization.chains import Chains
from fh_agents.search.determinization.evidence import FIRST_STRANGER, Evidence
from fh_agents.search.determinization.uniform import uniform_deals
from fh_agents.search.playouts import branches
from fh_agents.search.sampled import Search
from fh_env import ACTIONS, AgentError, Game, Phase, Rules
from fh_env.core.arrays import take
from fh_env.matches import positions_in
from fh_env.playout import play_on
from fh_env.records import Record
from helpers import EAST, SOUTH, TABLES, WEST, auction, play, positions

EXPERT = fh_agents.load("expert")
CLUB = fh_agents.load("club")


def played_until(trick, seed, agents=(EXPERT,) * 4):
    """The hand at the start of a trick, or None if it ends sooner."""
    game = Game(seed=seed, episode="hand")
    while not game.is_over:
        if game.phase is Phase.PLAY and len(game.tricks) + 1 == trick:
            return game
        game.step(agents[game.to_act].act(game.view()))
    return None


@pytest.mark.parametrize("house", TABLES)
def test_every_deal_is_a_legal_game_that_looks_the_same_from_the_seat(house):
    """The moves are random, so no player explains them. Any seat may ask, at any time."""
    sampler = PosteriorSampler(EXPERT, effort=0.01)
    rng = np.random.default_rng(0)
    for game in positions(TABLES[house], hands=4):
        if rng.random() < 0.3 or game.is_over:
            view = game.view(int(rng.integers(game.rules.seats)))
            for other in sampler.games(view, 3, seed=0):
                assert other.view(view.seat) == view
                assert Record.of(other).replay().hands == other.hands


def test_the_deals_depend_only_on_the_seed_and_the_view():
    view = played_until(3, seed=0).view()
    sampler = PosteriorSampler(EXPERT, effort=0.05)

    def hands(view, seed):
        return [game.hands for game in sampler.games(view, 40, seed)]

    assert hands(view, seed=1) == hands(view.sample(5).view(), seed=1) != hands(view, seed=2)
    assert len(hands(view, seed=1)) == 40


@pytest.mark.parametrize("agent", [EXPERT, CLUB], ids=["expert", "club"])
def test_the_deals_explain_the_calls_the_discards_and_the_cards(agent):
    """Each share is of the others' real choices that the agent would make again, holding the imagined cards."""
    sampler = PosteriorSampler(EXPERT)
    explained = collections.defaultdict(list)
    for seed in range(6):
        game = played_until(4, seed, [agent] * 4)
        if game is None:
            continue
        view = game.view((game.declarer + 1) % 4)
        for name, deals in [("posterior", sampler.games(view, 6, 0)), ("uniform", [view.sample(n) for n in range(6)])]:
            for deal in deals:
                replay = Record.of(deal).replay(0)
                for seat, move in deal.moves:
                    if seat != view.seat and len(replay.legal_moves) > 1:
                        explained[name, replay.phase].append(ACTIONS[agent.act(replay.view())] == move)
                    replay.step(move)
    for phase in (Phase.AUCTION, Phase.DISCARD, Phase.PLAY):
        assert np.mean(explained["posterior", phase]) > np.mean(explained["uniform", phase]) + 0.15
    assert np.mean(explained["posterior", Phase.AUCTION]) > 0.7


class JokerBidder:
    """A network that bids 7♥ if it holds the Joker, and otherwise passes. It is only fairly sure of either."""

    def logits(self, tables, where):
        holds_joker = tables["hands"][where, tables["to_act"][where]] >> ACTIONS.index("JK") & 1
        logits = np.full((len(where), len(ACTIONS)), -np.inf, np.float32)
        logits[:, ACTIONS.index("PASS")] = 0
        logits[:, ACTIONS.index("7H")] = holds_joker - 0.5
        return logits


def test_the_chains_come_to_the_exact_posterior():
    view = auction("7H", south="JK").view()
    rng = np.random.default_rng(0)
    evidence = Evidence(view, JokerBidder(), ())
    starts = uniform_deals(view, 1500, rng)
    chains = Chains(evidence, np.tile([1.0, 0.0], (4, 1)), starts, rng)
    for _ in range(200):
        chains.step()

    def holds_joker(deals):
        return deals["hands"][:, SOUTH] >> ACTIONS.index("JK") & 1 == 1

    likelihoods = evidence.of_calls(np.array([SOUTH]), starts["dealt"][:, [SOUTH]])[:, 0, 0]
    with_joker = 10 * likelihoods[holds_joker(starts)][0]
    without = 23 * likelihoods[~holds_joker(starts)][0]
    assert with_joker > without
    assert holds_joker(chains.imagined().deals).mean() == pytest.approx(with_joker / (with_joker + without), abs=0.03)


def test_the_chains_move_the_cards_of_a_seat_that_has_had_no_turn():
    """Two passes end this auction, so East has yet to move when South leads."""
    game = Record(Rules.of("full_deck"), Record.of(Game("full_deck", seed=0)).deal | {"dealer": EAST}, ()).replay()
    play(game, "7H PASS PASS")
    rng = np.random.default_rng(0)
    starts = uniform_deals(game.view(), 20, rng)
    evidence = Evidence(game.view(), JokerBidder(), ())
    deals = Chains(evidence, np.tile([1.0, 0.0], (4, 1)), starts, rng).imagined().deals
    assert (deals["hands"][:, EAST] != starts["hands"][:, EAST]).all()


def test_the_imagined_players_keep_to_the_restrictions_of_the_networks_file():
    view = auction().view()
    sampler = PosteriorSampler(EXPERT, strangers=(), effort=0.01)
    imagined = sampler.imagine(view, 400, np.random.default_rng(0))
    ends = branches(imagined.deals, ["PASS"])
    sampler.players(imagined, until=Phase.DISCARD)(view.rules, ends)
    tables, hand_of = positions_in(ends)
    calls = ends["moves"][hand_of, tables["move_count"]]
    assert not barred_moves(["natural"], tables)[np.arange(len(tables)), calls].any()


def test_opponents_are_recognised_by_their_moves():
    sampler = PosteriorSampler(EXPERT, [Stranger(CLUB, as_partner=0, as_opponent=0.5)], effort=0.3)

    def taken_for_club(opponent):
        games = [played_until(7, seed, [EXPERT, opponent] * 2) for seed in range(10)]
        kinds = np.vstack(
            [sampler.imagine(game.view(SOUTH), 20, np.random.default_rng(0)).kinds for game in games if game]
        )
        assert not (kinds[:, 0::2] == FIRST_STRANGER).any()
        return (kinds[:, 1::2] == FIRST_STRANGER).mean()

    assert taken_for_club(EXPERT) < 0.4 < 0.6 < taken_for_club(CLUB)


@pytest.mark.parametrize(("as_partner", "as_opponent", "seats"), [(1, 0, 0b0100), (0, 1, 0b1010), (0, 0, 0)])
def test_a_stranger_plays_out_the_seats_that_it_is_imagined_in(as_partner, as_opponent, seats):
    view = auction().view()
    sampler = PosteriorSampler(EXPERT, [Stranger(CLUB, as_partner, as_opponent)], effort=0.01)
    imagined = sampler.imagine(view, 20, np.random.default_rng(0))
    tables = branches(imagined.deals, ["PASS", "7H"])
    expected = take(tables, np.arange(40))
    sampler.players(imagined)(view.rules, tables)
    play_on([EXPERT.policy(Rules()), CLUB], view.rules, expected, [np.full(40, ~seats), np.full(40, seats)])
    assert (tables["moves"] == expected["moves"]).all()


def test_a_senseless_bid_does_not_rule_out_a_weak_hand():
    """West holds the top trumps, so South's ten hearts can only be a lapse."""
    view = auction("10H", west="JK HJ DJ HA HK HQ").view(WEST)
    games = PosteriorSampler(EXPERT).games(view, 100, seed=0)
    assert len({game.hands[SOUTH] for game in games}) > 50


def test_it_serves_a_search_of_ones_own():
    view = auction("7H").view()
    search = Search(CLUB, PosteriorSampler(EXPERT, effort=0.05), samples=8)
    assert search.act(view) in view.legal_actions


def test_batch_means_average_neighbours():
    assert batch_means(np.arange(32.0)[None]).tolist() == [[2 * n + 0.5 for n in range(16)]]
    assert batch_means(np.arange(3.0)).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((CLUB,), "needs a tier"),
        ((EXPERT, (), 0), "effort"),
        ((EXPERT, (), float("nan")), "effort"),
        ((EXPERT, [Stranger(CLUB, 0.6, 0)] * 2), "chances"),
    ],
)
def test_bad_settings_are_refused(arguments, cause):
    with pytest.raises(AgentError, match=cause):
        PosteriorSampler(*arguments)
