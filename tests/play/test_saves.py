import codecs
import json

import pytest

from fh_env import Rules
from fh_play.errors import Conflict
from fh_play.room.card_room import FINISHED_MATCHES_KEPT, CardRoom
from fh_play.room.match import Setup
from fh_play.room.roster import Roster
from fh_play.room.saves import Saves
from play.rigging import PASSES, played_out, rigged, saved


def edited(change):
    def damage(content):
        fields = json.loads(content)
        change(fields)
        return json.dumps(fields).encode()

    return damage


DAMAGE = {
    "not complete JSON": lambda content: content[:-9],
    "JSON. The": lambda content: b"[" * 100_000,
    "not a JSON object": lambda content: b"[]",
    "larger than": lambda content: content + b" " * 1_000_000,
    "version 2": edited(lambda fields: fields.update(version=2)),
    "lacks its seed": edited(lambda fields: fields.pop("seed")),
    "players must be": edited(lambda fields: fields.update(players=[1, 2, 3, 4])),
    "no table": edited(lambda fields: fields.update(table=[1])),
    "turns taken back": edited(lambda fields: fields.update(taken_back={"1": "2"})),
    "its original": edited(lambda fields: fields.update(original={"match": 3})),
    "does not outrank": edited(lambda fields: fields["hands"][0]["moves"].insert(1, "6S")),
    "does not follow": edited(lambda fields: fields["hands"][0]["moves"].pop()),
}


@pytest.fixture
def match():
    return saved(played_out(rigged(["7H", *PASSES])).deal().after(["6S"]))


def file_of(match):
    return Saves().folder / "matches" / f"{match.id}.json"


@pytest.mark.parametrize("resave", [bytes, lambda content: codecs.BOM_UTF8 + content.replace(b",", b",\r\n")])
def test_a_match_is_read_as_it_was_left(match, resave):
    file_of(match).write_bytes(resave(file_of(match).read_bytes()))
    assert Saves().match(match.id).to_dict() == match.to_dict()


@pytest.mark.parametrize("reason", DAMAGE)
def test_a_damaged_match_is_set_aside(client, match, reason):
    client.get(f"matches/{match.id}").raise_for_status()
    file_of(match).write_bytes(content := DAMAGE[reason](file_of(match).read_bytes()))
    reply = client.post(f"matches/{match.id}/advance", json={"turn": match.turn})
    assert reply.status_code == 404
    assert reason in reply.json()["error"]
    assert client.get("lobby").json()["notices"] == [reply.json()["error"]]
    assert [path.read_bytes() for path in file_of(match).parent.iterdir()] == [content]


def test_damaged_progress_is_never_overwritten():
    saves, damage = Saves(), ["", '{"version": 1, "stars": {"1": 7}}', '{"version": 1, "stars": []}']
    for content in damage:
        (saves.folder / "progress.json").write_text(content)
        saves.award(1, 2)
    saves.award(1, 1)
    assert Saves().stars() == {1: 2}
    assert [path.read_text() for path in sorted(saves.folder.glob("*.damaged-*"))] == damage
    assert len(saves.notices) == 3


def test_a_move_that_cannot_be_saved_is_not_made(client, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    match = saved(rigged())
    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space" in client.post(f"matches/{match.id}/play", json={"turn": 1, "moves": ["7H"]}).json()["error"]
    assert client.get(f"matches/{match.id}").json()["turn"] == 1


def test_a_saved_file_cannot_name_a_module(client):
    match = saved(rigged(["PASS"], agent="fh_agents.bots.chance:Random"))
    assert "not on offer" in client.post(f"matches/{match.id}/advance", json={"turn": 2}).json()["error"]


def test_a_tables_match_resumes_after_its_regulars_change(room):
    match = saved(rigged(["PASS"], table=1))
    retire = edited(lambda fields: fields.update(players=[None, *["counter@7"] * 3]))
    file_of(match).write_bytes(retire(file_of(match).read_bytes()))
    assert room.sit_down(match.setup)[0].id == match.id
    assert room.advance(match.id, match.turn).turn == match.turn + 1


def test_two_servers_share_a_folder(room):
    match, other = saved(rigged()), CardRoom(Saves(), Roster())
    assert other.match(match.id).turn == 1
    room.play(match.id, 1, ["7H"])
    with pytest.raises(Conflict):
        other.play(match.id, 1, ["PASS"])
    assert other.match(match.id).game.contract == "7H"


def test_only_finished_matches_are_cleared_away(room, match):
    for _ in range(FINISHED_MATCHES_KEPT + 2):
        saved(played_out(rigged(["10H", *PASSES])))
    room.sit_down(Setup(Rules(), ("random",) * 4))
    assert sum(kept.is_over for kept in Saves().matches()) == FINISHED_MATCHES_KEPT
    assert room.match(match.id).turn == match.turn
