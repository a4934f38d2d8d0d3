"""The AEC and Parallel environments."""

import copy
import functools
import pickle

import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo import test as official

import fh_env
from fh_env import ACTIONS, OBSERVATION_SIZE, DealError, Game, IllegalMoveError, MalformedMoveError

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*forfeited an episode")


def random_action(env, rng):
    return rng.choice(env.unwrapped.game.legal_actions)


def trace(env, steps, rng):
    """All that a user sees of random play, across episodes."""
    seen = []
    for _ in range(steps):
        if not env.agents:
            env.reset()
        observation, reward, terminated, truncated, info = env.last()
        seen.append((env.agent_selection, observation, reward, terminated, truncated, info))
        env.step(None if terminated or truncated else random_action(env, rng))
    return seen


def play(env, moves):
    for move in moves.split():
        env.step(ACTIONS.index(move))


@pytest.mark.integration
def test_official_aec_checks(preset, episode):
    make = functools.partial(fh_env.env, preset, episode)
    official.api_test(make(), num_cycles=100)
    official.seed_test(make, num_cycles=50)


@pytest.mark.integration
def test_official_parallel_and_state_checks(preset, episode):
    make = functools.partial(fh_env.parallel_env, preset, episode)
    official.parallel_api_test(make(), num_cycles=100)
    official.parallel_seed_test(make)
    official.state_test(fh_env.env(preset, episode, illegal="forfeit"), make())


@pytest.mark.integration
def test_official_render_check(preset):
    official.render_test(functools.partial(fh_env.env, preset))


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo has a registry from 1.27")
@pytest.mark.parametrize("kind", ["aec", "parallel"])
def test_registered(kind):
    assert len(pettingzoo.make(kind, "fh_env/five_hundred-v0", rules="three_player").possible_agents) == 3


def test_a_seed_fixes_later_episodes_on_a_reused_env():
    env = fh_env.env(episode="hand")
    traces = []
    for seed in 1, 2, 1:
        env.reset(seed=seed)
        traces.append(trace(env, 200, np.random.default_rng(0)))
    assert data_equivalence(traces[0], traces[2], exact=True)
    assert not data_equivalence(traces[0], traces[1])


@pytest.mark.parametrize("seed", [None, 1])
def test_reset_after_a_finished_match_starts_from_nothing(preset, seed):
    env = fh_env.env(preset)
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    for _ in env.agent_iter():
        env.step(None if env.game.is_over else random_action(env, rng))
    assert env.game.winner is not None
    env.reset(seed=seed)
    assert (env.game.winner, env.game.hand_number, env.game.last_hand, any(env.game.scores)) == (None, 1, None, False)
    assert env.agents == env.possible_agents
    assert env.last()[1:] == (0, False, False, {"hand_number": 1, "score": 0, "forfeit": False})
    assert env.game.view() == Game(preset, deal=env.game.deal).view()


def test_an_unseeded_reset_deals_new_cards_and_leaves_the_old_game_alone():
    env = fh_env.env()
    env.reset(seed=0)
    first = env.game
    env.reset()
    assert first.deal == Game(seed=0).deal != env.game.deal


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("steps", [0, 5, 50, 54])
def test_a_copy_continues_identically(clone, steps, episode):
    env = fh_env.env(episode=episode)
    env.reset(seed=3)
    trace(env, steps, np.random.default_rng(0))
    twin = clone(env)
    assert data_equivalence(*(trace(each, 150, np.random.default_rng(1)) for each in (env, twin)), exact=True)


def test_hidden_cards_change_nothing_a_seat_is_given(preset):
    rng = np.random.default_rng(0)
    env = fh_env.env(preset, "hand")
    env.reset(seed=0)
    calls = ["7S", "OMIS"] if preset == "australian" else ["7S"]
    probes = [fh_env.env(preset, render_mode="ansi", render_seat=seat) for seat in range(env.rules.seats)]
    shuffled = 0
    while not env.game.is_over:
        for seat, agent in enumerate(env.possible_agents):
            probe = probes[seat]
            given = []
            states = []
            for game in env.game, env.game.view(seat).sample(rng, "hand"):
                probe.game = game
                given.append((probe.observe(agent), probe._infos()[seat], probe.render(), probe._repr_svg_()))
                states.append(probe.state())
            assert data_equivalence(*given, exact=True)
            shuffled += not np.array_equal(*states)
        if env.game.phase is fh_env.Phase.AUCTION:
            env.step(calls.pop(0) if calls else "PASS")
        else:
            env.step(random_action(env, rng))
    assert shuffled > 20


def test_only_the_actor_has_a_mask_and_arrays_are_fresh():
    env = fh_env.env()
    env.reset(seed=0)
    assert [agent for agent in env.agents if env.observe(agent)["action_mask"].any()] == [env.agent_selection]
    env.last()[0]["action_mask"][:] = 0
    assert env.last()[0]["action_mask"].any()


