"""The tiers in the package."""

import shutil

import numpy as np
import pytest

import fh_agents
from fh_agents.catalogue import WEIGHTS
from fh_agents.restrictions.natural import unnatural_bids
from fh_env import AgentError, Batch, Rules, Views
from fh_train.recipes import read_recipe
from fh_train.stages import spelled_out
from fh_train.starts.house import house_mix


def test_adept_refuses_the_presets_that_it_has_no_network_for():
    with pytest.raises(AgentError, match="cannot play full_deck"):
        fh_agents.load("adept").check(Rules.of("full_deck"))


@pytest.mark.parametrize("name", ["adept", "expert", "master"])
def test_a_tier_gives_no_notice_at_the_tables_that_it_trained_at(name):
    tier = fh_agents.load(name)
    assert {tier.notice(rules) for rules in house_mix("australian", 0.4)} == {None}
    assert "target=700" in tier.notice(Rules(target=700))


def test_an_inherited_network_gives_notice_of_house_options():
    assert "slam=True" in fh_agents.load("expert").notice(Rules.of("full_deck", slam=True))


@pytest.mark.parametrize(("tier", "stages"), [("adept", 2), ("expert", None)])
def test_a_tier_is_the_expert_recipe_up_to_some_stage(tier, stages):
    metadata = fh_agents.load(tier).file(Rules()).metadata
    recipe = spelled_out(read_recipe("expert"))
    assert "init" not in metadata["recipe"]
    for trained, written in zip(metadata["stages"], recipe.stages[:stages], strict=True):
        assert trained["settings"].items() <= written.items()
    for name in "width", "blocks", "restrictions", "house_share":
        assert metadata["recipe"][name] == recipe.given[name]


def test_the_files_are_small():
    sizes = [path.stat().st_size for path in WEIGHTS.glob("*.onnx")]
    assert max(sizes) < 10**7
    assert sum(sizes) < 26 * 10**6  # The wheel stays under 30 MB.


@pytest.mark.parametrize(("effort", "tables"), [("", 1000), ("@4", 3)])
def test_a_copy_of_experts_file_plays_exactly_as_expert_does(effort, tables, tmp_path):
    shutil.copy(WEIGHTS / "expert-v3-australian.onnx", tmp_path / "copy.onnx")
    copy = fh_agents.load(f"{tmp_path / 'copy.onnx'}{effort}", seed=0)
    expert = fh_agents.load(f"expert{effort}", seed=0)
    batch = Batch(tables, seed=0)
    for _ in range(12):
        actions = expert.act_batch(batch.views())
        assert (copy.act_batch(batch.views()) == actions).all()
        batch.step(actions)


def test_the_score_changes_experts_calls():
    level = Batch(500, seed=0).views()
    apart = Views(level.rules, level.tables.copy())
    apart.tables["scores"][:, :2] = 450, -300
    expert = fh_agents.load("expert")
    assert (expert.act_batch(level) != expert.act_batch(apart)).any()


@pytest.mark.parametrize(("name", "is_natural"), [("adept", True), ("expert", True), ("expert-v1", False)])
def test_the_newest_tiers_bid_what_they_hold(name, is_natural):
    views = Batch(3000, seed=0).views()
    calls = fh_agents.load(name).act_batch(views)
    is_unnatural = unnatural_bids(views.tables)[np.arange(len(calls)), calls]
    assert is_unnatural.any() != is_natural
