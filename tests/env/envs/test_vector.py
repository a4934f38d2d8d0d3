"""The Gymnasium vector environment."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from fh_env import ACTIONS, DealError, Game, IllegalMoveError, MalformedMoveError
from fh_env.envs.vector import FiveHundredVectorEnv

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*forfeited an episode")

PASS = ACTIONS.index("PASS")


def make(size, **arguments):
    return gymnasium.make_vec("fh_env:FiveHundred-v0", size, **arguments)


def random_actions(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(1)


def trace(envs, steps):
    rng = np.random.default_rng(0)
    return [envs.step(random_actions(envs.action_masks(), rng)) for _ in range(steps)]


def test_make_vec_gives_the_native_env():
    envs = make(3)
    assert isinstance(envs, FiveHundredVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert envs.reset(seed=0)[0] in envs.observation_space


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_it_agrees_with_gymnasiums_own_vectoriser_over_the_single_env(preset, episode, mode):
    arguments = {"rules": preset, "episode": episode, "max_hands": 2, "seat": 1}
    if episode == "match" and preset != "three_player":
        arguments |= {"partner": "self", "reward": "points"}
    ours = make(1, autoreset_mode=mode, **arguments)
    theirs = make(1, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **arguments)
    rng = np.random.default_rng(0)
    endings = set()
    assert data_equivalence(ours.reset(seed=1), theirs.reset(seed=1), exact=True)
    for _ in range(400):
        masks = ours.action_masks()
        actions = random_actions(masks, rng) if rng.random() < 0.98 else np.array([56])
        actions[(masks[:, PASS] == 1) & (rng.random() < 0.7)] = PASS
        step = ours.step(actions)
        assert data_equivalence(step, theirs.step(actions), exact=True)
        _, _, terminated, truncated, infos = step
        endings.add((terminated[0], truncated[0], infos.get("final_info", infos)["forfeit"][0]))
    assert endings >= {(True, False, True), (True, False, False) if episode == "hand" else (False, True, False)}


def test_every_table_is_paid_its_own_score_and_always_has_a_move():
    envs = make(32, reward="points", seat="random", partner="beginner")
    _, infos = envs.reset(seed=0)
    totals = np.zeros(32)
    seats = set()
    for _ in range(60):
        observation, rewards, terminated, truncated, infos = envs.step(envs.action_masks().argmax(1))
        totals = np.where(terminated | truncated, 0, totals + rewards)
        seats |= set(infos["seat"])
        for n, seat in enumerate(infos["seat"]):
            game = envs.batch.game(n)
            assert game.to_act == seat
            assert np.array_equal(observation["observation"][n], game.observe()["observation"])
            assert totals[n] == pytest.approx((game.scores[seat % 2] - game.scores[1 - seat % 2]) / 100)
    assert seats == {0, 1, 2, 3}
    assert totals.any()


def test_a_forfeit_touches_one_table_and_a_refusal_none():
    envs = make(3, episode="hand")
    envs.reset(seed=0)
    before = envs.batch.tables.copy()
    with pytest.raises(MalformedMoveError, match="table 2"):
        envs.step([PASS, PASS, 85])
    assert (envs.batch.tables == before).all()
    _, rewards, terminated, _, infos = envs.step([PASS, 0, PASS])
    assert infos["final_info"]["forfeit"].tolist() == [False, True, False]
    assert (rewards[1], terminated[1]) == (-6.2, True)

    envs = make(3, illegal="raise")
    envs.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="table 1"):
        envs.step([PASS, 0, PASS])
    assert (envs.batch.tables == before).all()


def test_without_autoreset_the_user_resets_chosen_tables():
    envs = make(2, autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=0)
    before, _, terminated, *_ = envs.step([PASS, 0])
    with pytest.raises(ResetNeeded, match="table 1"):
        envs.step([PASS, PASS])
    after, _ = envs.reset(options={"reset_mask": terminated})
    assert np.array_equal(before["observation"][0], after["observation"][0])
    assert after["action_mask"].any(1).all()


@pytest.mark.parametrize("seed", [5, [5, 6, 7, 8]])
def test_a_seed_with_a_mask_fixes_the_chosen_tables_and_leaves_the_others(seed):
    chosen = np.array([False, True, False, True])
    everywhere = make(4)
    everywhere.reset(seed=seed)
    seats = []
    for earlier_seed in range(3):
        envs = make(4, seat="random")
        before, _ = envs.reset(seed=earlier_seed)
        after, infos = envs.reset(seed=seed, options={"reset_mask": chosen})
        assert np.array_equal(after["observation"][~chosen], before["observation"][~chosen])
        for table in np.flatnonzero(chosen):
            assert envs.batch.game(table).deal == everywhere.batch.game(table).deal
        seats.append(infos["seat"][chosen].tolist())
    assert seats[0] == seats[1] == seats[2]


def test_a_deal_is_laid_at_every_table():
    envs = make(2)
    deal = Game(seed=9).deal
    envs.reset(options={"deal": deal})
    with pytest.raises(DealError):
        envs.reset(seed=0, options={"deal": {}})
    assert envs.batch.game(0).deal == envs.batch.game(1).deal == deal


def test_a_seed_fixes_the_trace_on_a_reused_env():
    envs = make(8, opponents="random", seat="random")
    assert data_equivalence(*([envs.reset(seed=2), *trace(envs, 40)] for _ in range(2)), exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_continues_identically(clone):
    envs = make(8, opponents="random", seat="random")
    envs.reset(seed=0)
    trace(envs, 7)
    twin = clone(envs)
    assert data_equivalence(trace(envs, 40), trace(twin, 40), exact=True)


def test_it_renders_each_table():
    envs = make(2, render_mode="ansi")
    envs.reset(seed=0)
    assert ["South to call" in frame for frame in envs.render()] == [True, True]
