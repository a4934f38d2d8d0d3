"""Tier files from anywhere: what plays, and what is refused."""

import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import onnx
import pytest

import fh_agents
from fh_env import ACTIONS, AgentError, Batch, Game, Rules

GOOD = {"version": 2, "observation_version": 1, "rules": "australian"}


@pytest.mark.parametrize("effort", ["", "@4"])
def test_any_frameworks_policy_can_play(foreign_tier, effort):
    agent = fh_agents.load(f"{foreign_tier()}{effort}")
    agent = pickle.loads(pickle.dumps(agent))
    game = Game(seed=0, episode="hand")
    while not game.is_over:
        game.step(agent.act(game.view()))
    assert game.contract


@pytest.mark.parametrize(
    ("faults", "complaint"),
    [
        ({"metadata": None}, "no 'fh_env' metadata"),
        ({"metadata": "[" * 100_000}, "not a JSON object"),
        ({"metadata": GOOD | {"version": 3}}, "its version is 3, and this release reads 1 and 2"),
        ({"metadata": GOOD | {"restrictions": ["polite"]}}, "no restriction called 'polite': this release has natural"),
        ({"metadata": GOOD | {"restrictions": [["natural"]]}}, "no restriction called"),
        ({"metadata": GOOD | {"restrictions": "natural"}}, "must be a list of names"),
        ({"metadata": GOOD | {"observation_version": 0}}, "its observation_version is 0"),
        ({"metadata": GOOD | {"rules": "whist"}}, "no rules called 'whist'"),
        ({"name": "pixels"}, "not 'pixels'"),
        ({"width": 640}, "must be int8 or float32, shaped"),
        ({"actions": 10}, "logits have shape"),
        ({"scale": np.nan}, "not finite"),
    ],
)
def test_a_file_that_breaks_the_contract_is_refused(foreign_tier, faults, complaint):
    with pytest.raises(AgentError, match=complaint):
        fh_agents.load(foreign_tier(**faults)).act(Game(seed=0).view())


@pytest.mark.parametrize(("version", "bids_no_trumps"), [(1, True), (2, False)])
def test_restrictions_travel_in_the_file_from_version_2(foreign_tier, version, bids_no_trumps):
    tier = fh_agents.load(foreign_tier(GOOD | {"version": version, "restrictions": ["no-notrumps"]}))
    calls = tier.act_batch(Batch(500, seed=0).views())
    assert any(ACTIONS[call].endswith("NT") for call in calls) == bids_no_trumps


def test_a_name_in_the_graph_cannot_command_the_terminal(foreign_tier, capfd):
    path = foreign_tier()
    model = onnx.load(path)
    model.graph.node[0].op_type = "Mat\x1b[2JMul"
    onnx.save(model, path)
    with pytest.raises(AgentError, match=r"Mat\\x1b\[2JMul"):
        fh_agents.load(path)
    assert capfd.readouterr() == ("", "")


def test_a_damaged_or_missing_file_is_refused(foreign_tier):
    path = foreign_tier()
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(AgentError, match="damaged"):
        fh_agents.load(path)
    with pytest.raises(AgentError, match="cannot read the tier"):
        fh_agents.load(path.with_name("absent.onnx"))


def test_a_tier_refuses_another_preset_and_gives_notice_of_house_options(foreign_tier):
    tier = fh_agents.load(foreign_tier())
    with pytest.raises(AgentError, match="trained for australian, and cannot play full_deck"):
        tier.act(Game("full_deck", seed=0).view())
    assert tier.notice(Rules()) is None
    assert "not trained for slam=False" in tier.notice(Rules(slam=False))


def test_telemetry_is_off_before_onnx_runtime_loads_and_torch_is_not_needed(foreign_tier):
    program = """
import os, sys
seen = []
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime"
                 and seen.append(os.environ.get("ORT_DISABLE_TELEMETRY")))
import fh_agents
fh_agents.load(sys.argv[1])
print(seen[0], "torch" in sys.modules)
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", program, foreign_tier()], env=environment, capture_output=True)
    assert done.stdout.split() == [b"1", b"False"]


def test_weights_in_another_file_are_refused_even_where_they_could_be_found(foreign_tier, monkeypatch):
    path = foreign_tier()
    monkeypatch.chdir(path.parent)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights.data")
    with pytest.raises(AgentError, match=r"in a separate file\. Save one file"):
        fh_agents.load(path)


def test_onnx_runtimes_reason_is_given(foreign_tier):
    path = foreign_tier()
    model = onnx.load(path)
    model.opset_import[0].version = 99
    onnx.save(model, path)
    with pytest.raises(AgentError, match=r"ONNX Runtime [\d.]+ refuses it: .*[Oo]pset 99") as refusal:
        fh_agents.load(path)
    assert "damaged" not in str(refusal.value)


def test_an_environment_keeps_the_file_that_it_was_made_with(foreign_tier):
    path = foreign_tier()
    env = gymnasium.make("fh_env:FiveHundred-v0", opponents=path, seat="random")
    first = [env.reset(seed=seed)[0]["observation"].tolist() for seed in range(5)]
    path.write_bytes(b"replaced")
    assert [env.reset(seed=seed)[0]["observation"].tolist() for seed in range(5)] == first
