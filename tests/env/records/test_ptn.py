"""The PBN and PTN files of Trickster Cards."""

import dataclasses
import random

import pytest

from fh_env import Game, Rules, records
from fh_env.errors import RecordWarning
from fh_env.records import Record, RecordError
from helpers import NORTH, WEST, contract, fh, play, positions

# With every habit of the older files: a bracket left open, bare quotes, a closing pass left out, half a trick.
UNTIDY = """% PBN -----
[Event "Tuesday"]
[LocalDateTime "3/4/2025 8:00 PM AEDT"
[GameCode "FiveHundred"]
[GameOptionsJson "{"variation":1,"mustBidToWin":true,"whenNullo":1,"noWatching":true}"]
[GameScores "W:40 -100 40 -100"]
[South "Player (77)"]
[West "Bot (Auto)"]
[North "Other (78)"]
[East "Bot (Auto)"]
[Dealer "E"]
[Deal "N:KQ.AKQJ.J.AK.H T9.T9.T98.T98 65.54.654.765 AJ87.876.AKQ."]
[Undealt "D7CJCQ"]
[Declarer "N"]
[Contract "8♥"]
[Auction "S"]
Pass 6♠ 8H Pass
- Pass - -
[CardsAdded "N:CQCJD7"]
[CardsRemoved "N:D7SQCJ"]
[Play "N"]
JH H9 H4 H6
SK S9 S5 SA
- - - DA
"""
# Each of Trickster's options, alone and together.
TRICKSTER = [
    Rules(),
    Rules.of("american"),
    Rules(one_round=True, inkles=True, misere_any_time=True, stop=False, must_bid_to_win=False),
    Rules(final_pass=False, passes_to_end=3, misere_by_value=True, misere_any_time=True),
    Rules(seats=3, pack=33, misere_any_time=True),
    Rules(target=1000, open_misere_over=8),
]


def read(text):
    (record,) = records.loads(text)
    return record


def test_an_untidy_file():
    record = read(UNTIDY)
    game = record.replay()
    assert (record.rules, record.players) == (Rules(), ("Player", "Bot", "Other", "Bot"))
    assert (game.declarer, game.contract, game.scores) == (NORTH, "8H", (-100, 40))
    assert record.moves == (
        *["PASS", "6S", "8H", "PASS", "PASS", "D7", "SQ", "CJ", "JK", "H9", "H4", "H6", "SK", "S9", "S5", "SA", "DA"],
    )
    assert game.plays[-1].seat == WEST


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \r\n\r\n").encode(),
        lambda text: text.replace("[Deal ", "[DEAL ").replace("Pass", "pass").replace("SK S9", "sk\ts9").encode(),
        lambda text: text.replace('{"variation"', r"{\"variation\"").replace("% PBN", "% PTN").encode(),
        lambda text: text.replace("- Pass - -\n", "").encode(),
    ],
)
def test_a_file_as_people_save_it(resave, tmp_path):
    path = tmp_path / "hand.txt"
    path.write_bytes(resave(UNTIDY))
    assert list(records.read(path)) == [read(UNTIDY)]


def test_tags_may_share_a_line():
    assert read(UNTIDY.replace('"]\n[West', '"] [West').replace('"]\n[East', '"][East')) == read(UNTIDY)


@pytest.mark.parametrize(
    ("written", "name"),
    [("Ann (1234567 Dis)", "Ann"), ("Ann(1234567)", "Ann"), ("Ann (Auto Dis)", "Ann"), ("Ann (2nd)", "Ann (2nd)")],
)
def test_an_account_number_is_dropped_from_a_name(written, name):
    assert read(UNTIDY.replace("Player (77)", written)).players[0] == name


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ('"gameOverScore":1000', Rules(target=1000)),
        ('"openNulloAfter8":true', Rules(open_misere_over=8)),
        ('"openNulloAfter8":false,"isFaceUp":true,"players":4,"isPartnership":true', Rules()),
    ],
)
def test_tricksters_other_options(keys, rules):
    assert read(UNTIDY.replace('"noWatching":true', keys)).rules == rules


def test_a_game_for_three_says_so():
    hand = Record.of(contract("7H", Rules(seats=3, pack=33)))
    text = records.dumps([hand], "ptn")
    assert r"\"players\":3,\"isPartnership\":false" in text
    assert read(text) == hand


@pytest.mark.parametrize("rules", [Rules(), Rules(seats=3, pack=33)], ids=repr)
def test_the_deal_starts_from_the_dealer(rules):
    for dealer, letter in enumerate("SWE" if rules.seats == 3 else "SWNE"):
        hand = Record.of(Game(rules, deal=Game(rules, seed=0).deal | {"dealer": dealer}))
        text = records.dumps([hand], "ptn")
        assert f'[Deal "{letter}:' in text
        assert read(text.replace(f'[Dealer "{letter}"]', "")) == hand


