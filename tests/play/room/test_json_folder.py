"""Importing the JSON files of earlier releases, however they have been edited. Real ones are in tests/stored."""

import codecs
import json

import pytest

from fh_play.room.formats import SavedMatch
from fh_play.room.json_folder import import_once
from fh_play.room.match import OWNER
from fh_play.room.saves import Saves
from play.rigging import PASSES, played_out, rigged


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
    (with_fields(players=[None] * 4), "its people do not fit its seats"),
    (with_fields(table=[1]), "'table' must be a table's number"),
    (with_fields(table=9), "no table 9"),
    (with_fields(hands=[]), "'hands' must be a list of 1 to 200 records"),
    (with_fields(taken_back={"1": "2"}), "'taken_back' must be a whole number of turns"),
    (with_fields(original={"match": 3}), "'original' must be an object that gives a match and its points"),
    (edited(lambda fields: fields["hands"][0]["moves"].insert(1, "6S")), "does not outrank"),
    (edited(lambda fields: fields["hands"][0]["moves"].pop()), "hand 2 does not follow"),
]


@pytest.fixture(scope="module")
def match():
    """A match in its second hand."""
    return played_out(rigged(["7H", *PASSES])).deal().after(["6S"])


@pytest.fixture
def saves():
    saves = Saves()
    (saves.folder / "matches").mkdir()
    (saves.folder / "progress.json").write_text('{"version": 1, "stars": {"1": 2}}')
    return saves


def write(saves, match, change=bytes):
    path = saves.folder / "matches" / f"{match.id}.json"
    path.write_bytes(change(SavedMatch.of(match).to_json()))
    return path


@pytest.mark.parametrize("resave", [bytes, as_windows_saves_it])
def test_a_match_is_imported_as_it_was_left(saves, match, resave):
    write(saves, match, resave)
    import_once(saves)
    assert SavedMatch.of(Saves().match(match.id)) == SavedMatch.of(match)


@pytest.mark.parametrize(("damage", "reason"), DAMAGE, ids=[reason for _, reason in DAMAGE])
def test_a_damaged_file_is_named_and_left_and_the_rest_are_imported(saves, match, damage, reason):
    path = write(saves, match, damage)
    content = path.read_bytes()
    import_once(saves)
    [notice] = saves.notices[OWNER]
    assert path.name in notice
    assert reason in notice
    assert path.read_bytes() == content
    assert saves.matches(OWNER, "open") == []
    assert saves.stars(OWNER) == {1: 2}


def test_what_is_deleted_after_the_import_does_not_come_back(saves, match):
    write(saves, match)
    import_once(saves)
    saves.forget(OWNER)
    import_once(Saves())
    assert saves.matches(OWNER, "open") == []
    assert saves.stars(OWNER) == {}


def test_an_import_that_is_cut_short_leaves_nothing_and_is_tried_again(saves, match):
    unreadable = saves.folder / "matches" / f"{match.id}.json"
    unreadable.mkdir()
    with pytest.raises(OSError):
        import_once(saves)
    assert saves.stars(OWNER) == {}
    unreadable.rmdir()
    write(saves, match)
    import_once(saves)
    assert saves.stars(OWNER) == {1: 2}
    assert saves.match(match.id).turn == match.turn
