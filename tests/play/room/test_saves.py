import codecs
import contextlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fh_play.errors import Conflict
from fh_play.room.card_room import CardRoom
from fh_play.room.formats import SavedMatch
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from play.rigging import PASSES, played_out, rigged, saved


def edited(change):
    """Return a function that makes a change to the fields in a file's bytes."""

    def damage(content):
        fields = json.loads(content)
        change(fields)
        return json.dumps(fields).encode()

    return damage


def with_fields(**values):
    return edited(lambda fields: fields.update(values))


def as_windows_saves_it(content):
    return codecs.BOM_UTF8 + content.replace(b",", b",\r\n")


DAMAGE = [
    (lambda content: content[:-9], "it is not JSON, or is cut short"),
    (lambda content: b"[" * 100_000, "it is not JSON"),
    (lambda content: b"[]", "it is not a JSON object"),
    (lambda content: content + b" " * 1_000_000, "larger than"),
    (with_fields(version=2, seed="of a later kind"), "its format is version 2, and this fh-env reads version 1"),
    (edited(lambda fields: fields.pop("seed")), "it needs 'seed', as a whole number"),
    (with_fields(seed=-1), "'seed' must be a whole number, from 0"),
    (with_fields(players=[1, 2, 3, 4]), "'players' must be a list of agents' names"),
    (with_fields(players=[None, "club"]), "players must be 4 agents' names"),
    (with_fields(table=[1]), "'table' must be a table's number"),
    (with_fields(table=9), "no table 9"),
    (with_fields(hands=[]), "'hands' must be a list of 1 to 200 records"),
    (with_fields(taken_back={"1": "2"}), "'taken_back' must be a whole number of turns"),
    (with_fields(original={"match": 3}), "'original' must be an object that gives a match and its points"),
    (edited(lambda fields: fields["hands"][0]["moves"].insert(1, "6S")), "does not outrank"),
    (edited(lambda fields: fields["hands"][0]["moves"].pop()), "hand 2 does not follow"),
]


@pytest.fixture
def match():
    """A saved match in its second hand."""
    return saved(played_out(rigged(["7H", *PASSES])).deal().after(["6S"]))


def rewrite(match, change):
    """Change the bytes of a match's file, and return the new ones."""
    path = Saves().folder / "matches" / f"{match.id}.json"
    content = change(path.read_bytes())
    path.write_bytes(content)
    return content


@pytest.mark.parametrize("resave", [bytes, as_windows_saves_it])
def test_a_match_is_read_as_it_was_left(match, resave):
    rewrite(match, resave)
    assert SavedMatch.of(Saves().match(match.id)) == SavedMatch.of(match)


@pytest.mark.parametrize(("damage", "reason"), DAMAGE, ids=[reason for _, reason in DAMAGE])
def test_a_damaged_match_is_set_aside(client, match, damage, reason):
    client.get(f"matches/{match.id}").raise_for_status()
    content = rewrite(match, damage)
    reply = client.post(f"matches/{match.id}/advance", json={"turn": match.turn})
    assert reply.status_code == 404
    assert reason in reply.json()["error"]
    assert client.get("lobby").json()["notices"] == [reply.json()["error"]]
    assert [path.read_bytes() for path in (Saves().folder / "matches").iterdir()] == [content]


def test_damaged_progress_is_never_overwritten():
    saves = Saves()
    damage = [
        "",
        '{"version": 1, "stars": {"1": 7}}',
        '{"version": 1, "stars": {"9": 1}}',
        '{"version": 1, "stars": []}',
    ]
    for content in damage:
        (saves.folder / "progress.json").write_text(content)
        saves.award(1, 2)
    saves.award(1, 1)
    assert Saves().stars() == {1: 2}
    assert [path.read_text() for path in sorted(saves.folder.glob("*.damaged-*"))] == damage
    assert len(saves.notices) == len(damage)


def test_a_move_that_cannot_be_saved_is_not_made(client, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    match = saved(rigged())
    monkeypatch.setattr("os.fsync", full_disk)
    reply = client.post(f"matches/{match.id}/play", json={"turn": 1, "moves": ["7H"]})
    assert "No space" in reply.json()["error"]
    assert client.get(f"matches/{match.id}").json()["turn"] == 1


def test_a_tables_match_resumes_after_its_regulars_change(room):
    match = saved(rigged(["PASS"], table=1))
    rewrite(match, with_fields(players=[None, *["counter@7"] * 3]))
    resumed, _ = room.sit_down(match.setup)
    assert resumed.id == match.id
    assert room.advance(match.id, match.turn).turn == match.turn + 1


def test_two_servers_share_a_folder(room):
    match = saved(rigged())
    other_room = CardRoom(Saves(), Roster())
    assert other_room.match(match.id).turn == 1
    room.play(match.id, 1, ["7H"])
    with pytest.raises(Conflict):
        other_room.play(match.id, 1, ["PASS"])
    assert other_room.match(match.id).game.contract == "7H"


def test_two_servers_cannot_both_take_a_move(monkeypatch):
    match = saved(rigged())
    keep = Saves.keep
    both_have_read = threading.Barrier(2)

    def keep_late(saves, match):
        with contextlib.suppress(threading.BrokenBarrierError):
            both_have_read.wait(0.5)
        keep(saves, match)

    monkeypatch.setattr(Saves, "keep", keep_late)
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(CardRoom(Saves(), Roster()).play, match.id, match.turn, [bid]) for bid in ("6S", "7H")]
    assert {type(attempt.exception()) for attempt in tries} == {type(None), Conflict}