@pytest.mark.parametrize("cut", ["[Play", "[CardsRemoved", "[CardsAdded"])
def test_a_record_may_stop_anywhere(cut):
    moves = read(UNTIDY.partition(cut)[0]).moves
    assert len(moves) >= 5
    assert moves == read(UNTIDY).moves[: len(moves)]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"variation":1', '"variation":1,"deckSize":46', "line 5: .*deckSize 46, a rule that we lack"),
        ('"noWatching"', '"jokerLowInNullo"', "line 5: .*jokerLowInNullo"),
        ('"whenNullo":1', '"whenNullo":2', "line 5: .*whenNullo 2"),
        ("FiveHundred", "Euchre", "line 4: .*Euchre"),
        ("AK.H", "AK.L", "line 12: we lack a second Joker"),
        ("6♠ 8H", "6♠ Zilch", "line 17: 'Zilch' is not a call"),
        ("6♠ 8H", "i♠ 8H", "line 17: .*inkle"),
        ('[Contract "8♥"]', '[Contract "9♥"]', "line 15: .*ends in 8♥"),
        ('[Declarer "N"]', '[Declarer "W"]', "line 14: .*North bid highest"),
        ("SK S9 S5 SA", "SK S9 D4 SA", "line 23: 4♦ by South: .*follow"),
        ("- - - DA", "- - D4 DA", "line 24: 4♦ by South: North is to play"),
        ("D7CJCQ", "D7CJ", "line 13: Undealt has 2 cards"),
        ('[Dealer "E"]\n', "", "line 15: the auction starts on the dealer's left"),
        ('[GameCode "FiveHundred"]\n', "", "line 2: .*no GameCode"),
        ('"noWatching":true', '"players":3', "line 5: .*players 3, which we lack for a Deal of 4 hands"),
        ('"noWatching":true', '"isPartnership":false', "line 5: .*isPartnership false"),
        ('"noWatching":true', '"gameOverScore":505', "line 5: .*gameOverScore.*multiple of 10"),
        ("T9.T9.T98.T98 65.54.654.765", "- -", "line 12: .*unknown"),
        ("Tuesday", "x" * records.MAX_LINE, "line 2: the line is longer"),
        ("- - - DA\n", "- - - -\n" * 10_000, "the record is longer"),
        ('"noWatching":true', '"noWatching":' + "[" * 5000, "line 5: .*nest"),
    ],
    ids=lambda text: text[:20],
)
def test_what_we_lack_or_cannot_be_sure_of_is_refused_with_its_line(old, new, reason):
    with pytest.raises(RecordError, match=reason):
        read(UNTIDY.replace(old, new))


@pytest.mark.parametrize("scores", ["W:40 -900 40 -900", "S:- - - -", "S:40 50"])
def test_scores_that_could_not_have_been_start_from_nothing_with_a_notice(scores):
    with pytest.warns(RecordWarning, match="line 6: .*0–0"):
        assert read(UNTIDY.replace("W:40 -100 40 -100", scores)).replay().scores == (0, 0)


def test_a_led_jokers_suit_comes_from_the_cards_that_follow_or_is_refused():
    game = play(contract("8NT", south="JK", west="C5", north="C6", east="C7"), "JK:C")
    alone = records.dumps([Record.of(game)], "ptn")
    followed = records.dumps([Record.of(play(game, "C5 C6 C7"))], "ptn")
    assert ("JH:C" in alone, "JH:" in followed) == (True, False)
    assert read(followed).moves[-4] == read(alone).moves[-1] == "JK:C"
    with pytest.raises(RecordError, match="do not show which suit"):
        read(alone.replace("JH:C", "JH"))


@pytest.mark.parametrize("rules", TRICKSTER, ids=repr)
def test_any_position_is_written_and_read_back(rules):
    rng = random.Random(0)
    games = (game for game in positions(rules, 25) if game.is_over or rng.random() < 0.03)
    kept = [Record.of(game, ['A "b"', "c]", "d (1)", "é\\"][: rules.seats], "Friday") for game in games]
    kept = [dataclasses.replace(record, hand=n + 1) for n, record in enumerate(kept)]
    assert list(records.loads(records.dumps(kept, "ptn"))) == kept


def test_a_spelling_of_our_own_is_named_in_a_comment():
    assert "% These spellings are fh-env's own: Misere" in records.dumps([Record.of(contract("MIS"))], "ptn")
    assert "own" not in records.dumps([Record.of(contract("7H"))], "ptn")


def test_a_damaged_file_reads_or_is_refused():
    rng = random.Random(0)
    outcomes = set()
    pieces = [*'"[]{}:.-%\n JHi♠0\\', "JH", "Pass", "Misere", "9" * 30, "\x00", "\ud800", '[Event "x"]\n']
    for _ in range(1500):
        text = UNTIDY
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            insert = rng.choice([rng.choice(pieces), "", text[rng.randrange(len(text)) :][:30]])
            text = text[:at] + insert + text[at + rng.choice([0, 1, 2, 20]) :]
        try:
            found = list(records.loads(text, lambda notice: None))
        except RecordError as error:
            outcomes.add("refused")
            assert str(error).startswith("line ")
        else:
            outcomes.add("read")
            assert list(records.loads(records.dumps(found))) == found
    assert outcomes == {"read", "refused"}


def test_convert_goes_both_ways_and_replay_reads_either(tmp_path, capsys):
    theirs, ours, again = (tmp_path / name for name in ("hand.pbn", "hand.jsonl", "again.PTN"))
    theirs.write_text(UNTIDY, encoding="utf-8")
    fh(capsys, "convert", theirs, ours)
    fh(capsys, "convert", ours, again)
    assert (ours.read_text()[0], again.read_text("utf-8")[:5]) == ("{", "% PTN")
    assert list(records.read(again)) == list(records.read(ours)) == [read(UNTIDY)]
    assert "8♥ by North" in fh(capsys, "replay", theirs)


def test_convert_loses_nothing(tmp_path, capsys):
    source = tmp_path / "hand.jsonl"
    target = tmp_path / "hand.ptn"
    records.write(source, [Record.of(contract("7H")), Record.of(contract("7H", Rules(slam=False)))])
    target.write_text("precious")
    for flags, reason in ([], "--force"), (["--force"], "hand 2: Trickster's files have no known way to say slam"):
        assert reason in fh(capsys, "convert", source, target, *flags)
        assert target.read_text() == "precious"
