"""Tables of friends: invitations, each seat's own view, and playing on while someone is away."""

import dataclasses

import pytest

import fh_agents
from fh_env import records
from fh_play.coach.coach import Coach
from fh_play.room import audience
from fh_play.room.saves import Saves
from play.rigging import KITTY, LOW, MIDDLING, PASSES, THROWN_IN, rig, saved
from play.serving import following, table_of_friends, take_step


@pytest.fixture
def no_grace(monkeypatch):
    """Make anyone without an open stream away."""
    monkeypatch.setattr(audience, "GRACE", -1)


def look(client, match_id):
    return client.get(f"matches/{match_id}").json()


def post(client, match_id, action, **body):
    return client.post(f"matches/{match_id}/{action}", json={"turn": look(client, match_id)["turn"], **body})


def invite(host, players=(None, None, "club", "club"), name="Ann"):
    """Set a table up, and return its id and the first invitation."""
    match_id = host.post("matches", json={"rules": {}, "players": players, "name": name}).json()["id"]
    return match_id, look(host, match_id)["friends"][1]["invitation"]


@pytest.mark.parametrize(
    ("preset", "players"), [("american", (None, "club", None, None)), ("three_player", (None, None, None))]
)
def test_friends_finish_a_match_and_agree_on_it(newcomer, preset, players):
    match_id, clients = table_of_friends(newcomer, players, {"preset": preset, "target": 200})
    saved(dataclasses.replace(Saves().match(match_id), seed=1))
    club = fh_agents.load("club", seed=0)
    states = {}
    while not states or states[0]["awaits"] != "nothing":
        for seat, client in clients.items():
            state = states[seat] = look(client, match_id)
            if state["awaits"] == "you" and state["frame"]["phase"] == "auction":
                call = move_of(club, Saves().match(match_id).game)
                post(client, match_id, "play", moves=[call]).raise_for_status()
            elif state["awaits"] in ("you", "bot", "deal"):
                take_step(client, state)

    game = Saves().match(match_id).game
    for seat, client in clients.items():
        state = look(client, match_id)
        side = game.rules.side_of(seat)
        assert state["frame"]["scores"] == [*game.scores[side:], *game.scores[:side]]
        assert (state["ending"]["winner"] + side) % game.rules.sides == game.winner
        assert client.get("scorebook").json()["hands"] == 0


def move_of(agent, game):
    after = game.copy()
    after.step(agent.act(game.view()))
    return after.moves[-1].name


def test_each_sits_at_the_bottom_and_sees_the_others_names(newcomer):
    match_id, clients = table_of_friends(newcomer, (None, None, "club", None))
    rig(match_id, ["7H"])
    west = look(clients[1], match_id)
    assert [player["name"] for player in west["players"]] == ["You", "West", "Di", "Ann"]
    assert [player["agent"] for player in west["players"]] == [None, "club-v1", None, None]
    assert {card["name"] for card in west["frame"]["seats"][0]["cards"]} == set(MIDDLING)
    assert west["frame"]["calls"] == [{"seat": 3, "name": "7H"}]
    assert [look(client, match_id)["awaits"] for client in clients.values()] == ["friend", "you", "friend"]
    for other in (0, 3):
        assert post(clients[other], match_id, "play", moves=["PASS"]).json() == {"error": "it is not your turn"}


def test_a_seat_needs_its_invitation_which_works_once(newcomer):
    host = newcomer()
    friend = newcomer()
    stranger = newcomer()
    match_id, code = invite(host, (None, None, None, "club"))
    rig(match_id)
    assert look(host, match_id)["awaits"] == "seats"
    assert post(host, match_id, "play", moves=["PASS"]).status_code == 409

    def accept(visitor, code):
        return visitor.post("invitations/accept", json={"code": code, "name": "Bo"})

    assert accept(stranger, match_id + "0" * 32).status_code == 404
    assert accept(host, code).is_success  # The host only finds their own seat, and the invitation stays good.
    assert friend.post("invitations/open", json={"code": code}).json()["players"][3]["name"] == "Ann"
    assert accept(friend, code).json() == accept(friend, code).json() == {"id": match_id}
    assert accept(stranger, code).status_code == 404
    assert stranger.post("invitations/open", json={"code": code}).status_code == 404
    assert [each["invitation"] for each in look(friend, match_id)["friends"]] == [None] * 3
    assert [each["is_taken"] for each in look(host, match_id)["friends"]] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Zoe\u0308 \t Ng ", "Zoë Ng"),
        ("<b>'); DROP--</b>", "<b>'); DROP--</b>"),
        ("", None),
        ("x" * 21, None),
        ("a\x1b[2J", None),
        ("a\u202eb", None),
    ],
)
def test_a_name_is_tidied_or_refused(newcomer, typed, shown):
    host = newcomer()
    match_id, code = invite(host)
    reply = newcomer().post("invitations/accept", json={"code": code, "name": typed})
    assert reply.status_code == (200 if shown else 400)
    assert look(host, match_id)["players"][1]["name"] == (shown or "West")


def test_the_next_hand_waits_for_everyone(newcomer):
    match_id, clients = table_of_friends(newcomer)
    rig(match_id, THROWN_IN)
    hands = [post(client, match_id, "deal").json()["frame"]["number"] for client in clients.values()]
    assert hands == [1, 1, 1, 2]


@pytest.mark.parametrize("is_allowed", [False, True])
def test_hints_and_take_backs_are_as_the_table_was_set_up(newcomer, is_allowed):
    match_id, clients = table_of_friends(newcomer, hints=is_allowed, take_backs=is_allowed)
    rig(match_id, ["6S", "7S", "PASS"])
    status = 200 if is_allowed else 403
    assert look(clients[3], match_id)["has_hints"] == is_allowed
    assert clients[3].get(f"matches/{match_id}/hint").status_code == status
    assert look(clients[1], match_id)["may"]["take_back"] == is_allowed
    assert post(clients[1], match_id, "take-back").status_code == status
    assert len(Saves().match(match_id).game.calls) == (1 if is_allowed else 3)


