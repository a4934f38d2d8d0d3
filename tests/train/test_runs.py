import errno
import gc
import io
import os
import shutil
import signal
import weakref
from pathlib import Path

import pytest
import torch
from rich.console import Console
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from fh_agents.networks.features import SUITLESS_ACTIONS
from fh_agents.networks.router import Shape
from fh_env import FhError
from fh_train import checkpoint
from fh_train import run as runs
from fh_train.cluster import Cluster
from fh_train.collectors.iteration import Iteration
from fh_train.config import ALGORITHMS
from fh_train.errors import ConfigError, RunError
from fh_train.models.network import Network
from fh_train.trainer import Trainer


def same_weights(a, b):
    return all(torch.equal(a[name], b[name]) for name in a)


@pytest.fixture
def folder(tmp_path, finished):
    return shutil.copytree(finished[0], tmp_path / "run")


def test_a_run_stopped_by_ctrl_c_and_resumed_equals_an_unbroken_one(tmp_path, smoke, quiet, monkeypatch):
    mixes = {"opponents": "self,pool,exploiter,random", "partner": "self,club"}
    config = smoke.updated(mixes | {"specialists": 3, "drills": 2})
    unbroken = runs.start(tmp_path / "unbroken", config, quiet)
    iterate = Trainer.iterate

    def interrupted(trainer):
        if trainer.iteration == 3:
            signal.raise_signal(signal.SIGINT)
        return iterate(trainer)

    monkeypatch.setattr(Trainer, "iterate", interrupted)
    stopped = runs.start(tmp_path / "broken", config, quiet)
    resumed = runs.resume(tmp_path / "broken", console=quiet)
    assert (stopped.iteration, resumed.iteration) == (4, 6)
    assert not same_weights(stopped.network.state_dict(), unbroken.network.state_dict())
    assert same_weights(resumed.network.state_dict(), unbroken.network.state_dict())
    assert same_weights(resumed.exploiter.state_dict(), unbroken.exploiter.state_dict())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_iteration_is_freed_without_the_garbage_collector(algorithm, smoke, monkeypatch, request):
    seen, seating = [], Iteration.seating
    monkeypatch.setattr(
        Iteration, "seating", lambda self, *rest: seen.append(weakref.ref(self)) or seating(self, *rest)
    )
    config = smoke.updated({"algorithm": algorithm, "imitation": 0, "coaching": 0, "opponents": "self,pool,club"})
    trainer = Trainer(config, Network(Shape("australian", 32, 1, 1)), Cluster())
    trainer.iterate()  # Compiling leaves cycles of its own.
    seen.clear()
    request.addfinalizer(gc.enable)
    gc.disable()
    trainer.iterate()
    assert {iteration() is None for iteration in seen} == {True}


def test_an_existing_run_is_not_overwritten(folder, smoke, quiet):
    before = (folder / checkpoint.NEWEST).read_bytes()
    with pytest.raises(RunError, match="--resume"):
        runs.start(folder, smoke, quiet)
    assert (folder / checkpoint.NEWEST).read_bytes() == before


def test_a_resumed_run_may_grow_longer_but_not_wider(folder, quiet):
    with pytest.raises(ConfigError, match="width cannot change"):
        runs.resume(folder, {"width": 64}, quiet)
    assert runs.resume(folder, {"iterations": 7}, quiet).iteration == 7


def test_a_full_disk_leaves_the_last_good_checkpoint(folder, quiet, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full)
        runs.resume(folder, {"iterations": 7}, quiet)
    assert checkpoint.load(folder)["iteration"] == 6
    assert not list(folder.glob("*.part"))


@pytest.mark.parametrize("damage", [lambda data: data[:999], lambda data: data[:9000] + b"\xff" * 64 + data[9064:]])
def test_a_damaged_checkpoint_gives_way_to_the_one_before(folder, damage):
    newest, warnings = folder / checkpoint.NEWEST, []
    newest.write_bytes(damage(newest.read_bytes()))
    assert checkpoint.load(folder, warnings.append)["iteration"] == 0
    assert "damaged" in warnings[0]
    with pytest.raises(RunError, match="damaged"):
        checkpoint.load(newest)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_foreign_checkpoint_is_refused_and_runs_nothing(tmp_path):
    for foreign in ({"weights": torch.zeros(1)}, {"format": checkpoint.FORMAT, "trap": Trap(tmp_path / "sprung")}):
        torch.save(foreign, tmp_path / "foreign.pt")
        with pytest.raises(RunError, match="not a checkpoint from"):
            checkpoint.load(tmp_path / "foreign.pt")
    assert not (tmp_path / "sprung").exists()


