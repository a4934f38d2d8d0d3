"""Records as people paste them, and as a killed program leaves them."""

import json
import re
import textwrap
import warnings

import pytest

from fh_env import Game, Rules, records
from fh_env.errors import RecordWarning
from fh_env.records import Record, RecordError
from helpers import fh, positions

pytestmark = pytest.mark.filterwarnings("error")


def played_out(rules, scores, count):
    """Some hands that went to the tenth trick, with names and scores."""
    hands = []
    for game in positions(rules, 12):
        if game.is_over and len(game.tricks) == 10 and len(hands) < count:
            scored = Game(rules, deal=game.deal | {"scores": scores}, episode="hand")
            for move in game.moves:
                scored.step(move.name)
            hands.append(Record.of(scored, ["Ann Lee", "Bo", "Cy 100%", "Di [club]"][: rules.seats]))
    assert len(hands) == count
    return hands


@pytest.fixture(scope="module")
def hands():
    return played_out(Rules(), [120, -40], 3)


def each_line(change):
    return lambda text: "\n".join(change(line) for line in text.splitlines()) + "\n"


def word_processed(text):
    opened = re.sub(r'(?<![^\s\[{:,])"', "“", text)
    return (
        opened.replace('"', "”")
        .replace(" -", " −")
        .replace(",-", ",–")
        .replace(", ", ",\u00a0")
        .replace(" “", "\u00a0“")
    )


def mailed(text):
    return f'On Friday, Ann wrote "look":\n\n{textwrap.indent(text, "> ")}\n>\n> --\n> Ann\n\nSent from my phone'


