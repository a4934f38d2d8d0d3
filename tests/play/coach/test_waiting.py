"""Reviews wait in a short queue, and leave it when nobody wants them."""

import socket
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fh_play.coach import remarks
from fh_play.coach.coach import Coach
from fh_play.coach.waiting import MAX_REVIEWS
from fh_play.errors import Busy
from play.rigging import THROWN_IN, rigged, saved


@pytest.fixture
def thinking(monkeypatch):
    """Make each decision of a review set `begun` and then wait for `go`. `asked` counts the decisions."""
    state = types.SimpleNamespace(go=threading.Event(), begun=threading.Event(), asked=0)

    def judge_slowly(*arguments):
        state.asked += 1
        state.begun.set()
        assert state.go.wait(60)

    monkeypatch.setattr(remarks, "_on_move", judge_slowly)
    yield state
    state.go.set()


@pytest.fixture
def path():
    """The path for the review of a hand in which South made one decision."""
    match = saved(rigged(THROWN_IN))
    return f"matches/{match.id}/hands/1/remarks"


def test_abandoned_reviews_hold_up_nothing_and_a_finished_one_is_kept(client, thinking, path):
    url = httpx.URL(f"{client.base_url}{path}")
    for _ in range(45):
        with socket.create_connection((url.host, url.port)) as leaving:
            leaving.sendall(f"GET {url.path} HTTP/1.1\r\nHost: {url.host}:{url.port}\r\n\r\n".encode())
            assert thinking.begun.wait(60)
    assert client.get("lobby", timeout=30).status_code == 200
    thinking.go.set()
    for _ in range(2):
        assert client.get(path).json() == {"remarks": []}
    assert thinking.asked == 1


def test_the_queue_for_reviews_is_bounded(client, thinking, path):
    with ThreadPoolExecutor(MAX_REVIEWS + 1) as pool:
        requests = [pool.submit(client.get, path) for _ in range(MAX_REVIEWS + 1)]
        for request in requests:
            request.add_done_callback(lambda _: thinking.go.set())  # The first to be answered is the one refused.
    assert sorted(request.result().status_code for request in requests) == [200] * MAX_REVIEWS + [503]


def test_an_abandoned_review_stops_at_the_next_decision(thinking):
    abandoned = threading.Event()
    abandoned.set()
    with pytest.raises(Busy):
        Coach().remarks(rigged(THROWN_IN).hands[0].record, abandoned)
    assert thinking.asked == 0
