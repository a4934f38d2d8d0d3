import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import onnx
import pytest

import fh_agents
from fh_env import AgentError, Game, Rules
from fh_env.commands.main import main

GOOD = {"version": 1, "observation_version": 1, "rules": "australian"}


@pytest.mark.parametrize("effort", ["", "@4"])
def test_any_frameworks_policy_can_play(foreign_tier, effort):
    agent, game = pickle.loads(pickle.dumps(fh_agents.load(f"{foreign_tier()}{effort}"))), Game(seed=0, episode="hand")
    while not game.is_over:
        game.step(agent.act(game.view()))
    assert game.contract


@pytest.mark.parametrize(
    ("faults", "complaint"),
    [
        ({"metadata": None}, "no 'fh_env' metadata"),
        ({"metadata": "[" * 100_000}, "not a JSON object"),
        ({"metadata": GOOD | {"version": 2}}, "its version is 2"),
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
    monkeypatch.chdir((path := foreign_tier()).parent)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights.data")
    with pytest.raises(AgentError, match=r"in a separate file\. Save one file"):
        fh_agents.load(path)


def test_onnx_runtimes_reason_is_given(foreign_tier):
    model = onnx.load(path := foreign_tier())
    model.opset_import[0].version = 99
    onnx.save(model, path)
    with pytest.raises(AgentError, match=r"ONNX Runtime [\d.]+ refuses it: .*[Oo]pset 99") as refusal:
        fh_agents.load(path)
    assert "damaged" not in str(refusal.value)


def test_a_bad_byte_in_one_tier_does_not_stop_the_list_of_agents(foreign_tier, data_dir, capsys, monkeypatch):
    (data_dir / "tiers").mkdir()
    (data_dir / "tiers" / "bad.onnx").write_bytes(foreign_tier().read_bytes().replace(b"australian", b"austr\xfflian"))
    monkeypatch.setenv("COLUMNS", "400")
    with pytest.raises(SystemExit, match="0"):
        main(["agents"])
    assert "its metadata is not a JSON object" in capsys.readouterr().out


def test_an_environment_keeps_the_file_that_it_was_made_with(foreign_tier):
    env = gymnasium.make("fh_env:FiveHundred-v0", opponents=(path := foreign_tier()), seat="random")
    first = [env.reset(seed=seed)[0]["observation"].tolist() for seed in range(5)]
    path.write_bytes(b"replaced")
    assert [env.reset(seed=seed)[0]["observation"].tolist() for seed in range(5)] == first
