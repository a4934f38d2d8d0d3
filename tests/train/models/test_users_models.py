"""A model of the user's own, from its file to a tier."""

import shlex
import warnings

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

import fh_agents
import fh_train
from fh_agents.search.equals import distinct_masks
from fh_env import OBSERVATION_SIZE, PRESETS, AgentWarning, Batch, Game, Rules
from fh_env.commands.main import main
from fh_train import init
from fh_train import run as runs
from fh_train.errors import ConfigError, ModelError, RunError
from fh_train.export.graph import HigherEquals
from fh_train.export.tiers import export_run
from fh_train.models.backends import policy_of
from fh_train.models.contract import make_model, run
from fh_train.storage import checkpoint
from fh_train.storage.networks import network_in
from fh_train.trainer import Trainer
from helpers import ROOT, examples

MINE = "train.users_models"


def batches(preset="australian", size=64):
    batch = Batch(size, preset, seed=0, episode="hand")
    for _ in range(60):
        yield batch
        batch.step(batch.random_actions())


@pytest.fixture
def unexported(monkeypatch):
    """Skips the trial export, which takes seconds."""
    monkeypatch.setattr(init, "to_tier", lambda *_, **__: None)


@pytest.mark.usefixtures("unexported")
@pytest.mark.parametrize("algorithm", ["forks", "ppo", "dmc", "auction"])
@pytest.mark.parametrize("model", ["Plain", "Remembering"])
def test_any_model_trains_by_any_algorithm_and_resumes_exactly(tmp_path, smoke, quiet, monkeypatch, model, algorithm):
    mixes = {"opponents": "self,pool,beginner", "partner": "self,club", "forced": 0.3, "tables": 16, "warm_up": 0}
    config = smoke.updated({"model": f"{MINE}:{model}", "algorithm": algorithm, **mixes})
    unbroken = runs.start(tmp_path / "unbroken", config, quiet)
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "is_finished", property(lambda self: self.iteration == 5))
        assert runs.start(tmp_path / "broken", config, quiet).iteration == 5
    resumed = runs.resume(tmp_path / "broken", console=quiet)
    torch.testing.assert_close(resumed.learner.state_dict(), unbroken.learner.state_dict(), rtol=0, atol=0)

    first = checkpoint.load(tmp_path / "unbroken" / checkpoint.PREVIOUS)["network"]
    assert not any(torch.equal(first[name], weight) for name, weight in unbroken.network.state_dict().items())
    assert (unbroken.learner.critic is not None) == (model == "Plain" and algorithm in ("ppo", "dmc"))
    tags = EventAccumulator(str(tmp_path / "unbroken")).Reload().Tags()["scalars"]
    assert ("loss/belief" in tags) == (model == "Remembering")
    assert ("loss/value" in tags) == (model == "Remembering" or algorithm in ("ppo", "dmc"))


def test_a_model_that_reads_history_becomes_a_tier_that_plays_and_searches(tmp_path, smoke, quiet):
    config = smoke.updated({"model": f"{MINE}:Remembering", "rules": "three_player"})
    network = runs.start(tmp_path / "run", config, quiet).network
    export_run(tmp_path / "run", path := tmp_path / "my.onnx", deals=0)
    tier, policy = fh_agents.load(path), policy_of(network)
    assert network.preset == "three_player"
    for batch in batches("three_player"):
        assert (tier.act_batch(batch.views()) == policy.act_batch(batch.views())).mean() > 0.98
    searching, game = fh_agents.load(f"{path}@4", seed=0), Game("three_player", seed=0, episode="hand")
    while not game.is_over:
        game.step(searching.act(game.view()))
    assert b"users_models.py" not in path.read_bytes()
    with pytest.raises(RunError, match="give its run"):
        runs.start(tmp_path / "next", config.updated({"init": str(path)}), quiet)


