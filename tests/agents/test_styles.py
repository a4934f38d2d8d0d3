"""Any agent in a style."""

import shutil

import numpy as np
import pytest

import fh_agents
from fh_agents.catalogue import WEIGHTS
from fh_agents.styles import is_natural, with_style
from fh_env import ACTIONS, AgentError, Batch, Game, Phase, Rules
from fh_env.matches import play_matches, play_matches_by_hand
from helpers import auction


def turns(agent, tables, count):
    """Yield the views of each of the first turns at some tables, with the agent's moves."""
    batch = Batch(tables, seed=0, episode="hand")
    for _ in range(count):
        views = batch.views()
        actions = agent.act_batch(views)
        yield views, actions
        batch.step(actions)


def calls_of(name):
    return {ACTIONS[action] for _, actions in turns(fh_agents.load(name, seed=0), 150, 3) for action in actions}


@pytest.mark.parametrize("name", ["beginner", "club", "counter@4", "expert", "master@2"])
def test_a_sociable_agent_bids_naturally_and_plays_its_own_cards(name):
    plain = fh_agents.load(name, seed=0)
    sociable = fh_agents.load(f"Sociable-{name}", seed=0)
    changed = 0
    for views, actions in turns(sociable, 8 if "master" in name else 40, 12):
        assert all(map(is_natural, views, actions))
        differ = np.flatnonzero(actions != plain.act_batch(views))
        assert all(views[n].phase is Phase.AUCTION for n in differ)
        changed += len(differ)
    assert changed


@pytest.mark.parametrize("name", ["club", "counter@4", "expert"])
@pytest.mark.parametrize(
    ("style", "barred"), [("no-misere", ["MIS"]), ("no-notrumps", ["NT"]), ("no-misere-no-notrumps", ["MIS", "NT"])]
)
def test_a_style_takes_away_just_the_contracts_that_it_names(name, style, barred):
    calls = calls_of(f"{style}-{name}")
    for ending in ("MIS", "NT", "H"):
        assert any(call.endswith(ending) for call in calls) == (ending not in barred)


def test_open_misere_seldom_ends_a_sociable_match():
    def share(name):
        ends = play_matches([fh_agents.load(name)], 300, seed=0)
        return np.mean([end.contract == "OMIS" for end in ends])

    assert share("sociable-club") < 0.1
    assert share("club") > 0.4


def test_a_steady_agent_makes_more_of_its_contracts():
    def share(name):
        matches = play_matches_by_hand([fh_agents.load(name)], 300, seed=0)
        return np.mean([hand.made for hands in matches for hand in hands if hand.contract])

    assert share("steady-club") > share("sociable-club") + 0.05


class Reckless:
    fingerprint = "abc"

    def act(self, view):
        return "10NT"


def test_an_agent_with_only_act_is_curbed_too_and_keeps_its_fingerprint():
    styled = with_style(Reckless(), ["sociable"])
    assert ACTIONS[styled.act(Game(seed=0).view())] != "10NT"
    assert styled.name == "sociable-Reckless"
    assert styled.fingerprint == "abc"


def test_a_barred_call_is_replaced_by_one_that_is_allowed():
    view = auction("PASS PASS PASS", east="JK SJ CJ SA SK SQ ST S9 -S").view()
    assert ACTIONS[with_style(Reckless(), ["certain-tricks"]).act(view)] in ("8S", "9S", "10S")


def test_a_styled_tier_keeps_its_own_restrictions_and_leaves_the_plain_one_alone():
    plain = fh_agents.load("expert-v2")
    assert with_style(plain, ["no-misere"]).restrictions(Rules()) == ("no-misere", "natural", "certain-tricks")
    assert plain.restrictions(Rules()) == ("natural", "certain-tricks")


def test_a_styled_tier_keeps_its_notice_and_a_file_with_such_a_name_is_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WEIGHTS / "adept-v1-australian.onnx", "my.onnx")
    assert fh_agents.load("sociable-my.onnx").restrictions(Rules()) == ("sociable",)
    with pytest.raises(AgentError, match="cannot play full_deck"):
        fh_agents.load("sociable-my.onnx").notice(Rules.of("full_deck"))
    shutil.copy("my.onnx", "sociable-my.onnx")
    assert fh_agents.load("sociable-my.onnx").restrictions(Rules()) == ()
