"""Each visitor to a shared server has their own things, and can take them elsewhere, download them and delete them."""

import re

import pytest

from fh_play.room.database import FILE_NAME
from fh_play.room.hall import Capacity
from fh_play.web import limits
from play.rigging import KITTY, PASSES, THROWN_IN, rig
from play.serving import following, table_of_friends

BODY = {"turn": 5, "moves": ["PASS"], "move": 0, "seat": 1}
"""A body that suits every route of a match."""


def sit(visitor, **headers):
    return visitor.post("matches", json={"table": 1}, headers=headers)


def win(visitor):
    """Win a match at the first table, and return its id."""
    match = rig(sit(visitor).json()["id"], ["10H", *PASSES, *KITTY])
    visitor.post(f"matches/{match.id}/claim", json={"turn": match.turn}).raise_for_status()
    return match.id


def stars(visitor):
    return visitor.get("lobby").json()["tables"][0]["stars"]


def test_each_visitor_has_their_own_stars_matches_and_scorebook(newcomer):
    ann = newcomer()
    bo = newcomer()
    win(ann)
    assert sit(ann).json()["id"] != sit(bo).json()["id"]
    assert [stars(ann), stars(bo)] == [2, 0]
    assert [visitor.get("scorebook").json()["hands"] for visitor in (ann, bo)] == [1, 0]
    assert [len(visitor.get("lobby").json()["matches"]) for visitor in (ann, bo)] == [1, 1]
    assert bo.post("matches", json={"table": 2}).status_code == 409


def test_nothing_is_kept_of_a_visitor_who_only_looks_and_the_key_is_never_kept(newcomer, server, room):
    visitor = newcomer()
    cookie = visitor.get(server.address).headers["set-cookie"]
    assert re.fullmatch(r"fh-visitor=[0-9a-f]{40}; Max-Age=\d+; Path=/; HttpOnly; SameSite=Lax", cookie)
    visitor.get("lobby")
    assert room.hall.saves.visitor_count() == 0
    sit(visitor)
    assert room.hall.saves.visitor_count() == 1
    assert not any(visitor.cookies["fh-visitor"].encode() in path.read_bytes() for path in files_of(room))


def files_of(room):
    return list(room.hall.saves.folder.glob(f"{FILE_NAME}*"))


@pytest.mark.parametrize("is_among_friends", [False, True])
def test_every_route_treats_anothers_match_as_one_that_does_not_exist(newcomer, server, room, is_among_friends):
    match_id = table_of_friends(newcomer)[0] if is_among_friends else sit(newcomer()).json()["id"]
    match = rig(match_id, THROWN_IN)
    stranger = newcomer()
    routes = [route for route in server.app.routes[0].routes if "{match_id}" in route.path]
    assert len(routes) >= 19
    for route in routes:
        [method] = route.methods - {"HEAD"}
        replies = [
            stranger.request(method, route.path_format.format(match_id=each, number=1), json=BODY)
            for each in (match_id, "0" * 12)
        ]
        assert [reply.status_code for reply in replies] == [404, 404], route.path
        assert replies[0].text == replies[1].text
    assert room.hall.saves.match(match_id).turn == match.turn


def test_the_private_link_takes_everything_to_another_device(newcomer):
    laptop = newcomer()
    phone = newcomer()
    match_id = win(laptop)
    assert phone.post("visitor/key", json={"key": "0" * 40}).status_code == 404
    assert phone.post("visitor/key", json={"key": "cut short"}).status_code == 400
    assert stars(phone) == 0
    phone.post("visitor/key", json=laptop.get("visitor/key").json()).raise_for_status()
    assert stars(phone) == stars(laptop) == 2
    assert phone.get(f"matches/{match_id}").is_success


def test_the_download_has_every_finished_hand_and_no_other(newcomer):
    visitor = newcomer()
    won = win(visitor)
    unfinished = sit(visitor).json()["id"]
    belongings = visitor.get("visitor/download").json()
    assert belongings["stars"] == {"1": 2}
    assert {match["id"]: len(match["hands"]) for match in belongings["matches"]} == {won: 1, unfinished: 0}
    assert [hand["moves"][0] for hand in belongings["scorebook"]] == ["10H"]


