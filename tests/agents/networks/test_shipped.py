"""The tiers in the package, on samples small enough for a test. docs/tiers.md has the full figures."""

import re
import tomllib

import numpy as np
import pytest

import fh_agents
from fh_agents.cli import CATALOGUE
from fh_agents.networks.handicapped import WithoutMisere, WithoutNoTrumps, WithoutTheScore
from fh_agents.networks.shipped import WEIGHTS
from fh_agents.registry import BUILT_IN
from fh_agents.styles import unnatural_bids
from fh_env import ACTIONS, PRESETS, AgentError, Batch, Rules, Views
from fh_eval import duplicate
from helpers import ROOT
from tools.three_passes import gain_over_club


@pytest.mark.parametrize(
    ("name", "rules", "deals"),
    [
        ("adept", "australian", 2000),
        *(("expert", rules, 2000) for rules in PRESETS),
        pytest.param("master@8", "australian", 400, marks=pytest.mark.slow),
    ],
)
def test_each_tier_beats_club(name, rules, deals):
    assert duplicate(name, "club", rules=rules, deals=deals, seed=1).margin.low > 0


def test_adept_refuses_the_presets_that_it_has_no_network_for():
    with pytest.raises(AgentError, match="cannot play full_deck"):
        fh_agents.load("adept").check(Rules.of("full_deck"))


def test_the_files_are_small():
    sizes = [path.stat().st_size for path in WEIGHTS.glob("*.onnx")]
    assert max(sizes) < 10**7
    assert sum(sizes) < 23 * 10**6  # The wheel stays under 25 MB.


def test_every_agent_but_the_baseline_has_a_measured_strength():
    catalogue = tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
    assert {name for name, entry in catalogue.items() if "strength" in entry} == BUILT_IN.keys() - {"club-v1"}


@pytest.mark.parametrize(("handicapped", "barred"), [(WithoutNoTrumps, "NT"), (WithoutMisere, "MIS")])
def test_a_handicap_bars_bids_that_expert_makes(handicapped, barred):
    batch = Batch(1000, seed=0)
    for _ in range(2):  # Misère is seldom an opening bid.
        batch.step(fh_agents.load("expert-v1").act_batch(batch.views()))
    views = batch.views()
    for agent, bids_it in [(fh_agents.load("expert-v1"), True), (handicapped(), False)]:
        assert any(ACTIONS[action].endswith(barred) for action in agent.act_batch(views)) == bids_it


def test_the_score_changes_experts_calls_unless_it_is_hidden():
    level = Batch(500, seed=0).views()
    behind = Views(level.rules, level.tables.copy())
    behind.tables["scores"][:, :2] = 450, -300
    for agent, sees_it in [(fh_agents.load("expert-v1"), True), (WithoutTheScore(), False)]:
        assert np.array_equal(agent.act_batch(level), agent.act_batch(behind)) != sees_it


def test_the_catalogue_and_the_readme_quote_the_margins_that_the_docs_measure():
    pages = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("baselines.md", "bots.md", "tiers.md"))
    strengths = [entry.get("strength") for entry in tomllib.loads(CATALOGUE.read_text("utf-8")).values()]
    quoted = [f"{abs(each['margin']):.1f} ± {each['error']:.1f}" for each in strengths if each]
    headlines = re.findall(r"\d+\.\d ± \d+\.\d", (ROOT / "README.md").read_text("utf-8"))
    assert headlines
    assert [margin for margin in quoted + headlines if margin not in pages] == []


@pytest.mark.parametrize(("name", "is_natural"), [("adept", True), ("expert", True), ("expert-v1", False)])
def test_the_second_generation_bids_what_it_holds(name, is_natural):
    views = Batch(3000, seed=0).views()
    calls = fh_agents.load(name).act_batch(views)
    assert unnatural_bids(views.tables)[np.arange(len(calls)), calls].any() != is_natural


def test_the_second_generation_is_not_lost_after_three_passes():
    first, second, club = (gain_over_club(fh_agents.load(name), 1000, 1) for name in ("expert-v1", "expert", "club"))
    assert first.high < -20 < second.low
    assert club.mean == club.error == 0
