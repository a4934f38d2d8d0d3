"""Any agent in the sociable style."""

import shutil

import numpy as np
import pytest

import fh_agents
from fh_agents.networks.shipped import WEIGHTS
from fh_agents.networks.tier import Tier
from fh_agents.sociable import Sociable
from fh_agents.styles import is_natural
from fh_env import ACTIONS, AgentError, Batch, Game, Phase, Rules
from fh_env.matches import play_matches, play_matches_by_hand


def turns(agent, size):
    batch = Batch(size, seed=0, episode="hand")
    for _ in range(12):
        yield (views := batch.views()), (actions := agent.act_batch(views))
        batch.step(actions)


@pytest.mark.parametrize("name", ["beginner", "club", "counter@4", "expert", "master@2"])
def test_it_bids_naturally_and_plays_its_own_cards(name):
    plain, changed = fh_agents.load(name, seed=0), 0
    for views, actions in turns(fh_agents.load(f"Sociable-{name}", seed=0), 8 if "master" in name else 40):
        assert all(map(is_natural, views, actions))
        differ = np.flatnonzero(actions != plain.act_batch(views))
        assert all(views[n].phase is Phase.AUCTION for n in differ)
        changed += len(differ)
    assert changed


def test_open_misere_seldom_ends_a_match():
    def share(name):
        return np.mean([end.contract == "OMIS" for end in play_matches([fh_agents.load(name)], 300, seed=0)])

    assert share("sociable-club") < 0.1 < 0.4 < share("club")


def test_a_steady_agent_makes_more_of_its_contracts():
    def share(name):
        matches = play_matches_by_hand([fh_agents.load(name)], 300, seed=0)
        return np.mean([hand.made for hands in matches for hand in hands if hand.contract])

    assert share("steady-club") > share("sociable-club") + 0.05


def test_an_agent_with_only_act_is_curbed_too():
    class Reckless:
        def act(self, view):
            return view.legal_moves[-2]

    view = Game(seed=0).view()
    assert Reckless().act(view) == "10NT" != ACTIONS[Sociable(Reckless()).act(view)]


def test_a_tier_keeps_its_notice_and_a_file_of_that_name_is_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WEIGHTS / "adept-v1-australian.onnx", "my.onnx")
    with pytest.raises(AgentError, match="cannot play full_deck"):
        fh_agents.load("sociable-my.onnx").notice(Rules.of("full_deck"))
    shutil.copy("my.onnx", "sociable-my.onnx")
    assert not isinstance(fh_agents.load("sociable-my.onnx"), Sociable)


def test_a_tiers_second_choice_keeps_to_its_own_bar():
    hearts, views = np.array([name.endswith("H") for name in ACTIONS]), Batch(300, seed=0).views()
    free = fh_agents.load("expert-v1")
    barred = Tier("heartless", free.files, lambda tables: np.tile(hearts, (len(tables), 1)))
    assert hearts[Sociable(free).act_batch(views)].any()
    assert not hearts[Sociable(barred).act_batch(views)].any()
