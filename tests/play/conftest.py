import pytest

from play.serving import client, listener, newcomer, room, server

__all__ = ["client", "listener", "newcomer", "room", "server"]


def pytest_itemcollected(item):
    """Mark each test in this folder that starts a server."""
    if "listener" in item.fixturenames:
        item.add_marker(pytest.mark.integration)
