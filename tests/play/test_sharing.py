"""The table among rivals: another table on its folder, another file under a guest's name, and abandoned requests."""

import contextlib
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fh_agents.networks.shipped import WEIGHTS
from fh_env import AgentError, Rules
from fh_play.coach import hints
from fh_play.errors import Busy, Conflict
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from play.rigging import rigged, saved


def test_two_tables_on_one_folder_cannot_both_take_a_move(monkeypatch):
    match, keep, both_have_read = saved(rigged()), Saves.keep, threading.Barrier(2)

    def keep_late(saves, match):
        with contextlib.suppress(threading.BrokenBarrierError):
            both_have_read.wait(0.5)
        keep(saves, match)

    monkeypatch.setattr(Saves, "keep", keep_late)
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(CardRoom(Saves(), Roster()).play, match.id, match.turn, [bid]) for bid in ("6S", "7H")]
    assert {type(each.exception()) for each in tries} == {type(None), Conflict}


def test_a_guest_is_known_by_its_content(tmp_path):
    def sit(path, network):
        path.parent.mkdir(exist_ok=True)
        room = CardRoom(Saves(), Roster())
        name = room.roster.invite(str(shutil.copy(WEIGHTS / f"{network}-v1-australian.onnx", path)))
        return room, room.sit_down(Setup(Rules(), (name,) * 4))[0]

    _, first = sit(tmp_path / "a" / "net.onnx", "adept")
    room, second = sit(tmp_path / "b" / "net.onnx", "expert")
    assert second.id != first.id
    with pytest.raises(AgentError, match=r"needs the network 'net\.onnx' as it was.*fh play --guest FILE"):
        room.advance(first.id, first.turn)
    room, renamed = sit(tmp_path / "c" / "best.onnx", "adept")
    assert renamed.id == first.id
    assert room.advance(first.id, first.turn).turn == first.turn + 1


@pytest.fixture
def thinking(monkeypatch):
    """Each decision of a review waits for `go`. `asked` counts them."""
    state = type("Thinking", (), {"go": threading.Event(), "begun": threading.Event(), "asked": 0})

    def remark(*_, **__):
        state.asked += 1
        state.begun.set()
        assert state.go.wait(60)
        return []

    monkeypatch.setattr(hints.Coach, "_remark", remark)
    yield state
    state.go.set()


def test_abandoned_reviews_hold_up_nothing_and_a_finished_one_is_kept(client, thinking):
    path = f"matches/{saved(rigged(['PASS'] * 4)).id}/hands/1/remarks"
    url = httpx.URL(f"{client.base_url}{path}")
    for _ in range(45):
        with socket.create_connection((url.host, url.port)) as leaving:
            leaving.sendall(f"GET {url.path} HTTP/1.1\r\nHost: {url.host}:{url.port}\r\n\r\n".encode())
            assert thinking.begun.wait(60)
    assert client.get("lobby", timeout=30).status_code == 200
    thinking.go.set()
    assert [client.get(path).json() for _ in range(2)] == [{"remarks": []}] * 2
    assert thinking.asked == 1


def test_the_queue_for_reviews_is_bounded(client, thinking):
    path = f"matches/{saved(rigged(['PASS'] * 4)).id}/hands/1/remarks"
    with ThreadPoolExecutor(hints.MAX_REVIEWS + 1) as pool:
        asks = [pool.submit(client.get, path) for _ in range(hints.MAX_REVIEWS + 1)]
        for ask in asks:
            ask.add_done_callback(lambda _: thinking.go.set())
    assert sorted(ask.result().status_code for ask in asks) == [200] * hints.MAX_REVIEWS + [503]


def test_an_abandoned_review_stops_at_the_next_decision(thinking):
    abandoned, record = threading.Event(), rigged(["PASS"] * 4).hands[0].record
    abandoned.set()
    with pytest.raises(Busy):
        hints.Coach().remarks(record, abandoned)
    assert thinking.asked == 0
