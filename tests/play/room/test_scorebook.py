"""The comparison with the expert, and its record across matches."""

import dataclasses
import json
from types import SimpleNamespace

import pytest

import fh_agents
from fh_agents.catalogue import NEWEST
from fh_env import records
from fh_eval.stats import mean_of
from fh_play.room.saves import Saves
from fh_play.room.scorebook import Page, summary
from play.rigging import KITTY, PASSES, THROWN_IN, played_out, rigged, saved


def claimed(room, bid, **options):
    match = saved(rigged([bid, *PASSES, *KITTY], **options))
    return room.claim(match.id, match.turn)


def comparison(client, match):
    return client.get(f"matches/{match.id}/hands/1/comparison").json()


def test_playing_as_the_expert_scores_as_the_expert_even_among_erratic_bots(client, room):
    match = saved(rigged(agent="random", strong=2))
    expert = fh_agents.load("expert")
    while not match.game.is_over:
        if match.awaits_person:
            match = saved(match.after([expert.act(match.game.view())]))
        else:
            match = room.advance(match.id, match.turn)
    assert room.compare(match.id, 1).experts.record.moves == match.hands[0].record.moves
    assert comparison(client, match)["lead"] == 0


def test_the_comparison_depends_on_no_later_deal(client):
    match = played_out(rigged(["PASS", "7S", "PASS", "PASS"], agent="beginner"))
    one = saved(dataclasses.replace(match, id="1" * 12, seed=1).deal())
    other = saved(dataclasses.replace(match, id="2" * 12, seed=2).deal())
    assert one.game.hands != other.game.hands
    assert comparison(client, one) == comparison(client, other)
    assert client.get("scorebook/record").text == ""  # Nor is a hand in play written down.


def test_the_scorebook_outlasts_its_matches_and_downloads_as_records(client, room):
    matches = [claimed(room, bid) for bid in ("6H", "8H", "9H")]
    lead = comparison(client, matches[0])["lead"]  # The others are left for the scorebook to catch up on.
    for match in matches:
        room.give_up(match.id)
    book = client.get("scorebook").json()
    hands = list(records.loads(client.get("scorebook/record").text))
    assert [hand.players[0] for hand in hands] == ["person", NEWEST["expert"]] * 3
    points = [hand.replay().points for hand in hands]
    nets = [ours - theirs for ours, theirs in points]
    leads = [yours - experts for yours, experts in zip(nets[::2], nets[1::2], strict=True)]
    assert sorted(nets[::2]) == [250, 300, 400]
    assert lead in leads
    assert book["lead"]["mean"] == pytest.approx(mean_of(leads).mean)
    assert book["hands"] == book["compared"] == 3
    assert book["yours"] == [3, 3]


def test_a_hand_with_a_move_taken_back_is_left_out(client, room):
    match = saved(rigged(["7H", *PASSES, *KITTY, "JK"]))
    match = room.take_back(match.id, match.turn)
    room.claim(match.id, match.turn)
    assert comparison(client, match)["counts"] is False
    assert client.get("scorebook").json()["hands"] == 0


def test_a_hand_against_a_missing_guest_waits_to_be_compared(client, room):
    assert "--guest" in comparison(client, claimed(room, "7H", agent="gone.onnx"))["error"]
    book = client.get("scorebook").json()
    assert book["hands"] == 1
    assert book["compared"] == 0
    assert book["lead"]["mean"] is None


@pytest.mark.parametrize(
    ("leads", "has_interval"),
    [([0, 0], False), ([0] * 20 + [50], False), ([40] * 6, False), ([0, 50, -20, 300, 10, -90], True)],
)
def test_an_interval_waits_for_hands_that_differ_from_the_experts(leads, has_interval):
    hand = played_out(rigged(["7H", *PASSES])).hands[0]
    alike = {"yours": hand, "experts": hand, "expert": "expert-v2", "others": ()}
    entries = {number: SimpleNamespace(**alike, lead=lead) for number, lead in enumerate(leads)}
    lead = summary([Page("", {}, entries)]).standings[0].lead
    assert lead.mean == mean_of(leads).mean
    assert lead.to_dict()["error"] == (mean_of(leads).error if has_interval else None)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 2}, "version 2"),
        ({"hands": [[]]}, "one record or two"),
        ({"hands": [[rigged().hands[0].record.to_dict()]]}, "unfinished"),
        ({"players": [None, 1]}, "'players' must be a list of agents' names"),
        ({"players": [None, "club"], "hands": [[rigged(THROWN_IN).hands[0].fields]]}, "players must be 4"),
    ],
)
def test_a_damaged_page_is_set_aside(client, room, change, reason):
    claimed(room, "7H")
    database = Saves().database
    content = json.dumps(json.loads(database.value("SELECT saved FROM pages")) | change).encode()
    database.run("UPDATE pages SET saved = ?", content)
    assert reason in client.get("scorebook").json()["damage"][0]
    assert database.run("SELECT state, saved FROM pages") == [("damaged", content)]
