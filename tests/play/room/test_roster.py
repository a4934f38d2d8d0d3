import shutil

import pytest

from fh_agents.catalogue import WEIGHTS
from fh_env import AgentError, Rules
from fh_env.support.paths import tier_folder
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from play.rigging import rigged, saved
from play.serving import owners_room


def watch_a_copy(network, path):
    """Copy a shipped network to a path, and seat it four times in a room of its own, as a new `fh play` would."""
    path.parent.mkdir()
    shutil.copy(WEIGHTS / f"{network}-australian.onnx", path)
    room = owners_room()
    name = room.hall.roster.invite(str(path))
    match, _ = room.sit_down(Setup(Rules(), (name,) * 4))
    return room, match


def test_a_guest_is_known_by_its_content(tmp_path):
    _, first = watch_a_copy("adept-v1", tmp_path / "a" / "net.onnx")

    room, namesake = watch_a_copy("expert-v1", tmp_path / "b" / "net.onnx")
    assert namesake.id != first.id
    with pytest.raises(AgentError, match=r"needs the network 'net\.onnx' as it was.*fh play --guest FILE"):
        room.advance(first.id, first.turn)

    room, renamed = watch_a_copy("adept-v1", tmp_path / "c" / "best.onnx")
    assert renamed.id == first.id
    assert room.advance(first.id, first.turn).game.is_over


@pytest.mark.parametrize(
    "agent",
    [
        "fh_agents.bots.chance:Random",
        "sociable-fh_agents.bots.chance:Random",
        str(WEIGHTS / "adept-v1-australian.onnx"),
    ],
    ids=["module", "styled module", "path"],
)
def test_a_saved_file_cannot_name_a_module_or_a_path(room, agent):
    match = saved(rigged(["PASS"], agent=agent))
    with pytest.raises(AgentError, match="not on offer"):
        room.advance(match.id, match.turn)


def test_a_saved_file_may_name_any_agent_that_is_built_in(room):
    match = saved(rigged(["PASS"], agent="steady-counter-v1@3"))
    assert room.advance(match.id, match.turn).turn > match.turn


def test_a_public_table_offers_the_users_own_tier_only_if_it_is_invited():
    tier_folder().mkdir()
    shutil.copy(WEIGHTS / "adept-v1-australian.onnx", tier_folder() / "private.onnx")
    assert "private" in Roster().names()
    public = Roster(is_public=True)
    assert "private" not in public.names()
    with pytest.raises(AgentError, match="not on offer"):
        public.digests(["private"])
    assert public.digests([public.invite("private")]).keys() == {"private"}
