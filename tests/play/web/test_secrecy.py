"""No reply and no push depends on a card that its reader cannot see. Every route is tried from every seat."""

import dataclasses

import pytest

from fh_play.coach.coach import Coach
from fh_play.room import audience, bots
from fh_play.room.hand import Hand
from fh_play.room.saves import Saves
from play.rigging import KITTY, PASSES, THROWN_IN, rigged, saved
from play.serving import following, table_of_friends

POSITIONS = {
    "auction": ["6S", "7S"],
    "discard": ["PASS", "7S", "PASS", "PASS"],
    "play": ["PASS", "PASS", "7D", "PASS", *KITTY, "DT"],
    "open misère": [*PASSES, "OMIS", *KITTY, "S5"],
}


@pytest.fixture(autouse=True)
def standing_still(monkeypatch):
    """Keep time, the agents and the slow review out of it. The review is only ever given a finished hand."""
    monkeypatch.setattr(audience, "GRACE", 1e9)
    monkeypatch.setattr(audience, "PATIENCE", 1e18)
    monkeypatch.setattr(bots.Bots, "_play", lambda *_: None)
    monkeypatch.setattr(Coach, "remarks", lambda *_: [])


def routes_of(app):
    """Every route but those of Analyse, which sees no match, and the one that deletes the reader."""
    routes = {}
    for route in app.routes[0].routes:
        [method] = route.methods - {"HEAD"}
        if not route.path.startswith("/analysis") and f"{method} {route.path}" != "DELETE /visitor":
            routes[f"{method} {route.path}"] = (method, route.path_format)
    return routes


def all_that_is_told(client, app, match, seat):
    """Return the reply of every route, and the pushes, with the match put back as it was before each request."""
    view = match.game.view(seat)
    body = {
        "turn": match.turn,
        "moves": view.legal_moves[-match.moves_due :],
        "move": 0,
        "seat": 1,
        "code": match.id + "0" * 32,
        "name": "Al",
    }
    saves = Saves()
    told = {}
    for name, (method, path) in routes_of(app).items():
        if name.endswith("/events"):
            continue
        for number in (1, 2) if "{number}" in path else (None,):
            saves.keep(match)
            reply = client.request(method, path.format(match_id=match.id, number=number), json=body)
            told[name, number] = (reply.status_code, reply.text)
            if name.endswith("/practice") and reply.is_success:
                practice = client.get(f"matches/{reply.json()['id']}").json()
                saves.remove(practice.pop("id"))
                told[name, number] = practice

    saves.keep(match)
    with following(client, match.id) as pushes:
        told["first push"] = next(pushes)
        if client.post(f"matches/{match.id}/play", json=body).is_success:
            told["push after a move"] = next(pushes)
    return told


def check_secrecy(client, app, match, seat, moves):
    """Compare all that a seat is told in a match's second hand with what it is told when the hidden cards change."""
    first_hand = rigged(THROWN_IN).hands[0]
    record = dataclasses.replace(rigged(moves).hands[0].record, hand=2)
    match = dataclasses.replace(match, hands=(first_hand, Hand.replayed(record)))
    other_deal = match.game.view(seat).sample(1, episode="hand")
    assert other_deal.hands != match.game.hands
    other_match = dataclasses.replace(match, hands=(first_hand, Hand.of(other_deal)), seed=match.seed + 1)

    told = all_that_is_told(client, app, match, seat)
    assert told["GET /matches/{match_id}", None][0] == 200
    assert told["GET /matches/{match_id}/hands/{number:int}", 1][0] == 200
    assert all_that_is_told(client, app, other_match, seat) == told


@pytest.mark.parametrize("position", POSITIONS)
def test_among_friends(newcomer, server, position):
    match_id, clients = table_of_friends(newcomer, hints=True, take_backs=True)
    match = Saves().match(match_id)
    for seat, client in clients.items():
        check_secrecy(client, server.app, match, seat, POSITIONS[position])


def test_alone(client, server):
    check_secrecy(client, server.app, saved(rigged()), 0, ["PASS", "7S", "PASS", "PASS", *KITTY, "S8", "S7", "S5"])
