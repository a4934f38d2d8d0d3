"""Fixtures for a card room behind a real server, which the browser tests share, and ways to drive one."""

import contextlib
import json
import re
import socket
import subprocess
import sys
import types

import httpx
import pytest

from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.hall import Hall
from fh_play.room.match import OWNER
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.access import Access
from fh_play.web.app import create_app
from fh_play.web.server import in_background

SHARED = Access(is_shared=True)


def owners_room(folder=None):
    """The room that a newly started `fh play` has."""
    return CardRoom(Hall(Saves(folder), Roster()), OWNER)


@pytest.fixture(scope="module")
def listener():
    """One real server, to which each test gives its own app."""
    server = types.SimpleNamespace()

    async def current_app(scope, receive, send):
        await server.app(scope, receive, send)

    with in_background(current_app) as address:
        server.address = address
        yield server


@pytest.fixture
def room(data_dir):
    return owners_room()


@pytest.fixture
def server(listener, room):
    listener.app = create_app(room.hall, Coach())
    return listener


def client_of(address):
    """A client for the API at an address, with cookies of its own."""
    # It never uses TLS, and loading the system's certificates is slow.
    return httpx.Client(base_url=f"{address}/api", trust_env=False, timeout=600, verify=False)


@pytest.fixture
def client(server):
    with client_of(server.address) as client:
        yield client


@pytest.fixture
def newcomer(server, room):
    """Share the server as `fh serve` does, and give a function that brings another visitor to it."""
    server.app = create_app(room.hall, Coach(), SHARED)
    with contextlib.ExitStack() as clients:
        yield lambda: clients.enter_context(client_of(server.address))


def take_step(client, state):
    """Do whatever the match awaits. The person makes their last legal move, which in the auction is a pass."""
    action = {"bot": "advance", "deal": "deal", "you": "play"}[state["awaits"]]
    body = {"turn": state["turn"]}
    if action == "play":
        moves_due = state["choices"]["discards"] or 1
        body["moves"] = state["choices"]["moves"][-moves_due:]
        body["seconds"] = 1.5
    return client.post(f"matches/{state['id']}/{action}", json=body).raise_for_status().json()


@contextlib.contextmanager
def following(client, match_id, **query):
    """Open a match's stream, and give an iterator over the contents of its events."""
    with client.stream("GET", f"matches/{match_id}/events", params=query, timeout=30) as reply:
        reply.raise_for_status()
        lines = reply.iter_lines()
        yield (json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: "))


def table_of_friends(newcomer, players=(None,) * 4, rules=None, **allowed):
    """Seat a visitor in each seat that has no agent. Return the match's id, and each person's client by seat."""
    host = newcomer()
    body = {"rules": rules or {}, "players": players, "name": "Ann", **allowed}
    match_id = host.post("matches", json=body).raise_for_status().json()["id"]
    clients = {0: host}
    for friend in host.get(f"matches/{match_id}").json()["friends"][1:]:
        seat = friend["seat"]
        clients[seat] = newcomer()
        acceptance = {"code": friend["invitation"], "name": ["Ann", "Bo", "Cy", "Di"][seat]}
        clients[seat].post("invitations/accept", json=acceptance).raise_for_status()
    return match_id, clients


@contextlib.contextmanager
def fh_serve(*arguments):
    """Run the command, and give its process and the address that it prints. It is killed outright at the end."""
    command = [sys.executable, "-m", "fh_env", "serve", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while "Ctrl-C closes it" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield process, re.search(r"http://127\.0\.0\.1:\d+", said)[0]
        finally:
            process.kill()


def free_port():
    """A port on which nothing is listening just now."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
