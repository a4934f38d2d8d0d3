"""What Gymnasium's own environments do, and so what its users expect."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from fh_env import Game
from fh_env.envs import episode_statistics
from fh_env.envs.vector import FiveHundredVectorEnv

ID = "fh_env:FiveHundred-v0"
MAKERS = {
    "single": lambda: gymnasium.make(ID, opponents="random", seat="random").unwrapped,
    "vector": lambda: gymnasium.make_vec(ID, 3, opponents="random", seat="random"),
}


def first_sight(env, **arguments):
    return env.reset(**arguments)[0]["observation"].tolist()


def passes(envs):
    """The highest legal action at each table, which in the auction is a pass."""
    return 84 - envs.unwrapped.action_masks()[:, ::-1].argmax(1)


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_np_random_seed_replays_an_unseeded_run(make):
    env = make()
    first = first_sight(env)
    second = first_sight(env)
    assert first != second
    assert [first_sight(env, seed=env.np_random_seed), first_sight(env)] == [first, second]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_deals_follow_a_generator_that_the_user_sets(make):
    def sight(seed):
        env = make()
        env.reset(seed=0)
        env.np_random = np.random.default_rng(seed)
        return first_sight(env)

    assert sight(1) == sight(1) != sight(2)


def test_a_seed_for_each_table_deals_it_as_a_game_would():
    envs = gymnasium.make_vec(ID, 2, opponents="random")
    assert first_sight(envs, seed=[1, 2]) == first_sight(envs, seed=[1, 2])
    assert [game.deal for game in envs.call("game")] == [Game(seed=1).deal, Game(seed=2).deal]
    envs.reset(seed=[None, 1])
    assert [game.deal == Game(seed=1).deal for game in envs.call("game")] == [False, True]
    with pytest.raises(ValueError, match="one for each of the 2 tables"):
        envs.reset(seed=[1])


@pytest.mark.parametrize(("mode", "ends"), [(AutoresetMode.SAME_STEP, [3, 6]), (AutoresetMode.NEXT_STEP, [3, 7])])
def test_max_episode_steps_truncates(mode, ends):
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=3, autoreset_mode=mode, partner="self", opponents="beginner")
    envs.reset(seed=0)
    assert [step for step in range(1, 8) if envs.step(passes(envs))[3].all()] == ends
    with pytest.raises(ValueError, match="max_episode_steps must be"):
        gymnasium.make_vec(ID, 2, max_episode_steps=0)


def test_call_and_get_attr_answer_for_each_table():
    envs = gymnasium.make_vec(ID, 2, render_mode="ansi")
    observations, _ = envs.reset(seed=0)
    assert (np.array(envs.call("action_masks")) == observations["action_mask"]).all()
    assert envs.call("render") == envs.render()
    assert envs.get_attr("action_space") == (envs.single_action_space,) * 2
    for name in "step", "nothing":
        with pytest.raises(AttributeError, match=name):
            envs.call(name)


def assert_counts_rightly(envs):
    envs.reset(seed=0)
    returns = np.zeros(envs.num_envs)
    lengths = np.zeros(envs.num_envs, int)
    for _ in range(60):
        _, rewards, terminated, truncated, infos = envs.step(passes(envs))
        returns += rewards
        lengths += 1
        ended = terminated | truncated
        if ended.any():
            assert infos["_episode"].tolist() == ended.tolist()
            assert infos["episode"]["l"][ended].tolist() == lengths[ended].tolist()
            assert infos["episode"]["r"][ended] == pytest.approx(returns[ended])
        returns[ended] = 0
        lengths[ended] = 0
    assert envs.episode_count > 3 * envs.num_envs


@pytest.mark.filterwarnings("error")
def test_episode_statistics_are_right_by_default():
    assert_counts_rightly(RecordEpisodeStatistics(gymnasium.make_vec(ID, 8, episode="hand")))


@pytest.mark.skipif(episode_statistics.MISCOUNTS, reason="this Gymnasium is corrected already")
def test_the_correction_for_gymnasium_before_1_4(monkeypatch):
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 8, episode="hand"))
    envs._autoreset_mode = AutoresetMode.NEXT_STEP  # Those versions count every mode as this one.
    with pytest.raises(AssertionError):
        assert_counts_rightly(envs)
    monkeypatch.setattr(RecordEpisodeStatistics, "step", RecordEpisodeStatistics.step)  # To have it put back.
    episode_statistics.correct_for(FiveHundredVectorEnv)
    assert_counts_rightly(envs)
