import json

import numpy as np
import onnx
import pytest
import torch

import fh_agents
from fh_agents.networks.router import Shape, routes
from fh_env import PRESETS, Batch, Rules
from fh_env.commands.main import main
from fh_train.errors import RunError
from fh_train.export import tiers
from fh_train.export.graph import TierGraph
from fh_train.export.tiers import network_in_tier, write_tier
from fh_train.models.backends import policy_of
from fh_train.models.learner import Learner
from fh_train.models.network import Network


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    """Training rounds for speed, which can tip a near tie between two moves."""
    monkeypatch.setattr("fh_train.models.network._HAS_BFLOAT16", False)
    monkeypatch.setattr("fh_env.core.native.simd.IS_SUPPORTED", False)


def positions(preset):
    batch = Batch(128, preset, seed=0, episode="hand")
    for _ in range(60):
        yield batch
        batch.step(batch.random_actions())


@torch.no_grad()
def masked(graph, observation, mask):
    outputs = graph(torch.from_numpy(observation), torch.from_numpy(mask))
    return outputs["logits"].masked_fill(torch.from_numpy(mask == 0), -torch.inf), outputs["beliefs"]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_graph_computes_what_training_does(preset):
    torch.manual_seed(0)
    network = Network(Shape(preset, 16, 1))
    graph = TierGraph(network[0])
    for batch in positions(preset):
        logits, trained = (
            masked(graph, batch.observation, batch.action_mask)[0],
            Learner(network)(batch.tables).log_probs,
        )
        assert torch.allclose(logits.softmax(1), trained.exp(), atol=1e-3)


def test_the_tier_makes_the_torch_networks_moves(finished, tier_path):
    tier, network = fh_agents.load(tier_path), policy_of(finished[1].network)
    for batch in positions("australian"):
        views = batch.views()
        assert tier.act_batch(views).tolist() == network.act_batch(views).tolist()
        assert tier.act(views[0]) == network.act(views[0])


@pytest.mark.parametrize("specialists", [2, 3])
def test_a_tier_of_specialists_asks_the_right_one_and_gives_them_all_back(tmp_path, specialists):
    torch.manual_seed(0)
    network, path = Network(Shape("australian", 8, 1, specialists)), tmp_path / "joined.onnx"
    write_tier(path, network, PRESETS["australian"], {})
    file, asked = fh_agents.load(path).file(PRESETS["australian"]), set()
    for batch in positions("australian"):
        seen = {"observation": batch.observation, "action_mask": batch.action_mask}
        for number, rows in routes(specialists, batch.tables, np.arange(len(batch))):
            asked.add(number)
            logits, beliefs = masked(TierGraph(network[number]), *(array[rows] for array in seen.values()))
            assert torch.allclose(torch.from_numpy(file.logits(seen)[rows]).softmax(1), logits.softmax(1), atol=1e-3)
            assert np.allclose(file.beliefs(seen)[rows], beliefs, atol=1e-4)
    assert asked == set(range(specialists))
    torch.testing.assert_close(network_in_tier(path).state_dict(), network.state_dict())


@pytest.mark.parametrize("shape", [{"specialists": 0}, {"specialists": 2}, {"blocks": 10**9}])
def test_training_cannot_start_from_a_tier_that_misstates_its_shape(tmp_path, tier_path, shape):
    model = onnx.load(tier_path)
    metadata = json.loads(model.metadata_props[0].value)
    metadata["network"] |= shape
    model.metadata_props[0].value = json.dumps(metadata)
    onnx.save(model, tmp_path / "odd.onnx")
    with pytest.raises(RunError, match="cannot start from it"):
        network_in_tier(tmp_path / "odd.onnx")


def test_the_tier_describes_itself_but_not_the_machine(tier_path):
    metadata = fh_agents.load(tier_path).file(PRESETS["australian"]).metadata
    assert (metadata["recipe"]["width"], metadata["strength"]["deals"]) == (32, 50)
    assert b".py" not in tier_path.read_bytes()


def test_export_names_a_tier_and_does_not_replace_it_unasked(finished, capsys):
    main_command = ["export", str(finished[0]), "--name", "Mine", "--deals", "0"]
    with pytest.raises(SystemExit, match="0"):
        main(main_command)
    assert fh_agents.load("mine").name == "mine.onnx"
    with pytest.raises(SystemExit, match="--force"):
        main(main_command)
    with pytest.raises(SystemExit, match="built-in name"):
        main(["export", str(finished[0]), "--name", "club"])
    with pytest.raises(SystemExit, match="0"):
        main(["agents"])
    assert "Your tier" in capsys.readouterr().out


@pytest.mark.parametrize("shape", [Shape("australian", 8, 1), Shape("three_player", 8, 2, 2, reads_rules=True)])
def test_the_built_in_network_needs_only_the_quick_exporter(shape, monkeypatch):
    monkeypatch.setattr(tiers, "by_compiling", None)
    graph = tiers.to_tier(Network(shape), Rules.of(shape.preset), lowest_of_equals=True).graph
    assert [output.name for output in graph.output] == ["logits", "beliefs"]
