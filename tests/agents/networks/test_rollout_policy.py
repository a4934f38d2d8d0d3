import json

import numpy as np
import onnx
import pytest

import fh_agents
from fh_agents.networks.rollout_policy import RolloutPolicy
from fh_agents.networks.shipped import WEIGHTS
from fh_agents.networks.tier_file import open_tier
from fh_agents.search.equals import next_choices
from fh_env import PRESETS, AgentWarning, Game
from fh_env.core.native import simd
from helpers import auction, positions


def tables_with_a_choice(rules, hands=12):
    tables = np.array([game.table.copy() for game in positions(rules, hands=hands)])
    return tables[next_choices(tables, np.full(len(tables), 0b1111))]


@pytest.mark.skipif(not simd.IS_SUPPORTED, reason="needs AVX2")
@pytest.mark.parametrize("preset", PRESETS)
def test_the_kernels_agree_with_the_graph_run_on_each_seats_own_view(preset):
    file, tables = fh_agents.load("expert").file(PRESETS[preset]), tables_with_a_choice(preset)
    views = [Game.from_table(file.rules, table).view() for table in tables]
    expected = file.logits(np.array([v.observation for v in views]), np.array([v.action_mask for v in views]))
    policy = RolloutPolicy(file)
    logits = policy.logits(tables, np.arange(len(tables)))
    assert policy.is_compiled
    assert (np.isfinite(logits) == (expected > -1000)).all()
    assert logits[expected > -1000] == pytest.approx(expected[expected > -1000], abs=0.2)


def test_tables_that_look_alike_share_an_answer_and_others_keep_their_own(foreign_tier):
    policy, tables = RolloutPolicy(open_tier(foreign_tier())), tables_with_a_choice("australian", hands=3)
    where = np.random.default_rng(0).integers(len(tables), size=200)
    one_by_one = np.concatenate([policy.logits(tables, where[n : n + 1]) for n in range(len(where))])
    assert policy.logits(tables, where) == pytest.approx(one_by_one, abs=1e-4)


@pytest.mark.parametrize(
    "network",
    ["big", None, {}, {"width": 32, "blocks": 3}, {"width": 64, "blocks": 0}, {"width": 64, "blocks": 10**9}],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::fh_env.AgentWarning")
def test_a_file_that_misdescribes_its_network_searches_through_its_graph(network, tmp_path):
    source, path = WEIGHTS / "adept-v1-australian.onnx", tmp_path / "edited.onnx"
    model = onnx.load(source)
    onnx.helper.set_model_props(model, {"fh_env": json.dumps(open_tier(source).metadata | {"network": network})})
    onnx.save(model, path)
    view = auction().view()
    assert not RolloutPolicy(open_tier(path)).is_compiled
    assert fh_agents.load(f"{path}@4", seed=0).act(view) in view.legal_actions


@pytest.mark.skipif(not simd.IS_SUPPORTED, reason="needs AVX2")
def test_an_edited_graph_with_the_same_weights_is_not_run_in_the_kernels(tmp_path):
    model = onnx.load(WEIGHTS / "adept-v1-australian.onnx")
    next(node for node in reversed(model.graph.node) if node.op_type == "Relu").op_type = "Tanh"
    onnx.save(model, tmp_path / "edited.onnx")
    with pytest.warns(AgentWarning, match="not the network that its metadata describes"):
        assert not RolloutPolicy(open_tier(tmp_path / "edited.onnx")).is_compiled
