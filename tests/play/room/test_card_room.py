"""Skipping, taking back, playing a hand again, and clearing old matches away."""

from fh_env import Rules
from fh_play.room.card_room import FINISHED_MATCHES_KEPT, PRACTICES_KEPT
from fh_play.room.formats import SavedMatch
from fh_play.room.match import Setup
from fh_play.room.saves import Saves
from play.rigging import KITTY, PASSES, THROWN_IN, played_out, rigged, saved


def post(client, match, action, **body):
    return client.post(f"matches/{match.id}/{action}", json={"turn": match.turn, **body})


def test_taking_back_undoes_the_bots_replies_and_a_whole_discard(client):
    match = saved(rigged(["7H", *PASSES, *KITTY, "JK", "HT"]))
    for moves_left in (7, 4, 0):
        turn = post(client, match, "take-back").json()["turn"]
        assert turn > match.turn  # So no stale page can quote a turn that has come round again.
        match = Saves().match(match.id)
        assert match.turn == turn
        assert len(match.game.moves) == moves_left
    assert post(client, match, "take-back").status_code == 409


def test_a_take_back_may_quote_a_turn_from_before_the_bots_replied_but_counts_once(client, room):
    match = saved(rigged(["7H", *PASSES, *KITTY, "JK", "HT", "H7", "H4"]))
    played = room.play(match.id, match.turn, ["HJ"])
    assert room.advance(match.id, played.turn).turn == played.turn + 3
    assert post(client, played, "take-back").status_code == 200
    assert post(client, played, "take-back").status_code == 409
    assert room.match(match.id).game.moves == match.game.moves


def test_no_taking_back_for_stars_or_once_the_cards_can_be_seen(client):
    for_stars = saved(rigged(["7H"], table=1))
    assert post(client, for_stars, "take-back").status_code == 409
    finished = saved(played_out(rigged(["7H", *PASSES])))
    assert post(client, finished, "take-back").status_code == 409


def test_skipping_plays_the_hand_out(client):
    sitting_out = saved(rigged(["PASS", "7S", "MIS", "PASS", "PASS"], strong=3))
    state = post(client, sitting_out, "skip").json()
    assert state["result"]["contract"] == "MIS"
    assert not state["may"]["skip"]
    assert post(client, sitting_out, "skip", turn=state["turn"]).json() == state  # The bots may have got there first.


def test_practice_changes_nothing_else(client, room):
    match = saved(played_out(rigged(["10H", *PASSES, "JK", "HJ", "DJ"], table=1)))
    lobby = client.get("lobby").json()
    practice = room.match(post(client, match, "hands/1/practice", move=5).json()["id"])
    assert practice.game.moves == match.game.moves[:4]  # From the start of the discard.
    seen = client.get(f"matches/{practice.id}").json()["frame"]
    assert [seat["cards"] for seat in seen["seats"][1:]] == [None] * 3
    assert client.get("lobby").json() == lobby

    post(client, practice, "play", moves=KITTY).raise_for_status()
    state = post(client, room.match(practice.id), "claim").json()
    assert state["result"]["points"][0] == 500
    assert state["original"] == {"match": match.id, "points": -500}
    assert state["awaits"] == "nothing"
    assert state["ending"] is None
    assert post(client, room.match(practice.id), "deal").status_code == 409
    assert Saves().match(practice.id).original == practice.original
    assert SavedMatch.of(Saves().match(match.id)) == SavedMatch.of(match)
    assert room.stars() == {}
    assert client.get("scorebook").json()["hands"] == 0


def test_practice_of_a_later_hand_keeps_its_number_and_few_are_kept(client, room):
    match = saved(played_out(rigged(THROWN_IN).deal()))
    assert "run from 0" in post(client, match, "hands/2/practice", move=99).json()["error"]
    for _ in range(PRACTICES_KEPT + 2):
        practice = room.practise(match.id, 2, 0)
    assert len(room.all_matches()) == PRACTICES_KEPT + 1
    saved(played_out(practice))
    assert client.get(f"matches/{practice.id}/hands/1").status_code == 404
    assert client.get(f"matches/{practice.id}/hands/2").status_code == 200


def test_only_finished_matches_are_cleared_away(room):
    unfinished = saved(rigged(["7H"]))
    for _ in range(FINISHED_MATCHES_KEPT + 2):
        saved(played_out(rigged(["10H", *PASSES])))
    room.sit_down(Setup(Rules(), ("random",) * 4))
    assert sum(kept.is_over for kept in room.all_matches()) == FINISHED_MATCHES_KEPT
    assert room.match(unfinished.id).turn == unfinished.turn
