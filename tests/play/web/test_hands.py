"""The routes for looking back on a finished hand."""

import pytest

from fh_env import records
from play.rigging import KITTY, PASSES, played_out, rigged, saved


@pytest.fixture
def path():
    """The path of a match whose first hand is over, and whose second has just been dealt."""
    match = saved(played_out(rigged(["7H", *PASSES])).deal())
    return f"matches/{match.id}"


def test_the_hand_in_play_cannot_be_reviewed_or_downloaded(client, path):
    downloaded = records.loads(client.get(f"{path}/record").text)
    assert [hand.hand for hand in downloaded] == [1]
    for part in ("", "/remarks", "/hindsight", "/comparison"):
        assert client.get(f"{path}/hands/2{part}").status_code == 409
    assert client.post(f"{path}/hands/2/practice", json={"move": 0}).status_code == 409


def test_a_hand_that_was_never_dealt_is_not_found(client, path):
    assert client.get(f"{path}/hands/0").status_code == 404
    assert client.get(f"{path}/hands/3").status_code == 404


def test_the_review_shows_every_card(client, path):
    first_frame = client.get(f"{path}/hands/1").json()["steps"][0]["frame"]
    assert [len(seat["cards"]) for seat in first_frame["seats"]] == [10] * 4
    assert set(first_frame["kitty"]) == set(KITTY)


def test_hindsight_gives_its_verdict(client, path):
    reply = client.get(f"{path}/hands/1/hindsight").json()
    assert reply == {"verdict": "The contract, 7♥, was made, and could not have been set.", "turning_points": []}
