"""What Gymnasium's own environments do, and so what its users expect."""

import io
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from fh_env import Game

ID = "fh_env:FiveHundred-v0"
MAKERS = {
    "single": lambda: gymnasium.make(ID, opponents="random", seat="random").unwrapped,
    "vector": lambda: gymnasium.make_vec(ID, 3, opponents="random", seat="random"),
}


def first_sight(env, **arguments):
    return env.reset(**arguments)[0]["observation"].tolist()


def passes(envs):
    return 84 - envs.action_masks()[:, ::-1].argmax(1)


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_np_random_seed_replays_an_unseeded_run(make):
    env = make()
    first, second = first_sight(env), first_sight(env)
    assert first != second
    assert [first_sight(env, seed=env.np_random_seed), first_sight(env)] == [first, second]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_deals_follow_a_generator_that_the_user_sets(make):
    def sight(seed):
        (env := make()).reset(seed=0)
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


def test_an_older_gymnasium_is_warned_of_its_statistics(monkeypatch, recwarn):
    monkeypatch.setattr("fh_env.envs.vector._MISCOUNTS_SAME_STEP", True)
    gymnasium.make_vec(ID, 2, autoreset_mode="NextStep")
    assert not recwarn
    with pytest.warns(UserWarning, match="RecordEpisodeStatistics"):
        gymnasium.make_vec(ID, 2)


def test_a_console_without_suit_symbols_is_shown_letters(monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    gymnasium.make(ID, render_mode="human").reset(seed=0)
    console.seek(0)
    shown = console.read()
    assert "South" in shown
    assert "?" not in shown
