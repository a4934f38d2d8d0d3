"""Slow work waits its turn fairly, holds up no move, and is dropped when nobody wants it."""

import socket
import threading
import time
import types
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fh_play.coach.coach import Coach
from fh_play.web import queueing
from play.rigging import THROWN_IN, rigged, saved


@pytest.fixture
def reviews(monkeypatch):
    """Make each review set `begun` and then wait for `go`. `asked` holds each one's `abandoned`."""
    state = types.SimpleNamespace(go=threading.Event(), begun=threading.Event(), asked=[])

    def review_slowly(coach, record, abandoned, seat=0):
        state.asked.append(abandoned)
        state.begun.set()
        assert state.go.wait(60)
        return []

    monkeypatch.setattr(Coach, "remarks", review_slowly)
    yield state
    state.go.set()


@pytest.fixture
def path():
    return f"matches/{saved(rigged(THROWN_IN)).id}/hands/1/remarks"


def test_the_queue_goes_round_the_visitors():
    queue = queueing.FairQueue("hints")
    served = []

    def ask(visitor):
        with queue.turn(visitor, threading.Event()):
            served.append(visitor)

    with ThreadPoolExecutor(6) as pool, queue.turn("greedy", threading.Event()):
        for count, visitor in enumerate(["greedy", "greedy", "greedy", "Ann", "Ann", "Bo"], 1):
            pool.submit(ask, visitor)
            while sum(map(len, queue._waiting.values())) < count:
                time.sleep(0.001)
    assert served == ["Ann", "Bo", "greedy", "Ann", "greedy", "greedy"]


def test_a_review_holds_up_no_move_and_is_told_when_its_page_leaves(client, reviews, path):
    url = httpx.URL(f"{client.base_url}{path}")
    with socket.create_connection((url.host, url.port)) as leaving:
        leaving.sendall(f"GET {url.path} HTTP/1.1\r\nHost: {url.host}:{url.port}\r\n\r\n".encode())
        assert reviews.begun.wait(60)
        match = saved(rigged())
        assert client.post(f"matches/{match.id}/play", json={"turn": 1, "moves": ["7H"]}, timeout=30).is_success
    assert reviews.asked[0].wait(60)


def test_abandoned_work_leaves_the_queue_undone():
    queue = queueing.FairQueue("hints")
    abandoned = threading.Event()
    abandoned.set()
    with queue.turn("Ann", threading.Event()):
        for _ in range(queueing.MAX_IN_ALL + 1):
            with pytest.raises(queueing.Busy, match="nobody is waiting"), queue.turn("Bo", abandoned):
                pass


@pytest.mark.parametrize(("limit", "reason"), [("MAX_FOR_ONE", "you have 2 reviews"), ("MAX_IN_ALL", "too many")])
def test_a_full_queue_refuses_at_once(client, reviews, path, monkeypatch, limit, reason):
    monkeypatch.setattr(queueing, limit, 2)
    with ThreadPoolExecutor(4) as pool:
        requests = [pool.submit(client.get, path) for _ in range(4)]
        for request in requests:
            request.add_done_callback(lambda _: reviews.go.set())  # The first to be answered is one that is refused.
    replies = [request.result() for request in requests]
    assert sum(reply.is_success for reply in replies) >= 2
    assert reason in next(reply for reply in replies if reply.status_code == 503).json()["error"]
