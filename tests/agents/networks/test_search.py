import collections
import itertools

import numpy as np
import pytest

import fh_agents
from fh_agents.networks.rollout_policy import rollout_policy
from fh_agents.networks.searching import NARROW, WIDE, SearchingTier
from fh_agents.search.determinization.beliefs import deal_believed
from fh_agents.search.match_equity import hand_points
from fh_agents.search.sampled import Search, against_the_favourite, round_sizes
from fh_env import ACTIONS, AgentError, Game, IllegalMoveError, Rules
from fh_env.core.chance import streams
from fh_env.core.table import TABLE
from fh_eval.puzzles.suite import attempt_puzzles
from helpers import TABLES, WEST, auction, contract, play, positions
from tools.setting_line import count_set, settable_hands


def believed_games(view, beliefs, n):
    tables = np.empty(n, TABLE)
    deal_believed(view.table, beliefs.astype(np.float32), streams(0), tables)
    return [Game.from_table(view.rules, table) for table in tables]


@pytest.mark.parametrize("house", TABLES)
def test_a_believed_deal_looks_the_same_from_the_seat_whatever_the_beliefs(house):
    rng = np.random.default_rng(0)
    for game in positions(TABLES[house], hands=4):
        if not game.is_over:
            view = game.view()
            for other in believed_games(view, rng.random((53, 4)) < 0.3, 2):
                assert (other.view().observation == view.observation).all()
                assert [len(hand) for hand in other.hands] == [len(hand) for hand in game.hands]
                assert len(set(itertools.chain(*other.hands))) == sum(map(len, game.hands))


def test_a_card_goes_to_a_seat_as_often_as_its_weight_says():
    view, beliefs = auction().view(), np.ones((53, 4))
    beliefs[ACTIONS.index("JK"), WEST] = 6
    games = believed_games(view, beliefs, 3000)
    holders = collections.Counter(seat for game in games for seat in range(4) if "JK" in game.hands[seat])
    places = [0, 6 * 10, 10, 10]  # And three in the kitty.
    assert [holders[seat] / 3000 for seat in range(4)] == pytest.approx([n / 83 for n in places], abs=0.03)


def test_the_rollout_policy_ignores_the_hidden_cards():
    """Unlike an agent it is given whole tables, so it could peek. Each is shown alone, to share no answer."""
    policy, rng, shuffled = rollout_policy(fh_agents.load("expert").file(Rules())), np.random.default_rng(0), 0
    for game in positions("australian", hands=6):
        if not game.is_over:
            other = game.view().sample(rng)
            shuffled += other.hands != game.hands
            ours, theirs = (policy.logits(np.array([each.table]), np.arange(1)) for each in (game, other))
            assert (ours == theirs).all()
    assert shuffled > 100


def test_search_solves_puzzles_that_its_network_fails():
    failed = [attempt.puzzle for attempt in attempt_puzzles("expert-v1") if not attempt.passed]
    master = fh_agents.load("master-v1", seed=0)
    assert sum(ACTIONS[master.act(puzzle.view)] in puzzle.answers for puzzle in failed) >= 3


def test_a_wide_search_mends_confident_blunders_that_a_narrow_one_never_tries():
    failed = [attempt.puzzle for attempt in attempt_puzzles("expert-v1", suite="blunders-v1") if not attempt.passed]
    files = fh_agents.load("expert-v1").files
    narrow, wide = (
        sum(ACTIONS[SearchingTier("a", files, 0, 160, plan=plan).act(each.view)] in each.answers for each in failed)
        for plan in (NARROW, WIDE)
    )
    assert wide >= narrow + 3


def test_rounds_double_from_the_first_and_use_every_deal():
    assert round_sizes(200) == [80, 80, 40]
    assert round_sizes(300, first=32) == [32, 32, 64, 80, 80, 12]
    assert round_sizes(2, first=32) == [2]


@pytest.mark.parametrize(("indifference", "kept"), [(0, [True, True, True]), (10, [True, False, True])])
def test_a_near_tie_drops_out_of_a_race_that_is_indifferent_to_it(indifference, kept):
    level, near_tie, gamble = np.zeros(32), np.resize([10.0, -12.0], 32), np.resize([500.0, -520.0], 32)
    race = against_the_favourite(400, indifference=indifference)
    assert race(np.arange(3), np.array([level, near_tie, gamble])).tolist() == kept


def test_a_search_beats_its_own_rollout_policy():
    search = Search(fh_agents.load("club"), samples=40)
    assert count_set(search, hands := settable_hands(60, seed=1)) > count_set(fh_agents.load("club"), hands)


def test_a_search_uses_the_sampler_and_the_equity_that_it_is_given():
    game, club = auction(south="JK HJ DJ HA HK HQ HT H9 H8 H7"), fh_agents.load("club")

    def peek(view, count, rng):
        return np.array([game.table] * count)

    assert ACTIONS[Search(club, peek, samples=2).act(game.view())] in ("10H", "10NT")
    spiteful = Search(club, peek, lambda tables, sides: -hand_points(tables, sides), samples=2)
    assert ACTIONS[spiteful.act(game.view())] not in ("10H", "PASS")


def test_a_contract_that_cannot_fail_is_estimated_at_its_value():
    game = contract("10H", south="JK HJ DJ HA HK HQ HT H9 H8 H7")
    estimates = fh_agents.load("master@20", seed=0).estimates(game.view(), include=["H7"])
    assert estimates["H7"] == (500, 0)


def test_estimates_rank_a_hopeless_bid_last_and_refuse_an_illegal_one():
    master, view = fh_agents.load("master@60", seed=0), play(auction(), "7S").view()
    assert list(master.estimates(view, include=["10NT"]))[-1] == "10NT"
    with pytest.raises(IllegalMoveError):
        master.estimates(view, include=["6S"])


@pytest.mark.parametrize("samples", [0, 1, 10**6, 2.5, "many"])
def test_bad_effort_is_refused(samples):
    with pytest.raises(AgentError, match="samples"):
        fh_agents.load("master", samples=samples)
