"""The database: its version, damage, a full disk, and two servers on one file."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fh_play.errors import Conflict, StorageError
from fh_play.room.database import FILE_NAME, SCHEMA_VERSION
from fh_play.room.match import OWNER
from fh_play.room.saves import Saves
from play.rigging import KITTY, PASSES, played_out, rigged, saved
from play.serving import owners_room


def test_a_later_releases_database_is_refused_and_left_alone():
    saves = Saves()
    assert saves.database.value("PRAGMA user_version") == SCHEMA_VERSION
    saves.database.run(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    saves.database.close()
    content = saves.database.path.read_bytes()
    with pytest.raises(StorageError, match=f"is of version {SCHEMA_VERSION + 1}"):
        Saves()
    assert saves.database.path.read_bytes() == content


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("Milk, eggs" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Saves(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "Milk, eggs" * 100


def test_a_damaged_match_is_set_aside(client):
    match = saved(rigged())
    client.get(f"matches/{match.id}").raise_for_status()
    database = Saves().database
    database.run("UPDATE matches SET saved = ?", b"{")
    assert client.get(f"matches/{match.id}").status_code == 404
    [notice] = client.get("lobby").json()["notices"]
    assert "not JSON" in notice
    assert database.run("SELECT state, saved FROM matches") == [("damaged", b"{")]


def test_only_the_best_result_at_a_table_is_kept():
    for stars in (1, 3, 2):
        Saves().award(OWNER, 1, stars)
    assert Saves().stars(OWNER) == {1: 3}


def test_a_move_that_cannot_be_saved_is_not_made_and_earns_nothing(client, room):
    match = saved(rigged(["10H", *PASSES, *KITTY], table=1))
    refusal = "SELECT RAISE(ABORT, 'the disk is full')"
    Saves().database.run(f"CREATE TRIGGER full BEFORE UPDATE ON matches BEGIN {refusal}; END")
    reply = client.post(f"matches/{match.id}/claim", json={"turn": match.turn})
    assert reply.status_code == 500
    assert "the disk is full" in reply.json()["error"]
    assert room.match(match.id).turn == match.turn
    assert room.stars() == {}
    assert room.pages() == []


def test_a_move_is_acknowledged_only_after_it_has_been_flushed(client, monkeypatch):
    match = saved(rigged())
    flushed = []
    monkeypatch.setattr("os.fsync", lambda file: flushed.append(Saves().match(match.id).game.calls[0]))
    client.post(f"matches/{match.id}/play", json={"turn": 1, "moves": ["7H"]}).raise_for_status()
    assert flushed == [(0, "7H")]


def test_a_match_is_read_as_it_was_left():
    match = saved(played_out(rigged(["7H", *PASSES])).deal().after(["6S"], by_bot=True))
    read = Saves().match(match.id)
    assert [hand.record for hand in read.hands] == [hand.record for hand in match.hands]
    assert read.seed == match.seed
    assert read.bot_moves == 1


def test_two_servers_cannot_both_take_a_move(monkeypatch):
    match = saved(rigged())
    rooms = [owners_room(), owners_room()]
    keep = Saves.keep
    both_have_read = threading.Barrier(2)

    def keep_late(saves, match):
        with contextlib.suppress(threading.BrokenBarrierError):
            both_have_read.wait(0.5)
        keep(saves, match)

    monkeypatch.setattr(Saves, "keep", keep_late)
    with ThreadPoolExecutor() as pool:
        bids = zip(rooms, ("6S", "7H"), strict=True)
        tries = [pool.submit(room.play, match.id, match.turn, [bid]) for room, bid in bids]
    assert {type(attempt.exception()) for attempt in tries} == {type(None), Conflict}
    assert rooms[0].match(match.id).game.calls[0] == rooms[1].match(match.id).game.calls[0]
