"""The routes behind Analyse."""

import json
import textwrap

import pytest

from fh_env import records
from fh_play.web.bodies import MAX_UPLOAD
from play.rigging import KITTY, PASSES, SQUANDERED, STRONG

CLEAN = records.dumps([SQUANDERED], "ptn")


def upload(client, content):
    return client.post("/analysis/open", content=content, headers={"Content-Type": "application/octet-stream"})


def test_an_upload_is_listed_and_reviewed_from_any_seat(client):
    [hand] = upload(client, CLEAN.encode("utf-16")).json()["hands"]
    review = client.post("/analysis/review", json={"record": hand["record"], "seat": 1}).json()
    assert [player["name"] for player in review["players"]] == ["West", "North", "East", "South"]
    souths_cards = review["steps"][0]["frame"]["seats"][3]["cards"]
    assert {card["name"] for card in souths_cards} == set(STRONG)
    assert [step["move"] for step in review["steps"]] == [*SQUANDERED.moves, None]


@pytest.mark.parametrize(
    ("pasted", "clean"),
    [
        (f"Look at this hand!\n\n{CLEAN}\n-- \nSent from my phone", CLEAN),
        (textwrap.indent(CLEAN, "> "), CLEAN),
        (json.dumps(SQUANDERED.to_dict(), indent=2), records.dumps([SQUANDERED])),
    ],
    ids=["title and signature", "quoted", "pretty JSON"],
)
def test_a_record_as_people_paste_it_gives_the_same_hand(client, pasted, clean):
    assert upload(client, pasted.encode()).json()["hands"] == upload(client, clean.encode()).json()["hands"]


@pytest.mark.parametrize(
    ("content", "status", "reason"),
    [
        (b"", 400, "no hands"),
        (b"Milk, eggs", 400, "is not a record"),
        (b"\x89PNG", 400, "not UTF-8 text"),
        (CLEAN.encode().replace(b"Al", "Zoë".encode("cp1252")), 400, "not UTF-8 text"),
        (b" " * (MAX_UPLOAD + 1), 413, "1,000,000 bytes"),
    ],
    ids=["empty", "shopping list", "picture", "another encoding", "large"],
)
def test_a_bad_upload_is_refused(client, content, status, reason):
    reply = upload(client, content)
    assert reply.status_code == status
    assert reason in reply.json()["error"]


@pytest.mark.parametrize("route", ["review", "remarks", "hindsight"])
def test_a_seat_that_the_record_lacks_is_refused(client, route):
    reply = client.post(f"/analysis/{route}", json={"record": SQUANDERED.to_dict(), "seat": 4})
    assert reply.json() == {"error": "the seats run from 0 to 3"}


def test_taps_lead_from_the_hand_through_the_kitty_to_the_play(client):
    def after(*taps, route="position"):
        body = {"rules": {"preset": "australian"}, "dealer": 3, "scores": [0, 0], "taps": taps}
        return client.post(f"/analysis/{route}", json=body).json()

    assert len(after(*STRONG[:9])["choices"]) == 34
    assert after(*STRONG)["wants"] == "call"
    assert after(*STRONG)["may_ask"]
    assert "outrank" in after(*STRONG, "7H", "6S")["error"]

    auction_won = (*STRONG, "7H", *PASSES)
    assert "kitty: 3 to go" in after(*auction_won)["prompt"]
    assert "still to be named" in after(*auction_won, route="advice")["error"]
    assert {"C8", "D7"} < set(after(*auction_won, *KITTY, route="advice")["choice"])
    wests_choices = after(*auction_won, *KITTY, *KITTY, "SA")["choices"]
    assert wests_choices
    assert set(wests_choices).isdisjoint([*STRONG, *KITTY])


def test_another_seats_discard_is_not_shown(client):
    taps = [*STRONG, "PASS", "7S", "PASS", "PASS", "S5"]
    body = {"rules": {}, "dealer": 3, "scores": [0, 0], "taps": taps}
    position = client.post("/analysis/position", json=body).json()
    assert list(position["story"]) == ["Auction", "Trick 1"]
    assert position["now"] == "West 5♠"