@pytest.mark.usefixtures("unexported")
def test_a_run_keeps_its_model_and_hands_it_to_the_next(tmp_path, smoke, quiet):
    short = smoke.updated({"iterations": 1})
    runs.start(tmp_path / "first", short.updated({"model": f"{MINE}:Plain"}), quiet)
    second = runs.start(
        tmp_path / "second", short.updated({"init": str(tmp_path / "first"), "algorithm": "ppo"}), quiet
    )
    assert second.config.model == f"{MINE}:Plain"
    with pytest.raises(ConfigError, match="model cannot change"):
        runs.resume(tmp_path / "first", {"model": f"{MINE}:Remembering"}, quiet)
    with pytest.raises(ConfigError, match="init holds"):
        runs.start(
            tmp_path / "third", short.updated({"init": str(tmp_path / "first"), "model": f"{MINE}:Remembering"}), quiet
        )


@pytest.mark.usefixtures("unexported")
def test_a_model_that_was_edited_after_training_is_not_passed_off_as_the_same(tmp_path, smoke, quiet, monkeypatch):
    runs.start(tmp_path / "run", smoke.updated({"iterations": 1, "model": f"{MINE}:Plain"}), quiet)
    state = checkpoint.load(tmp_path / "run")
    with warnings.catch_warnings(action="error"):
        network_in(state)
    monkeypatch.setattr(nn, "ReLU", nn.Tanh)
    with pytest.warns(AgentWarning, match="Plain has been edited"):
        network_in(state)


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        ("Absent", "cannot import .* no attribute 'Absent'"),
        ("SIZE", "must be a class"),
        ("Needy", "cannot make the model .*'width'"),
        ("Unnamed", "takes 'x', but the inputs are observation, action_mask, history, rules"),
        ("Raising", "fails on a batch .* RuntimeError"),
        ("Narrow", r"logits of shape \[\d+, 10\], not \[\d+, 85\]"),
        ("WideValue", "value of shape"),
        ("NotANumber", "NaN or infinity in its logits"),
        ("Pair", "not as tuple"),
        ("Misspelt", "'values'"),
        ("Detached", "cannot be trained"),
        ("Branching", "cannot be exported to ONNX: .*data-dependent"),
        ("Mixing", "mix up its rows"),
    ],
)
def test_a_model_that_breaks_the_contract_is_refused_before_training(tmp_path, model, complaint):
    with pytest.raises(SystemExit, match=complaint):
        main(["train", "--recipe", "smoke", "--run", str(tmp_path / "run"), "--model", f"{MINE}:{model}"])
    assert not (tmp_path / "run").exists()


@pytest.mark.usefixtures("unexported")
def test_a_model_and_an_algorithm_have_settings_of_their_own_which_the_run_keeps(tmp_path, quiet):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"model = '{MINE}:Sized'\nalgorithm = '{MINE}:Decaying'\nhidden = 5\ndecay = 3\niterations = 1")
    command = ["train", "--recipe", str(recipe), "--tables", "8", "--evaluations", "0", "--no-export"]
    with pytest.raises(SystemExit, match=r"^0$"):
        main([*command, "--run", str(tmp_path / "run"), "--set", "decay=7.5"])
    trainer = runs.resume(tmp_path / "run", {"iterations": 2}, quiet)
    assert (trainer.network.layers[0].out_features, trainer.stage.settings.decay) == (5, 7.5)

    with pytest.raises(ConfigError, match="hidden cannot change"):
        runs.resume(tmp_path / "run", {"hidden": 6}, quiet)
    complaints = {"decai=1": "did you mean decay", "hidden=many": "hidden should be", "width=8": "built-in network"}
    for assignment, complaint in complaints.items():
        with pytest.raises(SystemExit, match=complaint):
            main([*command, "--run", str(tmp_path / "other"), "--set", assignment])


def test_an_algorithms_own_loss_is_trained_whatever_it_is_called(tmp_path, smoke, quiet):
    config = smoke.updated({"algorithm": f"{MINE}:Decaying", "imitation": 0, "iterations": 2})
    after = runs.start(tmp_path, config, quiet).network.state_dict()
    before = checkpoint.load(tmp_path / checkpoint.PREVIOUS)["network"]
    assert all(after[name].norm() < weight.norm() for name, weight in before.items() if weight.any())


