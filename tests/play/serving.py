"""Fixtures for a card room behind a real server, which the browser tests share."""

import types

import httpx
import pytest

from fh_play.coach.coach import Coach
from fh_play.room.card_room import CardRoom
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from fh_play.web.app import create_app
from fh_play.web.server import in_background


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
    return CardRoom(Saves(), Roster())


@pytest.fixture
def server(listener, room):
    listener.app = create_app(room, Coach())
    return listener


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.address}/api", trust_env=False, timeout=None) as client:
        yield client