def test_deleting_leaves_no_trace_and_lets_friends_play_on(newcomer, room):
    match_id, clients = table_of_friends(newcomer, (None, None, "club", "club"))
    host, friend = clients.values()
    host.post("matches", json={"rules": {}, "players": [None] * 4, "name": "Annabel Lee"})
    solo = win(host)
    host_id = room.hall.saves.match(solo).owner
    key = host.get("visitor/key").json()
    host.delete("visitor").raise_for_status()

    assert host.get("visitor/key").json() != key
    assert newcomer().post("visitor/key", json=key).status_code == 404
    assert stars(host) == 0
    for trace in ("Annabel Lee", '"Ann"', host_id, solo):
        assert not any(trace.encode() in path.read_bytes() for path in files_of(room)), trace
    players = friend.get(f"matches/{match_id}").json()["players"]
    assert players[3] == {"name": "East", "initial": "E", "agent": "sociable-club", "side": 1}


@pytest.mark.parametrize(
    ("capacity", "reason", "old_hand_may_begin"),
    [
        (Capacity(visitors=1), "as many visitors", True),
        (Capacity(megabytes=0), "storage is full", False),
        (Capacity(megabytes_each=0), "download and delete", False),
    ],
)
def test_a_full_server_begins_nothing_new_but_lets_matches_go_on(newcomer, room, capacity, reason, old_hand_may_begin):
    regular = newcomer()
    match = rig(sit(regular).json()["id"])
    room.hall.capacity = capacity
    refusal = sit(newcomer())
    assert refusal.status_code == 507
    assert reason in refusal.json()["error"]
    assert regular.post(f"matches/{match.id}/play", json={"turn": 1, "moves": ["7H"]}).is_success
    another = regular.post("matches", json={"rules": {}, "players": [None, "club", "club", "club"]})
    assert another.is_success == old_hand_may_begin


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "VISITORS_REQUESTS", limits.Rate(5, 0.01))
    monkeypatch.setattr(limits, "ADDRESSES_REQUESTS", limits.Rate(8, 0.01))
    monkeypatch.setattr(limits, "ADDRESSES_NEWCOMERS", limits.Rate(2, 0.01))


def test_too_many_requests_are_refused_for_that_visitor_alone(low_limits, newcomer):
    eager = newcomer()
    replies = [eager.get("rules") for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]
    assert int(replies[-1].headers["retry-after"]) > 0
    assert newcomer().get("rules").is_success


def test_fresh_cookies_do_not_lift_an_addresses_limits(low_limits, newcomer):
    def coming_from(address):
        return {"X-Forwarded-For": address}  # As a proxy on this computer reports it.

    one_network = [coming_from(f"2001:db8::{host}") for host in range(1, 10)]
    assert [sit(newcomer(), **headers).status_code for headers in one_network[:3]] == [200, 200, 429]
    assert [newcomer().get("rules", headers=headers).status_code for headers in one_network[3:]] == [200] * 5 + [429]
    assert sit(newcomer(), **coming_from("192.0.2.7")).is_success


@pytest.mark.parametrize(("limit", "status"), [("OPEN_FOR_A_VISITOR", 429), ("OPEN_IN_ALL", 503)])
def test_open_streams_are_limited(newcomer, monkeypatch, limit, status):
    visitor = newcomer()
    match_id = sit(visitor).json()["id"]
    monkeypatch.setattr(limits, limit, 2)
    with following(visitor, match_id), following(visitor, match_id):
        assert visitor.get("lobby").status_code == status


def test_a_visitor_is_not_told_the_servers_paths(newcomer, room):
    room.hall.saves.database.close()
    assert newcomer().get("lobby").json() == {"error": "nothing has changed, as the server cannot use its storage"}