def test_an_agent_plays_for_someone_who_drops_out_until_they_come_back(newcomer, no_grace):
    match_id, clients = table_of_friends(newcomer, (None, None, "club", "club"))
    host, friend = clients.values()
    rig(match_id, ["7H", *PASSES, *KITTY, "JK"])
    with following(host, match_id) as pushes:
        with following(friend, match_id) as friends_pushes:
            next(friends_pushes)
            assert "away" in post(host, match_id, "stand-in", seat=1).json()["error"]
            assert post(host, match_id, "stand-in", seat=2).status_code == 400
        assert any(state["friends"][1]["is_away"] for state in pushes)
        post(host, match_id, "stand-in", seat=1).raise_for_status()
        assert any(state["awaits"] == "you" for state in pushes)

    assert look(friend, match_id)["friends"][0]["has_stand_in"]
    assert post(friend, match_id, "stand-in", seat=3).status_code == 409
    post(friend, match_id, "come-back").raise_for_status()
    post(host, match_id, "play", moves=["HJ"]).raise_for_status()
    assert look(friend, match_id)["awaits"] == "you"
    rig(match_id, THROWN_IN)
    [hand] = records.loads(friend.get(f"matches/{match_id}/record").text)
    assert hand.players == ("sociable-club", "club-v1", "club-v1", "person")  # So no dataset takes it for a person.


def test_someone_who_holds_the_table_up_is_away_even_with_the_page_open(newcomer, monkeypatch):
    match_id, clients = table_of_friends(newcomer)
    rig(match_id, ["7H"])
    monkeypatch.setattr(audience, "PATIENCE", -1)
    assert [friend["is_away"] for friend in look(clients[0], match_id)["friends"]] == [False, True, False, False]


def test_play_can_begin_without_a_friend_who_may_still_come(newcomer):
    host = newcomer()
    match_id, code = invite(host)
    rig(match_id)
    assert post(host, match_id, "stand-in", seat=1).json()["awaits"] == "you"
    latecomer = newcomer()
    latecomer.post("invitations/accept", json={"code": code, "name": "Bo"})
    post(host, match_id, "play", moves=["7H"])
    assert look(latecomer, match_id)["awaits"] == "you"


def test_one_who_leaves_ends_nobody_elses_match(newcomer, room):
    match_id, clients = table_of_friends(newcomer, (None, None, "club", "club"))
    host, friend = clients.values()
    rig(match_id)
    with following(host, match_id) as hosts_pushes, following(friend, match_id) as pushes:
        next(hosts_pushes)
        host.delete(f"matches/{match_id}").raise_for_status()
        assert any(state["awaits"] == "you" for state in pushes)
        assert [push["status"] for push in hosts_pushes] == [404]
    assert host.get(f"matches/{match_id}").status_code == 404
    friend.delete(f"matches/{match_id}").raise_for_status()
    assert room.hall.saves.database.run("SELECT id FROM matches") == []


def test_a_finished_match_stays_whole_until_all_who_played_it_have_moved_on(newcomer, room, monkeypatch):
    monkeypatch.setattr("fh_play.room.card_room.FINISHED_MATCHES_KEPT", 1)

    def win(client, match_id):
        rig(match_id, ["10H", *PASSES, *KITTY])
        assert post(client, match_id, "claim").json()["awaits"] == "nothing"

    def win_another_and_begin_a_third(client):
        win(client, client.post("matches", json={"table": 1}).json()["id"])
        client.post("matches", json={"table": 1}).raise_for_status()

    match_id, clients = table_of_friends(newcomer, (None, None, None, "club"))
    ann, bo, cy = clients.values()
    win(ann, match_id)
    for client in (ann, cy):
        win_another_and_begin_a_third(client)
    assert [player["name"] for player in look(bo, match_id)["players"]] == ["You", "Cy", "North", "Ann"]
    cy.delete("visitor").raise_for_status()
    assert "Cy" not in bo.get(f"matches/{match_id}").text
    win_another_and_begin_a_third(bo)
    assert room.hall.saves.database.run("SELECT 1 FROM matches WHERE id = ?", match_id) == []


def test_everyone_gets_their_own_review_record_and_practice(newcomer, monkeypatch):
    judged = []
    monkeypatch.setattr(Coach, "remarks", lambda coach, record, abandoned: judged.append(record) or [])
    match_id, clients = table_of_friends(newcomer)
    match = rig(match_id, ["10H", *PASSES, *KITTY])
    post(clients[0], match_id, "claim").raise_for_status()
    east = clients[3]
    hand = f"matches/{match.id}/hands/1"
    review = east.get(hand).json()
    assert {card["name"] for card in review["steps"][0]["frame"]["seats"][0]["cards"]} == set(LOW)
    assert review["result"]["headline"] == "Ann made 10♥"
    east.get(f"{hand}/remarks").raise_for_status()
    [downloaded] = records.loads(east.get(f"matches/{match_id}/record").text)
    assert set(judged[0].deal["hands"][0]) == set(downloaded.deal["hands"][0]) == set(LOW)

    practice_id = east.post(f"{hand}/practice", json={"move": 3}).json()["id"]
    practice = look(east, practice_id)
    assert practice["awaits"] == "you"
    assert [player["agent"] for player in practice["players"]] == [None, *["sociable-club"] * 3]
    assert clients[0].get(f"matches/{practice_id}").status_code == 404
