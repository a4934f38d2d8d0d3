"""The whole `expert` recipe at a scale of seconds, as a user runs it."""

import contextlib
import io
import subprocess
import sys
import time

import psutil
import pytest
import torch

import fh_agents
from fh_env import Rules
from fh_env.support.provenance import commit
from fh_train import run as runs
from fh_train.errors import ConfigError
from fh_train.recipes import read_recipe
from fh_train.stages import plan
from fh_train.storage import checkpoint
from fh_train.trainer import Trainer
from helpers import fh

STAGES = [stage.name for stage in plan(read_recipe("expert"))]
TINY = {"hands": 500, "tables": 32, "width": 32, "blocks": 1, "evaluations": 1, "evaluation_deals": 20}
TINY["warm_up"] = 32


@pytest.mark.parametrize("preset", ["australian", "three_player"])
def test_a_run_that_dies_in_every_stage_equals_an_unbroken_one(tmp_path, quiet, monkeypatch, preset):
    config = read_recipe("expert").updated(TINY | {"rules": preset, "export": False, "checkpoint_seconds": 0})
    unbroken = runs.start(tmp_path / "unbroken", config, quiet)
    iterate = Trainer.iterate
    deaths = set()

    def dying_twice_in_each_stage(trainer):
        outcome = iterate(trainer)
        place = trainer.stage.name, min(trainer.records[-1].iterations, 2)
        if place not in deaths:
            deaths.add(place)
            raise MemoryError
        return outcome

    monkeypatch.setattr(Trainer, "iterate", dying_twice_in_each_stage)
    with pytest.raises(MemoryError):
        runs.start(tmp_path / "broken", config, quiet)
    resumed = None
    while resumed is None:
        with contextlib.suppress(MemoryError):
            resumed = runs.resume(tmp_path / "broken", console=quiet)
    assert {name for name, _ in deaths} == {stage.name for stage in plan(config)}
    torch.testing.assert_close(resumed.learner.state_dict(), unbroken.learner.state_dict(), rtol=0, atol=0)


@pytest.mark.integration
@pytest.mark.skipif(sys.platform == "win32", reason="trains in two processes")
def test_the_command_survives_a_kill_and_ends_with_a_tier_that_plays(tmp_path, capsys, monkeypatch):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in TINY.items()]
    command = [
        sys.executable,
        "-m",
        "fh_env",
        "train",
        "--recipe",
        "expert",
        "--run",
        tmp_path,
        "--processes=2",
        *flags,
    ]
    with subprocess.Popen(command) as leader:
        while not (tmp_path / "stage-tricks.pt").exists():
            assert leader.poll() is None
            time.sleep(0.05)
        followers = psutil.Process(leader.pid).children()
        leader.kill()
    assert followers
    while any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in followers):
        time.sleep(0.05)
    assert len(checkpoint.load(tmp_path)["records"]) < len(STAGES)
    subprocess.run([*command, "--resume"], check=True)

    tier = tmp_path / runs.TIER
    metadata = fh_agents.load(tier).file(Rules()).metadata
    assert [stage["name"] for stage in metadata["stages"]] == STAGES
    assert metadata["training"]["hands"] == sum(stage["hands"] for stage in metadata["stages"]) > 0
    assert metadata["training"]["processes"] == 2
    assert all(stage["core_seconds"] > 0 for stage in metadata["stages"])
    assert (metadata["commit"], metadata["restrictions"]) == (commit(), ["natural", "certain-tricks", "careful"])
    assert str(tmp_path).encode() not in tier.read_bytes()

    assert "20 deals" in fh(capsys, "eval", tier, "club", "--deals", 20)
    monkeypatch.setattr(sys, "stdin", io.StringIO("pass\nquit\n"))
    assert "West" in fh(capsys, "play", "--terminal", "--opponents", tier, "--seed", 0)


def test_another_preset_goes_on_from_a_network_without_imitating_again():
    config = read_recipe("expert").updated({"rules": "full_deck", "init": "runs/expert"})
    assert [stage.name for stage in plan(config)] == [name for name in STAGES[1:] if "miseres" not in name]
    with pytest.raises(ConfigError, match="nothing to train"):
        plan(config.updated({"stages": config.stages[:1]}))