@pytest.mark.parametrize("model", ["Transformer", "Recurrent", None])
def test_export_policy_makes_a_tier_of_any_module_and_leaves_it_as_it_was(tmp_path, model):
    torch.manual_seed(0)
    module = make_model(f"{MINE}:{model}", Rules()) if model else nn.Sequential(nn.Linear(OBSERVATION_SIZE, 85))
    fh_train.export_policy(module, tmp_path / "my.onnx")
    assert module.training
    tier = fh_agents.load(tmp_path / "my.onnx")
    for batch in batches(size=8):
        best = np.where(batch.action_mask, run(module.eval(), batch.tables).logits.detach(), -np.inf).argmax(1)
        assert tier.act_batch(batch.views()).tolist() == best.tolist()
    with pytest.raises(ModelError, match="not a str"):
        fh_train.export_policy("my.pt", tmp_path / "other.onnx")


@pytest.mark.parametrize("preset", PRESETS)
def test_the_features_and_the_equal_cards_are_the_same_in_torch_as_in_the_kernels(preset):
    features, higher_equals = fh_train.SuitFeatures(preset), HigherEquals()
    for batch in batches(preset):
        observation, mask = (torch.tensor(array).float() for array in (batch.observation, batch.action_mask))
        (*ours, slots), (*theirs, their_slots) = features(observation, mask), features._in_torch(observation, mask)
        torch.testing.assert_close([*ours, slots], [*theirs, their_slots], rtol=0, atol=0)
        considered = (mask > 0) & ~higher_equals(observation)
        assert (considered.numpy() == distinct_masks(batch.tables, np.arange(len(batch)))).all()


def test_a_maskable_ppo_model_is_sent_to_export_and_then_makes_its_own_moves(tmp_path, monkeypatch):
    from sb3_contrib import MaskablePPO

    from fh_train.sb3 import FiveHundredVecEnv

    monkeypatch.chdir(tmp_path)
    model = MaskablePPO("MultiInputPolicy", FiveHundredVecEnv(2, rules="full_deck"), seed=0, device="cpu")
    model.save("model.zip")
    with pytest.raises(SystemExit, match=r"run: fh export .*model\.zip"):
        main(["eval", "model.zip", "club"])
    with pytest.raises(SystemExit, match="0"):
        main(["export", "model.zip", "--rules", "full_deck", "--deals", "5"])
    tier = fh_agents.load("model")
    for batch in batches("full_deck", 8):
        seen = {"observation": batch.observation, "action_mask": batch.action_mask}
        moves, _ = model.predict(seen, action_masks=batch.action_mask, deterministic=True)
        assert tier.act_batch(batch.views()).tolist() == moves.tolist()


def test_the_attention_example_trains(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    brief = ["--iterations", "4", "--tables", "32", "--evaluations", "1", "--evaluation-deals", "20", "--no-export"]
    with pytest.raises(SystemExit, match="0"):
        main(["train", "--recipe", "examples/attention.toml", "--run", str(tmp_path), *brief])
    assert "points a hand against club" in capsys.readouterr().out


def test_the_page_on_models_takes_one_from_its_file_to_a_tier(tmp_path, monkeypatch):
    model, with_settings, exporting = examples("docs/models.md", "python")
    commands = examples("docs/models.md", "sh")[0]
    (tmp_path / "my_net.py").write_text(model + with_settings)
    monkeypatch.chdir(tmp_path)
    for command in commands.replace("mine:", "my_net:").splitlines():
        with pytest.raises(SystemExit, match=r"^0$"):
            main(shlex.split(command, comments=True)[1:])
    exec(model + with_settings + exporting, {})
    assert fh_agents.load("linear.onnx").act(Game(seed=0).view())
