"""Finding an agent by its name."""

import hashlib
import shutil

import numpy as np
import pytest

import fh_agents
from fh_agents import registry
from fh_agents.catalogue import BUILT_IN, RETIRED, WEIGHTS, files_of
from fh_env import AgentError, Game, Rules, Views


@pytest.mark.parametrize("name", [*BUILT_IN, "no-misere-club", "steady-expert"])
def test_every_agent_refuses_a_view_that_is_not_to_act(name):
    game = Game(seed=0)
    agent = fh_agents.load(name)
    waiting = game.view((game.to_act + 1) % 4)
    with pytest.raises(AgentError, match="whose turn it is"):
        agent.act(waiting)
    with pytest.raises(AgentError, match="whose turn it is"):
        agent.act_batch(Views(game.rules, np.array([game.view().table, waiting.table])))


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("club@5", "club has no setting called samples$"),
        ("mine.py:Timid", "file: mine:Timid$"),
        ("sociable-exprt", "Did you mean expert"),
        ("steady-" * 1000, "there is no agent called"),
        ("master-v1", "master-v1 has been retired: use master instead"),
        ("Sociable-Master-v1@100", "use sociable-master@100 instead"),
    ],
    ids=range(6),
)
def test_a_name_that_does_not_load_is_explained(spec, complaint):
    with pytest.raises(AgentError, match=complaint):
        fh_agents.load(spec)


@pytest.mark.parametrize(
    ("spec", "successor"),
    [
        ("master-v1", "master"),
        ("steady-master-v1@8", "steady-master@8"),
        ("master-v2@8", "master@8"),
        ("master-v3@8", "master-v3@8"),
        ("runs/master-v1.onnx", "runs/master-v1.onnx"),
    ],
)
def test_only_a_retired_agent_has_a_successor(spec, successor):
    assert registry.successor(spec) == successor


@pytest.mark.parametrize("name", RETIRED)
def test_every_successor_ships(name):
    assert registry.is_built_in(registry.successor(name))
    assert not registry.is_built_in(name)


@pytest.mark.parametrize(
    ("spec", "full_name", "is_built_in"),
    [
        ("Club", "club-v1", True),
        ("no-misere-steady-expert@50", "no-misere-steady-expert-v3@50", True),
        ("expert-v1", "expert-v1", True),
        ("sociable-mine:Timid", "sociable-mine:Timid", False),
        ("expert.onnx", "expert.onnx", False),
    ],
)
def test_a_built_in_agent_is_known_through_its_styles_and_its_effort(spec, full_name, is_built_in):
    assert registry.full_name(spec) == full_name
    assert registry.is_built_in(spec) == is_built_in


def test_the_catalogue_lists_exactly_the_networks_that_ship():
    listed = {path for name in BUILT_IN for path in files_of(name).values()}
    assert listed == set(WEIGHTS.glob("*.onnx"))


@pytest.mark.parametrize(
    ("spec", "rules", "networks"),
    [
        ("counter@8", "australian", []),
        ("steady-expert", "full_deck", ["expert-v2-full_deck.onnx"]),
        ("master", "australian", ["expert-v3-australian.onnx"]),
        ("master", "american", ["expert-v2-american.onnx"]),
    ],
)
def test_a_pinned_agent_gives_the_digest_of_every_network_that_it_uses(spec, rules, networks):
    expected = {name: hashlib.sha256((WEIGHTS / name).read_bytes()).hexdigest() for name in networks}
    assert registry.pin(spec).digests(Rules.of(rules)) == expected


def test_a_users_tier_has_the_digest_of_its_file_as_it_was_when_pinned(tmp_path):
    path = tmp_path / "my.onnx"
    shutil.copy(WEIGHTS / "adept-v1-australian.onnx", path)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    pinned = registry.pin(path)
    path.write_bytes(b"replaced")
    assert pinned.digests(Rules()) == {"my.onnx": digest}
