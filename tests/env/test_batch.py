import copy
import hashlib
import os
import pickle
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import fh_env
from fh_env import Batch, Game, IllegalMoveError, MalformedMoveError


def digest(batch, steps=150):
    seen = hashlib.sha256()
    for _ in range(steps):
        batch.step(batch.random_actions())
        for array in batch.seat, batch.observation, batch.action_mask, batch.reward, batch.terminated, batch.truncated:
            seen.update(array.tobytes())
    return seen.hexdigest()


def digest_of_envs():
    """A digest of what every kind of environment gives from fixed seeds."""
    aec = fh_env.env()
    single = gymnasium.make("FiveHundred-v0", opponents="random", seat="random")
    aec.reset(seed=1)
    aec.reset()
    single.reset(seed=1)
    vector = gymnasium.make_vec("FiveHundred-v0", 4, opponents="random", seat="random")
    vector.reset(seed=1)
    arrays = aec.state(), single.step(84)[0]["observation"], vector.step([84] * 4)[0]["observation"]
    return digest(Batch(5, seed=1, threads=2)) + hashlib.sha256(b"".join(map(bytes, arrays))).hexdigest()


@pytest.mark.parametrize("kind", [{"episode": "hand"}, {"max_hands": 1}, {"reward": "points"}])
def test_batch_aec_and_game_agree_move_for_move(preset, kind):
    batch = Batch(3, preset, 7, **kind)
    env = fh_env.env(preset, **kind)
    env.reset(seed=7)
    without_reward = {key: value for key, value in kind.items() if key != "reward"}
    game = Game(preset, seed=7, **without_reward)
    episodes = 0
    while episodes < 5:
        assert env.agent_selection == f"player_{batch.seat[0]}" == f"player_{game.to_act}"
        for observation in env.last()[0], game.observe():
            assert np.array_equal(observation["observation"], batch.observation[0])
            assert np.array_equal(observation["action_mask"], batch.action_mask[0])
        actions = batch.random_actions()
        batch.step(actions)
        env.step(actions[0])
        game.step(actions[0])
        assert list(env.rewards.values()) == pytest.approx(batch.reward[0])
        assert (env.terminations["player_0"], env.truncations["player_0"]) == (batch.terminated[0], batch.truncated[0])
        assert game.is_over == (batch.terminated[0] or batch.truncated[0])
        if game.is_over:
            env.reset()
            game = batch.game(0)
            episodes += 1


def test_threads_change_no_result():
    assert len({digest(Batch(37, seed=0, threads=threads)) for threads in (1, 2, 3, 64)}) == 1


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("action", "error"), [(0, IllegalMoveError), (85, MalformedMoveError)])
def test_one_bad_action_stops_every_table(threads, action, error):
    batch = Batch(8, seed=0, threads=threads)
    before = batch.copy().tables
    actions = batch.random_actions()
    actions[6] = action
    with pytest.raises(error, match="table 6"):
        batch.step(actions)
    assert (batch.tables == before).all()


def test_a_step_takes_just_the_actions_in_the_mask(preset):
    batch = Batch(1, preset, seed=0)
    for _ in range(60):
        for action in np.flatnonzero(batch.action_mask[0] == 0):
            with pytest.raises(IllegalMoveError):
                batch.step([action])
        batch.step(batch.random_actions())


def test_writing_to_the_mask_makes_no_move_legal():
    batch = Batch(2, seed=0)
    batch.action_mask[:] = 1
    with pytest.raises(IllegalMoveError):
        batch.step([0, 0])


def test_a_batch_follows_changes_to_its_tables():
    batch = Batch(8, seed=0)
    tables = batch.tables
    batch.step(batch.random_actions())
    later = Batch(8, seed=1)
    while (later.views().tables["phase"] == fh_env.Phase.AUCTION).any():
        later.step(later.random_actions())

    tables[:] = later.tables
    with pytest.raises(IllegalMoveError, match="table 0"):
        batch.step(np.full(8, fh_env.ACTIONS.index("PASS")))
    assert later.action_mask[np.arange(8), batch.random_actions()].all()


def test_a_seed_fixes_later_resets_on_a_reused_batch():
    batch = Batch(4)
    digests = []
    for _ in range(2):
        batch.reset(seed=3)
        first = batch.game(0).deal
        batch.reset()
        assert batch.game(0).deal != first
        digests.append(digest(batch))
    assert digests[0] == digests[1]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_continues_identically(clone):
    batch = Batch(6, seed=0, threads=2)
    digest(batch, 20)
    twin = clone(batch)
    assert digest(batch) == digest(twin)


def test_another_process_gives_the_same_trace():
    script = f"import runpy; print(runpy.run_path({__file__!r})['digest_of_envs']())"
    ours = digest_of_envs()
    theirs = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True
    )
    assert theirs.strip() == ours


def test_global_generators_are_left_alone():
    before = random.getstate(), pickle.dumps(np.random.get_state())
    digest_of_envs()
    assert before == (random.getstate(), pickle.dumps(np.random.get_state()))


@pytest.mark.parametrize("arguments", [{"size": 0}, {"size": 2, "threads": 0}, {"size": 2.0}])
def test_bad_counts_are_refused(arguments):
    with pytest.raises(ValueError, match="or more"):
        Batch(**arguments)


def test_a_slice_of_views_is_those_views():
    views = Batch(6, seed=0).views()
    some = views[4::-2]
    assert list(some) == [views[4], views[2], views[0]]
    assert np.array_equal(some.observation, views.observation[4::-2])


@pytest.mark.parametrize("name", ["observation", "action_mask", "reward", "seat", "terminated", "tables"])
def test_an_array_can_be_replaced_only_by_its_like(name):
    batch = Batch(64, seed=0)
    array = getattr(batch, name)
    for unlike in array[:10].copy(), array.repeat(2, 0)[::2], np.zeros(array.shape, np.float16), None:
        with pytest.raises(ValueError, match=f"{name} must stay"):
            setattr(batch, name, unlike)
    setattr(batch, name, array.copy())
    batch.step(batch.random_actions())
    assert (batch.observation == batch.views().observation).all()
