"""What users stored with a release opens whole. Each folder here holds files as that release wrote them."""

import shutil
from pathlib import Path

import pytest
import torch
from rich.console import Console

import fh_agents
from fh_env import Batch, records
from fh_play.room.saves import Saves
from fh_train import checkpoint
from fh_train import run as runs
from fh_train.config import read_recipe
from fh_train.export.tiers import export_run

QUIET = Console(quiet=True)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "stored"))


@pytest.mark.usefixtures("stored")
class TestFirstRelease:
    def test_records_replay_to_the_same_scores_and_are_written_back_alike(self):
        hands = list(records.read("hands.jsonl"))
        assert [sum(hand.replay().points[side] for hand in hands) for side in (0, 1)] == [2440, 1080]
        assert records.dumps(hands) == Path("hands.jsonl").read_text()

    def test_stars_and_an_unfinished_match_carry_on(self):
        saves = Saves(Path("table"))
        (match,) = saves.matches()
        assert (saves.stars(), saves.notices) == ({1: 3, 2: 1}, [])
        assert (match.setup.table, match.turn, match.game.scores) == (3, 75, (0, 300))
        assert match.game.legal_moves == ["CK", "DK", "DA", "H6", "H9", "HT"]

    def test_the_checkpoint_exports_to_the_tier_that_it_gave_then(self):
        export_run(Path("run"), Path("again.onnx"), deals=0)
        then, now, batch = fh_agents.load("mine.onnx"), fh_agents.load("again.onnx"), Batch(64, seed=0)
        for _ in range(50):
            moves = then.act_batch(batch.views())
            assert (now.act_batch(batch.views()) == moves).mean() > 0.95
            batch.step(moves)

    @pytest.mark.parametrize("folder", ["run", "run-version-1"])
    def test_a_run_resumes_with_its_weights_optimisers_and_pool(self, folder):
        saved = torch.load(Path(folder, checkpoint.NEWEST))
        unchanged = runs.resume(Path(folder), console=QUIET).state_dict()
        torch.testing.assert_close([*unchanged["network"].values()], [*saved["network"].values()])
        for now, then in zip(unchanged["optimizers"], saved["optimizers"], strict=True):
            torch.testing.assert_close(now["state"], then["state"])
        assert len(unchanged["pool"]) == len(saved["pool"]) > 0
        longer = saved["iteration"] + 2
        assert runs.resume(Path(folder), {"iterations": longer}, QUIET).iteration == longer

    def test_the_recipe_trains_on_from_the_tier(self):
        config = read_recipe("recipe.toml").updated({"init": "mine.onnx"})
        assert (config.tables, config.opponents) == (32, "self*2,pool,club")
        assert runs.start(Path("afresh"), config, QUIET).iteration == 4
