"""What becomes of stars, matches and the scorebook when a release brings a new `expert`, or reseats the tables."""

import contextlib
import dataclasses
import json
from unittest import mock

import pytest

from fh_agents.catalogue import BUILT_IN, NEWEST
from fh_env import Rules, records
from fh_play.room import ladder
from fh_play.room.match import OWNER, Setup
from fh_play.room.roster import present_name
from play.rigging import KITTY, PASSES, played_out, rig, rigged, saved
from play.serving import owners_room

*_, EARLIER, NEWER = [name for name in BUILT_IN if name.startswith("expert-")]


@contextlib.contextmanager
def expert_being(version):
    """Make the plain name stand for another version, as it does in another release."""
    present_name.cache_clear()
    with mock.patch.dict(NEWEST, expert=version):
        yield
    present_name.cache_clear()


def claim_a_hand(room, match_id, bid):
    match = rig(match_id, [bid, *PASSES, *KITTY])
    return room.claim(match.id, match.turn)


def test_a_match_keeps_the_versions_that_it_began_with(client):
    body = {"rules": {}, "players": [None, "expert", "sociable-club", "random"]}
    with expert_being(EARLIER):
        begun = client.post("matches", json=body).json()["id"]
    players = (None, EARLIER, f"sociable-{NEWEST['club']}", "random")
    assert owners_room().match(begun).setup.players == players
    assert client.post("matches", json=body).json()["id"] != begun
    assert client.post("matches", json=body | {"players": players}).json()["id"] == begun  # As "Play again" asks.


def test_stars_and_an_unfinished_match_outlast_a_reseating(room, monkeypatch):
    room.hall.saves.award(OWNER, 1, 2)
    begun, _ = room.sit_down(Setup.at(ladder.venue(2)))
    reseated = tuple(dataclasses.replace(each, partner="random", opponents=("random",) * 2) for each in ladder.LADDER)
    for module in ("ladder", "roster"):
        monkeypatch.setattr(f"fh_play.room.{module}.LADDER", reseated)

    room = owners_room()
    resumed, _ = room.sit_down(Setup.at(ladder.venue(2)))
    assert resumed.id == begun.id
    assert resumed.setup == begun.setup
    assert claim_a_hand(room, resumed.id, "10H").is_over
    assert room.stars() == {1: 2, 2: ladder.venue(2).stars(500)}
    assert room.compare(resumed.id, 1).others == begun.setup.players[1:]
    assert room.sit_down(Setup.at(ladder.venue(2)))[0].setup.players == (None, "random", "random", "random")


def test_the_scorebook_names_every_version_and_adds_each_expert_up_apart(client, room):
    def compared(bid, opponents):
        match, _ = room.sit_down(Setup(Rules(), (None, opponents, "club", opponents)))
        claim_a_hand(room, match.id, bid)
        return client.get(f"matches/{match.id}/hands/1/comparison").json() | {"id": match.id}

    with expert_being(EARLIER):
        old = compared("6H", "expert")
    assert client.get("scorebook").json()["agent"] == EARLIER  # No newer one has played yet.
    new = compared("10H", "expert")
    assert [old["agent"], new["agent"]] == [EARLIER, NEWER]
    assert old["lead"] != new["lead"]
    assert client.get(f"matches/{old['id']}/hands/1/comparison").json()["agent"] == EARLIER

    book = client.get("scorebook").json()
    [earlier] = book["earlier"]
    assert book["hands"] == 2
    assert [book["agent"], book["compared"], book["lead"]["mean"]] == [NEWER, 1, new["lead"]]
    assert [earlier["agent"], earlier["compared"], earlier["lead"]["mean"]] == [EARLIER, 1, old["lead"]]
    club = NEWEST["club"]
    assert book["line_ups"] == [{"agents": [each, club, each], "hands": 1} for each in (EARLIER, NEWER)]
    downloaded = [hand.players for hand in records.loads(client.get("scorebook/record").text)]
    assert downloaded == [(south, each, club, each) for each in (EARLIER, NEWER) for south in ("person", each)]
    assert [hand.players for page in owners_room().pages() for hand in page.records()] == downloaded


@pytest.mark.parametrize(
    ("table", "stored", "meant"),
    [
        (None, "expert", "expert-v2"),
        (None, "no-misere-adept@8", "no-misere-adept-v2@8"),
        (None, "sociable-expert-v1", "sociable-expert-v1"),
        (None, "my-expert", "my-expert"),
        (1, "sociable-master", "sociable-master-v3"),
        (1, "expert", "expert-v1"),
    ],
)
def test_a_match_that_was_saved_without_versions_goes_on_with_those_that_it_meant(room, table, stored, meant):
    match = saved(rigged(table=table))
    database = room.hall.saves.database
    fields = json.loads(database.value("SELECT saved FROM matches")) | {"players": [None, stored, stored, stored]}
    database.run("UPDATE matches SET saved = ?", json.dumps(fields).encode())
    with expert_being("expert-v99"):
        assert room.match(match.id).setup.players[1] == present_name(meant)


def test_a_page_that_was_saved_without_versions_is_not_credited_to_a_later_expert(client, room):
    hand = played_out(rigged(["7H", *PASSES])).hands[0].fields
    fields = {"version": 1, "players": [None, "expert", "steady-counter", "master"], "hands": [[hand, hand]]}
    room.hall.saves.enrol(OWNER)
    room.hall.saves.database.run("INSERT INTO pages VALUES (?, '0', 'sound', 0, ?)", OWNER, json.dumps(fields).encode())
    with expert_being("expert-v99"):
        assert client.get("scorebook").json()["agent"] == "expert-v2"
        downloaded = [hand.players for hand in records.loads(client.get("scorebook/record").text)]
    assert downloaded == [(south, "expert-v2", "steady-counter-v1", "master") for south in ("person", "expert-v2")]
