"""A tier that samples its moves."""

import collections

import numpy as np
import pytest

import fh_agents
import fh_eval
from fh_env import ACTIONS, AgentError, Batch, Game


@pytest.mark.parametrize("temperature", [1, 3])
def test_moves_come_as_often_as_the_softened_policy_says(temperature):
    view = Game(seed=3).view()
    plain = fh_agents.load("adept")
    odds = {move: chance ** (1 / temperature) for move, chance in plain.preferences(view).items()}
    made = collections.Counter(ACTIONS[plain.with_temperature(temperature, seed).act(view)] for seed in range(600))
    assert len(made) > 1
    assert all(odds[move] > 0 for move in made)
    for move in odds:
        assert made[move] / 600 == pytest.approx(odds[move] / sum(odds.values()), abs=0.06)


def test_a_move_depends_only_on_the_seed_and_the_view():
    batch = Batch(64, seed=0)
    for _ in range(9):
        batch.step(fh_agents.load("club").act_batch(batch.views()))
    views = batch.views()
    moves = fh_agents.load("adept~2", seed=1).act_batch(views)
    assert [fh_agents.load("adept", seed=1, temperature=2).act(view) for view in views] == moves.tolist()
    assert (fh_agents.load("adept~2", seed=2).act_batch(views) != moves).any()
    assert (fh_agents.load("adept~0").act_batch(views) == fh_agents.load("adept").act_batch(views)).all()


def test_a_contest_repeats_and_names_the_temperature():
    first, second = (fh_eval.duplicate("adept~1.5", "adept", deals=40) for _ in range(2))
    assert np.array_equal(first.outcomes, second.outcomes)
    assert first.outcomes.any()
    assert first.to_dict()["teams"][0]["name"] == "adept-v3~1.5"


@pytest.mark.parametrize(
    ("spec", "reason"), [("club~1", "not a tier"), ("master~1", "searches"), ("adept~500", "0 to")]
)
def test_what_cannot_sample_is_refused(spec, reason):
    with pytest.raises(AgentError, match=reason):
        fh_agents.load(spec)
