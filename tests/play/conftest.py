import pytest

from play.serving import client, listener, newcomer, room, server

__all__ = ["client", "listener", "newcomer", "room", "server"]


def pytest_itemcollected(item):
    """Mark each test in this folder that starts a server."""
    if "listener" in item.fixturenames:
        item.add_marker(pytest.mark.integration)


@pytest.fixture(autouse=True)
def _hasty_coach(monkeypatch):
    """The coach's full effort takes a second for a call, and few tests need that."""
    monkeypatch.setattr("fh_play.coach.coach.EFFORT", 0.15)
