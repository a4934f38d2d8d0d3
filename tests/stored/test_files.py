"""What users stored with a release opens whole. Each folder here holds files as that release wrote them."""

import shutil
from pathlib import Path

import pytest
import torch
from rich.console import Console

import fh_agents
from fh_env import Batch, records
from fh_train import run as runs
from fh_train.export.tiers import export_run
from fh_train.recipes import read_recipe
from fh_train.storage import checkpoint

QUIET = Console(quiet=True)
RELEASES = ["0.1.0", "0.1.1"]


@pytest.fixture(autouse=True)
def in_a_copy(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(release), tmp_path / "stored"))


@pytest.mark.parametrize(("release", "totals"), [("0.1.0", [2440, 1080]), ("0.1.1", [2440, 1080])])
def test_records_replay_to_the_same_scores_and_are_written_back_alike(totals):
    hands = list(records.read("hands.jsonl"))
    assert [sum(hand.replay().points[side] for hand in hands) for side in (0, 1)] == totals
    assert records.dumps(hands) == Path("hands.jsonl").read_text()


@pytest.mark.parametrize("release", RELEASES)
def test_the_checkpoint_exports_to_the_tier_that_it_gave_then():
    export_run(Path("run"), Path("again.onnx"), deals=0)
    then, now = fh_agents.load("mine.onnx"), fh_agents.load("again.onnx")
    batch = Batch(64, seed=0)
    for _ in range(50):
        moves = then.act_batch(batch.views())
        assert (now.act_batch(batch.views()) == moves).mean() > 0.95
        batch.step(moves)


@pytest.mark.parametrize(("release", "folder"), [("0.1.0", "run"), ("0.1.0", "run-version-1"), ("0.1.1", "run")])
def test_a_run_resumes_with_its_settings_weights_optimisers_and_pool(folder):
    saved = torch.load(Path(folder, checkpoint.NEWEST))
    trainer = runs.resume(Path(folder), {"export": False}, QUIET)
    unchanged = trainer.state_dict()
    torch.testing.assert_close([*unchanged["network"].values()], [*saved["network"].values()])
    for now, then in zip(unchanged["optimizers"], saved["optimizers"], strict=True):
        torch.testing.assert_close(now["state"], then["state"])
    assert len(unchanged["pool"]) == len(saved["pool"]) > 0

    then = {"equity": "curve", "unusual": 0} | saved["config"]
    now = trainer.stage.settings.model_dump()
    shared = (then.keys() & now.keys()) - {"defences"}
    assert {name: now[name] for name in shared} == {name: then[name] for name in shared}
    assert now["defences"] == then.get("drills", 0)

    longer = saved["iteration"] + 2
    assert runs.resume(Path(folder), {"iterations": longer, "export": False}, QUIET).iteration == longer


@pytest.mark.parametrize("release", RELEASES)
def test_the_recipe_resumes_its_run_and_trains_on_from_the_tier():
    recipe = read_recipe("recipe.toml")
    assert (recipe.tables, recipe.opponents) == (32, "self*2,pool,club")
    assert runs.resume(Path("run"), {"export": False}, QUIET, recipe=recipe).is_finished
    assert runs.start(Path("afresh"), recipe.updated({"init": "mine.onnx", "export": False}), QUIET).iteration == 4
