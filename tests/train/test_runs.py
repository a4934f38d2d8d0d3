import csv
import gc
import io
import shutil
import signal
import weakref
from pathlib import Path

import numpy as np
import pytest
import torch
from rich.console import Console
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import fh_agents
from fh_agents.networks.features import SUITLESS_ACTIONS
from fh_agents.networks.router import Shape
from fh_env import FhError, Rules
from fh_env.commands.main import main
from fh_train import run as runs
from fh_train.cluster.group import Group
from fh_train.config import Config
from fh_train.errors import ConfigError, RunError
from fh_train.models.network import Network
from fh_train.recipes import SHIPPED, read_recipe
from fh_train.rollouts.iteration import Iteration
from fh_train.settings import BUILT_IN_ALGORITHMS
from fh_train.storage import checkpoint
from fh_train.storage.networks import network_in
from fh_train.trainer import Trainer


def same_weights(a, b):
    return all(torch.equal(a[name], b[name]) for name in a)


def iterations_in(state):
    return sum(record["iterations"] for record in state["records"])


@pytest.fixture
def folder(tmp_path, finished):
    return shutil.copytree(finished[0], tmp_path / "run")


def test_a_run_stopped_by_ctrl_c_and_resumed_equals_an_unbroken_one(tmp_path, smoke, quiet, monkeypatch):
    mixes = {"opponents": "self,pool,exploiter,random", "partner": "self,club"}
    config = smoke.updated(mixes | {"specialists": 3, "defences": 2})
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


@pytest.mark.parametrize("algorithm", BUILT_IN_ALGORITHMS)
def test_an_iteration_is_freed_without_the_garbage_collector(algorithm, smoke, monkeypatch, request):
    seen, seating = [], Iteration.seating
    monkeypatch.setattr(
        Iteration,
        "seating",
        lambda self, *rest, **named: seen.append(weakref.ref(self)) or seating(self, *rest, **named),
    )
    config = smoke.updated({"algorithm": algorithm, "imitation": 0, "coaching": 0, "opponents": "self,pool,club"})
    trainer = Trainer(config, Network(Shape("australian", 32, 1, 1)), Group())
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
    assert runs.resume(folder, {"iterations": 7, "export": False}, quiet).iteration == 7


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's device that is always full")
@pytest.mark.parametrize("victim", ["events", "metrics", "checkpoint"])
def test_a_full_disk_ends_a_run_with_the_way_to_go_on(folder, monkeypatch, capfd, victim):
    real_open = Path.open

    def open_on_a_full_disk(path, mode="r", *rest, **named):
        is_full = victim in path.name and mode[0] in "wa"
        return real_open(Path("/dev/full") if is_full else path, mode, *rest, **named)

    command = ["train", "--run", str(folder), "--resume", "--iterations", "7", "--no-export"]
    with (
        monkeypatch.context() as patch,
        pytest.raises(SystemExit, match=r"No space left.* go on with: fh train .*--resume"),
    ):
        patch.setattr(Path, "open", open_on_a_full_disk)
        main(command)
    assert "Traceback" not in capfd.readouterr().err
    assert iterations_in(checkpoint.load(folder)) == 6
    with pytest.raises(SystemExit, match=r"^0$"):
        main(command)
    assert iterations_in(checkpoint.load(folder)) == 7
    assert not list(folder.glob("*.part"))


def test_a_run_of_so_many_iterations_keeps_its_place_when_its_tables_change(folder, quiet):
    trainer = runs.resume(folder, {"iterations": 8, "tables": 8, "export": False}, quiet)
    assert (trainer.iteration, trainer.hands) == (8, 6 * 64 + 2 * 8)


def test_settings_from_a_numpy_sweep_are_saved_as_plain_numbers(tmp_path, quiet):
    swept = {"branching": np.float64(1.5), "learning_rate": np.float64(1e-3), "tables": np.int64(8)}
    config = Config(stages=[{"name": "only", "hands": 8}], width=8, evaluations=0, export=False, **swept)
    runs.start(tmp_path, config, quiet)
    assert runs.resume(tmp_path, console=quiet).stage.settings.branching == 1.5


def test_a_run_that_is_made_longer_does_not_keep_its_old_tier(folder, quiet):
    assert (folder / runs.TIER).exists()
    runs.resume(folder, {"iterations": 7, "export": False}, quiet)
    assert not (folder / runs.TIER).exists()


def test_resuming_refuses_another_recipe_and_names_the_difference(folder, tmp_path, quiet):
    assert runs.resume(folder, console=quiet, recipe=read_recipe("smoke")).is_finished
    edited = tmp_path / "edited.toml"
    edited.write_text(SHIPPED["smoke"].read_text().replace("tables = 64", "tables = 32").replace("blocks = 1", ""))
    with pytest.raises(SystemExit, match="tables is 32 in the recipe, and 64 in the run; blocks is not given in the"):
        main(["train", "--run", str(folder), "--resume", "--recipe", str(edited)])


