"""Records in our own format, and `fh replay`."""

import io
import json

import numpy as np
import pytest

from fh_env import Game, Rules, records
from fh_env.records import Record, RecordError
from helpers import fh


def match(rules="australian", seed=0):
    """The hands of a random match."""
    game = Game(Rules.of(rules, target=1500), seed=seed)
    rng = np.random.default_rng(seed)
    hands = []
    while not game.is_over:
        earlier = game.last_hand
        game.step(rng.choice(game.legal_actions))
        if game.last_hand is not earlier:
            hands.append(game.last_hand)
    return hands


@pytest.fixture(scope="module")
def kept():
    return [Record.of(hand, ["Ann", "Bo", "Cléo", "Di"], match="Friday") for hand in match()]


@pytest.fixture
def path(tmp_path, kept):
    records.write(tmp_path / "match.jsonl", kept)
    return tmp_path / "match.jsonl"


def test_a_match_replays_to_the_same_positions(preset):
    hands = match(preset)
    replayed = [record.replay() for record in records.loads(records.dumps(map(Record.of, hands)))]
    assert len(hands) > 2
    assert [game.view(0) for game in replayed] == [game.view(0) for game in hands]


def test_one_name_stands_for_every_seat():
    assert Record.of(Game(seed=0), "club").players == ("club",) * 4


def test_an_unfinished_hand_carries_on():
    game = Game(seed=0)
    game.step("7H")
    (record,) = records.loads(records.dumps([Record.of(game)]))
    assert record.replay().legal_moves == game.legal_moves
    assert record.replay(0).contract is None


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\n\ufeff").encode(),
        lambda text: ("\n \n" + text.replace("\n", " \n\n")).encode(),
        lambda text: text.rstrip().encode(),
        lambda text: (
            text.replace("PASS", "pass").replace('"H', '"h').replace("deal", "Deal").replace("aus", "AUS").encode()
        ),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(path, kept, resave):
    path.write_bytes(resave(path.read_text()))
    assert list(records.read(path)) == kept


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "new": 1}, "version 1, not 2"),
        ({"move": []}, "has no 'move'"),
        ({"deal": None}, "lacks its deal"),
        ({"deal": []}, "a deal is a mapping"),
        ({"rules": "euchre"}, "no rules called"),
        ({"moves": "PASS"}, "list of names"),
        ({"moves": ["7S", "6S"]}, "move 2, '6S' by .*does not outrank"),
        ({"moves": ["PASS"] * 5}, "move 5.*over"),
        ({"moves": ["11S"]}, "not a move"),
        ({"players": ["one"]}, "4 names"),
        ({"match": []}, "match must be text"),
        ({"hand": 0}, "whole number"),
        (b"{'version': 1}", "not JSON: Expecting property name enclosed in double quotes"),
        (b'{"hand": 1, "Hand": 2}', "twice"),
        pytest.param(b'{"hand": ' + b"9" * 5000 + b"}", "too large", id="digits"),
        pytest.param(b'{"hand": ' + b"[" * 50_000, "nested more than 8", id="deep"),
        pytest.param(b"{" + b'"\\' * 30_000 + b'""}', "not JSON", id="escapes"),
        pytest.param(b'{"match": "' + b"x" * 100_000, "longer than", id="long"),
    ],
)
def test_a_bad_record_names_its_line_and_cause(path, kept, change, cause):
    line = change if isinstance(change, bytes) else json.dumps(kept[0].to_dict() | change).encode()
    path.write_bytes(records.dumps(kept[:1]).encode() + b"\n" + line)
    reading = records.read(path)
    assert next(reading) == kept[0]
    with pytest.raises(RecordError, match=f"match.jsonl, line 3: .*{cause}"):
        next(reading)


def test_a_file_that_is_not_text_is_named_but_a_replacement_character_is_a_name_like_any_other(path):
    hand = Record.of(Game(seed=0), match="\ufffd")
    path.write_text(json.dumps(hand.to_dict(), ensure_ascii=False), "utf-8")
    assert list(records.read(path)) == [hand]
    path.write_bytes(b'{"match": "\xe9"}')
    with pytest.raises(RecordError, match=r"match\.jsonl is not UTF-8"):
        list(records.read(path))


def test_a_failed_write_leaves_the_old_file(path, kept):
    def failing():
        yield kept[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        records.write(path, failing())
    assert list(records.read(path)) == kept
    assert list(path.parent.iterdir()) == [path]


def test_replay_shows_every_move_of_a_hand(path, kept, capsys):
    shown = fh(capsys, "replay", path, "--hand", 2)
    assert shown.startswith("Record 2, australian, target=1500, match Friday, South: Ann")
    assert shown.count("\nMove ") == len(kept[1].moves)
    assert "··" not in shown


def test_replay_from_a_defenders_seat_hides_the_discards(path, kept, capsys):
    shown = fh(capsys, "replay", path, "--hand", 1, "--seat", (kept[0].replay().declarer + 1) % 4)
    assert shown.count("discards a card") == 3


def test_replay_obeys_keys(path, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nb\nn\nq\n"))
    shown = fh(capsys, "replay", path, "--step")
    assert [shown.count(text) for text in ("Move 1 ", "Move 2 ", "Move 3 ", "Record ")] == [2, 1, 0, 2]


def test_replay_keeps_names_as_text(tmp_path, capsys):
    records.write(tmp_path / "odd", [Record.of(Game(), match="\x1b[2J\ud800")])
    assert r"match \x1b[2J\ud800" in fh(capsys, "replay", tmp_path / "odd")


def test_replay_says_what_is_wrong(path, capsys):
    assert "has no hand 99" in fh(capsys, "replay", path, "--hand", 99)
    assert "no seat 'middle'" in fh(capsys, "replay", path, "--seat", "middle")
    assert "No such file" in fh(capsys, "replay", path.with_name("absent"))