def test_a_checkpoint_from_a_later_release_is_refused(folder):
    checkpoint.save(folder, checkpoint.load(folder) | {"version": 4})
    with pytest.raises(RunError, match="version 4"):
        checkpoint.load(folder)


def test_a_second_process_cannot_write_a_run_that_is_under_way(tmp_path, smoke, quiet, monkeypatch):
    iterate, refusals = Trainer.iterate, []

    def with_a_rival(trainer):
        with monkeypatch.context() as patch, pytest.raises(FhError) as refusal:
            patch.setattr(Trainer, "iterate", iterate)
            runs.resume(tmp_path, console=quiet)
        refusals.append(str(refusal.value))
        return iterate(trainer)

    monkeypatch.setattr(Trainer, "iterate", with_a_rival)
    runs.start(tmp_path, smoke.updated({"iterations": 1}), quiet)
    assert "another `fh train` is writing" in refusals[0]


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="only Unix hangs up")
def test_a_closed_terminal_saves_the_run(tmp_path, smoke, quiet, monkeypatch):
    iterate = Trainer.iterate

    def hung_up(trainer):
        assert callable(signal.getsignal(signal.SIGHUP))
        signal.raise_signal(signal.SIGHUP)
        signal.raise_signal(signal.SIGHUP)
        return iterate(trainer)

    monkeypatch.setattr(Trainer, "iterate", hung_up)
    runs.start(tmp_path, smoke, quiet)
    assert checkpoint.load(tmp_path)["iteration"] == 1


def test_tensorboard_shows_the_run(finished):
    tags = set(EventAccumulator(str(finished[0])).Reload().Tags()["scalars"])
    assert tags >= {"loss/policy", "policy/kl", "entropy/auction", "entropy/play", "speed/decisions"}
    assert tags >= {"contracts/no_trumps", "contracts/thrown_in", "evaluation/margin"}


def test_a_collapse_to_passing_is_reported_at_once(tmp_path, smoke):
    config = smoke.updated({"imitation": 0, "coaching": 0, "iterations": 1, "tables": 600, "forced": 0})
    network = Network(Shape(config.rules, config.width, config.blocks))
    network[0].table_policy.bias.data[len(SUITLESS_ACTIONS) - 1] = 50
    checkpoint.save(tmp_path, Trainer(config, network, Cluster()).state_dict())
    runs.resume(tmp_path, console=Console(file=(shown := io.StringIO())))
    assert "collapsed to passing" in shown.getvalue()


def test_training_starts_from_a_run_or_its_tier(tmp_path, smoke, quiet, finished, tier_path):
    for n, source in enumerate([finished[0], tier_path]):
        runs.start(tmp_path / str(n), smoke.updated({"init": str(source), "iterations": 1, "width": 8}), quiet)
        first = checkpoint.load(tmp_path / str(n) / checkpoint.PREVIOUS)
        assert same_weights(first["network"], finished[1].network.state_dict())


def test_init_gains_specialists_but_never_loses_them(tmp_path, smoke, quiet, finished):
    short = smoke.updated({"iterations": 1})
    runs.start(tmp_path / "split", short.updated({"init": str(finished[0]), "specialists": 3}), quiet)
    first = checkpoint.network_in(checkpoint.load(tmp_path / "split" / checkpoint.PREVIOUS))
    assert [same_weights(each.state_dict(), finished[1].network[0].state_dict()) for each in first] == [True] * 3
    runs.start(tmp_path / "again", short.updated({"init": str(tmp_path / "split")}), quiet)
    assert runs.resume(tmp_path / "again", {"iterations": 2}, quiet).network.shape.specialists == 3
