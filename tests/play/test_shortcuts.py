"""Claiming, skipping, taking back and playing a hand again."""

import pytest

import fh_agents
from fh_env import Game, Rules
from fh_play.room import claims
from fh_play.room.card_room import PRACTICES_KEPT
from fh_play.room.saves import Saves
from play.rigging import KITTY, PASSES, played_out, rigged, saved

SITTING_OUT = ["PASS", "7S", "MIS", "PASS", "PASS"]


def post(client, match, action, **body):
    return client.post(f"matches/{match.id}/{action}", json={"turn": match.turn, **body})


@pytest.mark.parametrize("rules", ["australian", "three_player", "full_deck", Rules(joker_leads_new_suit=True)])
def test_a_claim_wins_every_trick_however_the_cards_lie(rules):
    club, claimed = fh_agents.load("club", seed=0), 0
    for seed in range(40):
        game = Game(rules, seed=seed, episode="hand")
        while not game.is_over and not claims.may_claim(game.view()):
            game.step(club.act(game.view()))
        if game.is_over:
            continue
        claimed, view = claimed + 1, game.view()
        for other in (view.sample(n, episode="hand") for n in range(4)):
            for move in claims.cashing_out(other):
                # Whatever the others play, not only their lowest.
                other.step(move if other.to_act == view.seat else other.legal_moves[-1])
            assert {trick.winner for trick in other.tricks[len(view.tricks) :]} == {view.seat}
    assert claimed > 2


@pytest.mark.parametrize(
    ("moves", "may"),
    [
        (["7H", *PASSES, *KITTY], True),
        (["7NT", *PASSES, *KITTY], False),  # The J♦ is no bower, and may lose.
        (["7H", *PASSES, "SK", "D7", "C8"], True),  # Six rounds draw every trump that beats the 6♥.
        (["7H", *PASSES, "SK", "H6", "D7"], False),
        (["OMIS", *PASSES, *KITTY], False),
    ],
)
def test_a_claim_is_offered_only_on_sure_winners(client, moves, may):
    match = saved(rigged(moves))
    assert client.get(f"matches/{match.id}").json()["may"]["claim"] == may
    reply = post(client, match, "claim")
    assert reply.json()["frame"]["tricks"] == [10, 0] if may else reply.status_code == 409


def test_taking_back_undoes_the_bots_replies_and_a_whole_discard(client, room):
    match = saved(rigged(["7H", *PASSES, *KITTY, "JK", "HT"]))
    turns = [match.turn]
    for moves_left in (7, 4, 0):
        turns.append(post(client, match, "take-back").json()["turn"])
        match = Saves().match(match.id)
        assert (len(match.game.moves), match.turn) == (moves_left, turns[-1])
    assert turns == sorted(set(turns))  # So no stale page can quote a turn that has come round again.
    assert post(client, match, "take-back").status_code == 409


def test_no_taking_back_for_stars_or_once_the_cards_can_be_seen(client):
    for match in (rigged(["7H"], table=1), played_out(rigged(["7H", *PASSES]))):
        assert post(client, saved(match), "take-back").status_code == 409


def test_skipping_plays_the_hand_out(client):
    reply = post(client, saved(rigged(SITTING_OUT, strong=3)), "skip").json()
    assert (reply["result"]["contract"], reply["may"]["skip"]) == ("MIS", False)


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
    assert (state["result"]["points"][0], state["original"]) == (500, {"match": match.id, "points": -500})
    assert (state["awaits"], state["ending"]) == ("nothing", None)
    assert post(client, room.match(practice.id), "deal").status_code == 409
    assert Saves().match(match.id).to_dict() == match.to_dict()
    assert (room.stars(), client.get("scorebook").json()["hands"]) == ({}, 0)


def test_practice_of_a_later_hand_keeps_its_number_and_few_are_kept(client, room):
    match = saved(played_out(played_out(rigged(["PASS"] * 4)).deal()))
    assert "run from 0" in post(client, match, "hands/2/practice", move=99).json()["error"]
    for _ in range(PRACTICES_KEPT + 2):
        practice = room.practise(match.id, 2, 0)
    assert len(Saves().matches()) == PRACTICES_KEPT + 1
    saved(played_out(practice))
    assert [client.get(f"matches/{practice.id}/hands/{n}").status_code for n in (1, 2)] == [404, 200]