PASTES = {
    "title": lambda text: f"Here is {{the}} hand, where I bid 7H [sorry]:\n\n{text}",
    "title beside": lambda text: f"Friday: {text}",
    "signature": lambda text: f"{text}\nPass it on!\n- Ann",
    "dashed signature": lambda text: f"{text}\n- Ann\n",
    "quoted": each_line(lambda line: f"> {line}"),
    "quoted twice": each_line(lambda line: f">> {line}"),
    "fenced": lambda text: f"```text\n{text}\n```\n",
    "fenced inline": lambda text: f"```{text.strip()}```",
    "indented": lambda text: textwrap.indent(text, "    "),
    "wrapped at 72": each_line(lambda line: textwrap.fill(line, 72, break_long_words=False)),
    "wrapped at 40": each_line(lambda line: textwrap.fill(line, 40)),
    "reflowed": lambda text: textwrap.fill(" ".join(text.split()), 60, break_long_words=False, break_on_hyphens=False),
    "one line": lambda text: " ".join(text.split()),
    "one line, signed": lambda text: " ".join(text.split()) + " Sent from my phone",
    "word processor": word_processed,
    "all at once": lambda text: mailed(word_processed(text)),
}
LAYOUTS = {
    "ptn": lambda hands: records.dumps(hands, "ptn"),
    "jsonl": records.dumps,
    "pretty": lambda hands: "\n".join(json.dumps(hand.to_dict(), indent=2) for hand in hands),
    "array": lambda hands: json.dumps([hand.to_dict() for hand in hands]),
    "pretty array": lambda hands: json.dumps([hand.to_dict() for hand in hands], indent=2),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("paste", PASTES)
def test_a_pasted_file_gives_the_same_hands(hands, layout, paste):
    assert list(records.loads(PASTES[paste](LAYOUTS[layout](hands)))) == hands


@pytest.mark.parametrize("paste", PASTES)
def test_a_pasted_game_for_three_gives_the_same_hand(paste):
    hands = played_out(Rules(seats=3, pack=33), [10, -20, 30], 1)
    assert list(records.loads(PASTES[paste](records.dumps(hands, "ptn")))) == hands


@pytest.mark.parametrize("format", records.FORMATS)
def test_a_name_keeps_its_own_quotes_and_dashes(format):
    hand = Record.of(Game(seed=0), ["Ann “Ace”", "Bo – Jr", 'x"] [North "y', "{}"])
    text = records.dumps([hand], format) if format == "ptn" else json.dumps(hand.to_dict(), ensure_ascii=False)
    assert list(records.loads(text)) == [hand]


def test_an_array_may_be_longer_than_a_record(hands):
    text = LAYOUTS["array"](hands * 40)
    assert len(text) > records.MAX_LINE
    assert list(records.loads(text)) == hands * 40


@pytest.mark.parametrize(
    ("layout", "damage", "cause"),
    [
        ("ptn", lambda text: "Dear Bo,\nthe hand is attached.", "line 1: 'Dear Bo, the hand.* is not a record"),
        ("ptn", lambda text: text.replace("[Undealt", "and then\n[Undealt"), "'and then' is not a tag"),
        ("ptn", lambda text: text.replace('Lee"]', "Lee"), r"a tag looks like .* not '\[South \"Ann Lee'"),
        ("ptn", lambda text: re.sub(r"\[Play.*\n", "", text), "does not follow Auction or Play"),
        ("ptn", lambda text: text.rstrip()[:-2] + "XX\n", "'XX' is not a card"),
        ("ptn", lambda text: text.rstrip()[:-11] + "XX" + text.rstrip()[-9:], "'XX' is not a card"),
        ("jsonl", lambda text: text[200:] + text, "line 1: .* is part of a record that has no opening"),
        ("jsonl", lambda text: text[:200], "line 1: the record is cut off"),
        ("pretty", lambda text: text.replace('"hand": 1,', '"hand": 1'), "line 1: .*Expecting ','.*\"players\""),
    ],
)
def test_damage_is_not_taken_for_a_title_or_a_signature(hands, layout, damage, cause):
    with pytest.raises(RecordError, match=cause):
        list(records.loads(damage(LAYOUTS[layout](hands[:1]))))


@pytest.mark.parametrize("format", records.FORMATS)
def test_a_file_cut_off_anywhere_in_a_line_gives_up_its_whole_records(hands, format, tmp_path, recwarn):
    whole = records.dumps(hands[:2], format).encode().rstrip()
    first = len(records.dumps(hands[:1], format).encode())
    path = tmp_path / "cut"
    warnings.simplefilter("always")
    for size in range(first + 1, len(whole)):
        if b"\n" in whole[size - 1 : size + 1]:
            continue
        path.write_bytes(whole[:size])
        recwarn.clear()
        before, *cut = records.read(path)
        assert before == hands[0]
        for record in cut:
            assert record.moves == hands[1].moves[: len(record.moves)]
            assert record.deal["scores"] == hands[1].deal["scores"] or recwarn or len(record.moves) < 9, whole[:size]
        assert cut or recwarn or b"[" not in whole[first:size]


def test_records_that_were_added_after_a_cut_are_kept(hands):
    text = records.dumps(hands[:2])[:-100] + "\n" + records.dumps(hands[2:])
    with pytest.warns(RecordWarning, match="line 2: the record is cut off"):
        assert list(records.loads(text)) == [hands[0], hands[2]]


def test_convert_saves_the_whole_lines_of_a_file_that_is_cut_off(hands, tmp_path, capsys):
    (tmp_path / "cut.jsonl").write_text(records.dumps(hands)[:-100])
    with pytest.warns(RecordWarning, match="line 3: the record is cut off"):
        records.write(tmp_path / "saved.ptn", records.read(tmp_path / "cut.jsonl"))
    fh(capsys, "convert", tmp_path / "saved.ptn", tmp_path / "saved.jsonl")
    assert (tmp_path / "saved.ptn").read_text("utf-8").startswith("% PTN")
    assert list(records.read(tmp_path / "saved.jsonl")) == hands[:2]


@pytest.mark.parametrize("lost", [11, 7, 4, 1])
def test_a_lost_last_trick_is_filled_in_and_its_result_taken_off_the_scores(hands, lost):
    for hand in hands:
        text = records.dumps([hand], "ptn").rstrip()[:-lost]
        with pytest.warns(RecordWarning) as notices:
            assert list(records.loads(text)) == [hand]
        assert "the last trick is missing" in str(notices[-1].message)


def test_a_play_that_just_stops_earlier_is_not_read_in_silence(hands):
    lines = records.dumps(hands[:1], "ptn").rstrip().splitlines(keepends=True)
    with pytest.warns(RecordWarning, match="the play stops after 32 cards"):
        list(records.loads("".join(lines[:-2])))


def test_a_hand_that_really_stopped_before_its_last_trick_stays_as_it_is(hands):
    stopped = Record.of(hands[0].replay(len(hands[0].moves) - 4))
    assert list(records.loads(records.dumps([stopped], "ptn"))) == [stopped]