def test_the_misere_partner_stays_alive_unselected_and_is_paid():
    env = fh_env.env(episode="hand")
    rng = np.random.default_rng(0)
    env.reset(seed=0, options={"deal": Game(seed=0).deal | {"dealer": 3}})
    play(env, "OMIS PASS PASS PASS")
    while not env.game.is_over:
        assert env.agent_selection != "player_2"
        assert not any(env.terminations.values())
        env.step(random_action(env, rng))
    paid = {}
    for agent in env.agent_iter():
        paid[agent] = env.last()[1]
        env.step(None)
    assert paid == {"player_0": -5, "player_1": 5, "player_2": -5, "player_3": 5}
    with pytest.raises(ResetNeeded):
        env.step(None)


def test_last_asks_for_a_reset_first():
    with pytest.raises(ResetNeeded, match=r"call reset\(\)"):
        fh_env.env().last()


def test_points_are_paid_once_each_hand_and_infos_follow_the_score():
    env = fh_env.env({"target": 5000}, reward="points")
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    total = 0
    for agent in env.agent_iter():
        _, reward, terminated, _, info = env.last()
        if agent == "player_0":
            total += reward
        assert info == {"hand_number": env.game.hand_number, "score": env.game.scores[int(agent[-1]) % 2], "forfeit": 0}
        env.step(None if terminated else random_action(env, rng))
    assert env.game.hand_number > 5
    assert total == pytest.approx((env.game.scores[0] - env.game.scores[1]) / 100)


def test_a_match_is_truncated_at_max_hands():
    env = fh_env.env(max_hands=2)
    env.reset(seed=0)
    play(env, "PASS " * 8)
    assert all(env.truncations.values())
    assert not any(env.terminations.values())
    assert not any(env.rewards.values())


def test_a_refused_move_or_deal_changes_nothing():
    env = fh_env.env()
    env.reset(seed=0)
    before = env.agent_selection, env.last(), env.state()
    with pytest.raises(IllegalMoveError, match="auction"):
        env.step(0)
    with pytest.raises(MalformedMoveError):
        env.step(None)
    with pytest.raises(DealError):
        env.reset(seed=1, options={"deal": {"hands": []}})
    assert data_equivalence(before, (env.agent_selection, env.last(), env.state()))


def test_a_forfeit_ends_all_seats_and_fines_the_side(preset, episode):
    env = fh_env.env(preset, episode, illegal="forfeit")
    env.reset(seed=0)
    offender = env.game.to_act
    env.step(0)
    fined = [seat for seat, reward in enumerate(env.rewards.values()) if reward == (-6.2 if episode == "hand" else -1)]
    assert fined == list(range(offender % env.rules.sides, env.rules.seats, env.rules.sides))
    assert sum(env.rewards.values()) == pytest.approx(0)
    assert all(env.terminations.values())
    assert all(info["forfeit"] for info in env.infos.values())
    assert not env.last()[0]["action_mask"].any()


def test_state_holds_every_card():
    env = fh_env.env()
    env.reset(seed=0)
    piles = env.state()[OBSERVATION_SIZE:].reshape(6, 53)
    expected = [*env.game.hands, env.game.kitty, ()]
    assert [{ACTIONS[card] for card in np.flatnonzero(pile)} for pile in piles] == list(map(set, expected))


def test_parallel_agrees_with_aec(preset, episode):
    aec = fh_env.env(preset, episode)
    parallel = fh_env.parallel_env(preset, episode)
    rng = np.random.default_rng(0)
    aec.reset(seed=5)
    observations, infos = parallel.reset(seed=5)
    with pytest.raises(MalformedMoveError, match="no action"):
        parallel.step({})
    while parallel.agents:
        assert [agent for agent, info in infos.items() if info["to_act"]] == [aec.agent_selection]
        assert data_equivalence(observations, {agent: aec.observe(agent) for agent in aec.agents})
        actions = dict.fromkeys(parallel.agents, 0) | {aec.agent_selection: random_action(aec, rng)}
        aec.step(actions[aec.agent_selection])
        observations, *outcome, infos = parallel.step(actions)
        assert outcome == [aec.rewards, aec.terminations, aec.truncations]


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo has a registry from 1.27")
def test_max_cycles_truncates_each_episode(preset):
    aec = pettingzoo.make("aec", "fh_env/five_hundred-v0", max_cycles=2, rules=preset)
    parallel = pettingzoo.make("parallel", "fh_env/five_hundred-v0", max_cycles=2, rules=preset)
    rng = np.random.default_rng(0)
    for seed in range(2):
        aec.reset(seed=seed)
        truncations = [truncated for _, _, _, _, truncated, _ in trace(aec, 3 * aec.num_agents, rng)]
        assert truncations == [False, False] * aec.max_num_agents + [True] * aec.max_num_agents
        assert not aec.agents

        parallel.reset(seed=seed)
        for is_last in False, True:
            _, _, terminated, truncated, _ = parallel.step(dict.fromkeys(parallel.agents, ACTIONS.index("PASS")))
            assert (set(terminated.values()), set(truncated.values())) == ({False}, {is_last})
        assert not parallel.agents


@pytest.mark.parametrize(
    "arguments",
    [{"illegal": "ignore"}, {"render_mode": "svg"}, {"render_seat": 4}, {"episode": "trick"}, {"max_cycles": 0}],
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        fh_env.env(**arguments)