def test_a_run_that_had_no_recipe_checks_one_against_its_settings(tmp_path, quiet):
    runs.start(tmp_path, Config(iterations=1, tables=8, width=8, evaluations=0, export=False), quiet)
    runs.resume(tmp_path, console=quiet, recipe=Config(tables=8, teacher="club"))
    runs.resume(tmp_path, {"tables": 8}, quiet, recipe=Config(tables=64))
    with pytest.raises(ConfigError, match="teacher is 'beginner' in the recipe, and 'club' in the run"):
        runs.resume(tmp_path, console=quiet, recipe=Config(teacher="beginner"))


def test_the_metrics_and_the_callback_have_each_iteration_once(tmp_path, smoke, quiet):
    heard = []

    def crash_in_the_fourth(figures):
        heard.append(figures)
        if len(heard) == 4:
            raise MemoryError

    with pytest.raises(MemoryError):
        runs.start(tmp_path, smoke.updated({"checkpoint_seconds": 0}), quiet, crash_in_the_fourth)
    runs.resume(tmp_path, console=quiet, callback=heard.append)
    del heard[3]
    with (tmp_path / "metrics.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["name"] == "loss/policy"]
    assert [int(row["hands"]) for row in rows] == [figures["hands"] for figures in heard] == [*range(64, 385, 64)]
    assert [float(row["value"]) for row in rows] == pytest.approx([each["loss/policy"] for each in heard], rel=1e-4)


def test_restrictions_travel_through_init_and_into_the_tier(tmp_path, quiet):
    brief = {"iterations": 1, "tables": 8, "evaluations": 0, "evaluation_deals": 2}
    runs.start(tmp_path / "first", Config(init="adept-v2", export=False, **brief), quiet)
    runs.start(tmp_path / "second", Config(init=str(tmp_path / "first"), **brief), quiet)
    assert fh_agents.load(tmp_path / "second" / runs.TIER).restrictions(Rules()) == ("natural", "certain-tricks")
    freed = runs.start(tmp_path / "free", Config(init="adept", restrictions="none", export=False, **brief), quiet)
    assert freed.learner.restrictions == ()


@pytest.mark.parametrize("damage", [lambda data: data[:999], lambda data: data[:9000] + b"\xff" * 64 + data[9064:]])
def test_a_damaged_checkpoint_gives_way_to_the_one_before(folder, damage):
    newest, warnings = folder / checkpoint.NEWEST, []
    newest.write_bytes(damage(newest.read_bytes()))
    assert iterations_in(checkpoint.load(folder, warnings.append)) == 0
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
    checkpoint.save(folder, checkpoint.load(folder) | {"version": 99})
    with pytest.raises(RunError, match="version 99"):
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
    assert iterations_in(checkpoint.load(tmp_path)) == 1


def test_tensorboard_shows_the_run(finished):
    tags = set(EventAccumulator(str(finished[0])).Reload().Tags()["scalars"])
    assert tags >= {"loss/policy", "policy/kl", "entropy/auction", "entropy/play", "speed/decisions"}
    assert tags >= {"contracts/no_trumps", "contracts/thrown_in", "evaluation/margin"}


def test_a_collapse_to_passing_is_reported_at_once(tmp_path, smoke):
    config = smoke.updated({"imitation": 0, "coaching": 0, "iterations": 1, "tables": 600, "forced": 0})
    network = Network(Shape(config.rules, config.width, config.blocks))
    network[0].table_policy.bias.data[len(SUITLESS_ACTIONS) - 1] = 50
    checkpoint.save(tmp_path, Trainer(config, network, Group()).state_dict())
    runs.resume(tmp_path, console=Console(file=(shown := io.StringIO())))
    assert "collapsed to passing" in shown.getvalue()


def test_training_starts_from_a_run_or_its_tier(tmp_path, smoke, quiet, finished, tier_path):
    for n, source in enumerate([finished[0], tier_path]):
        runs.start(tmp_path / str(n), smoke.updated({"init": str(source), "iterations": 1}), quiet)
        first = checkpoint.load(tmp_path / str(n) / checkpoint.PREVIOUS)
        assert same_weights(first["network"], finished[1].network.state_dict())


def test_init_gains_specialists_but_never_loses_them(tmp_path, smoke, quiet, finished):
    short = smoke.updated({"iterations": 1})
    runs.start(tmp_path / "split", short.updated({"init": str(finished[0]), "specialists": 3}), quiet)
    first = network_in(checkpoint.load(tmp_path / "split" / checkpoint.PREVIOUS))
    assert [same_weights(each.state_dict(), finished[1].network[0].state_dict()) for each in first] == [True] * 3
    runs.start(tmp_path / "again", short.updated({"init": str(tmp_path / "split")}), quiet)
    assert runs.resume(tmp_path / "again", {"iterations": 2}, quiet).network.shape.specialists == 3
